package dev.stowage.estimator.timeline;

import static dev.stowage.estimator.timeline.Story.fates;
import static dev.stowage.estimator.timeline.Story.group;
import static dev.stowage.estimator.timeline.Story.node;
import static dev.stowage.estimator.timeline.Story.pod;
import static dev.stowage.estimator.timeline.Story.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutsTest {
    private static final String QUOTA =
            "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: %d}}}";

    private static String web(String spec, int cpu, String image) {
        return of("Deployment", spec, cpu, image);
    }

    private static String of(String kind, String spec, int cpu, String image) {
        return workload(kind, "web", spec, cpu, "", "").replace("image: app", "image: " + image);
    }

    private static String outcome(Simulation run) {
        Rollout rollout = run.rollouts().single();
        return (rollout.finishes() ? "done" : "stuck") + " new=" + rollout.updated() + " old=" + rollout.outdated()
                + " waiting=" + rollout.waiting().size();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment  | ''                                                                | stuck new=0 old=2 waiting=1
            Deployment  | strategy: {rollingUpdate: {maxSurge: 100%}}                       | stuck new=0 old=2 waiting=2
            Deployment  | strategy: {rollingUpdate: {maxUnavailable: 1}}                    | done new=2 old=0 waiting=0
            Deployment  | strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}     | done new=2 old=0 waiting=0
            Deployment  | strategy: {type: Recreate}                                        | done new=2 old=0 waiting=0
            StatefulSet | ''                                                                | done new=2 old=0 waiting=0
            StatefulSet | updateStrategy: {rollingUpdate: {partition: 1}}                   | done new=1 old=1 waiting=0
            DaemonSet   | ''                                                                | done new=2 old=0 waiting=0
            DaemonSet   | updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}} | stuck new=0 old=2 waiting=1
            """)
    void onFullNodesOnlyAStrategyThatEndsAnOldPodFirstFinishes(String kind, String strategy, String expected) {
        String spec = "replicas: 2, " + strategy;
        Story story =
                Story.of(node("n1", 4), node("n2", 4), of(kind, spec, 3, "v1")).apply("1m", of(kind, spec, 3, "v2"));

        assertThat(outcome(story.play())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment  | stuck new=0 old=3 waiting=2
            StatefulSet | stuck new=0 old=3 waiting=1
            """)
    void aTemplateThatFitsNowhereTakesDownNoMoreThanTheStrategyAllows(String kind, String expected) {
        Story story = Story.of(node("n1", 8), of(kind, "replicas: 4", 1, "v1"))
                .apply("1m", of(kind, "replicas: 4", 99, "v1"));

        assertThat(outcome(story.play())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment  | paused: true
            StatefulSet | updateStrategy: {type: OnDelete}
            DaemonSet   | updateStrategy: {type: OnDelete}
            ReplicaSet  | ''
            """)
    void someWorkloadsKeepTheirPodsWhenTheTemplateChanges(String kind, String spec) {
        Story story = Story.of(node("n1", 4), of(kind, "", 1, "v1")).apply("1m", of(kind, spec, 2, "v2"));

        assertThat(story.play().rollouts()).isEmpty();
        assertThat(story.traced(TraceEntry.Kind.REMOVED)).isEmpty();
    }

    @Test
    void aPodThatIsDeletedUnderOnDeleteComesBackFromTheNewTemplate() {
        Simulation run = Story.of(node("n1", 4), of("StatefulSet", "", 1, "v1"))
                .apply("1m", of("StatefulSet", "updateStrategy: {type: OnDelete}", 2, "v2"))
                .delete("2m", "Pod", "web-0")
                .play();

        assertThat(run.pods().map(pod -> pod.pod().shape().images().get(0))).containsExactly("v1", "v2");
    }

    @Test
    void aSurgeWaitsForTheNodeThatTheAutoscalerBuysAndUnpausingResumesIt() {
        Story story = Story.of(node("n1", 4), group("g", ""), web("", 3, "v1"))
                .apply("1m", web("paused: true", 3, "v2"))
                .apply("2m", web("", 3, "v2"));

        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "web-2 g-new-1 3m30s");
        assertThat(story.traced(TraceEntry.Kind.REMOVED)).containsExactly("web-1 3m30s");
    }

    @Test
    void goingBackToTheFirstTemplateEndsAStuckRolloutAndKeepsItsPods() {
        Story story = Story.of(node("n1", 4), web("", 3, "v1"))
                .apply("1m", web("", 3, "v2"))
                .apply("2m", web("", 3, "v1"));

        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "web-2 DELETED");
    }

    @Test
    void aFullQuotaStopsASurgeUntilItIsRaised() {
        Story story = Story.of(node("n1", 8), QUOTA.formatted(2), web("replicas: 2", 1, "v1"))
                .apply("1m", web("replicas: 2", 1, "v2"));

        Simulation stuck = story.play();
        assertThat(outcome(stuck)).isEqualTo("stuck new=0 old=2 waiting=0");
        assertThat(stuck.refused().single().reason()).contains("ResourceQuota default/team");
        Simulation raised = story.apply("2m", QUOTA.formatted(3)).play();
        assertThat(outcome(raised)).isEqualTo("done new=2 old=0 waiting=0");
        assertThat(raised.refused()).isEmpty();
    }

    @Test
    void aManifestsRolloutNeedsANodeThatIsNotNeededAfterwards() {
        String running = pod(
                "web-a-1",
                3,
                "uid: p, labels: {app: web, pod-template-hash: a}, ownerReferences: [{kind: ReplicaSet, name: web-a, controller: true}]",
                "nodeName: n1");
        Cluster cluster = Story.of(node("n1", 4), group("g", ""), running, web("", 3, "v2"))
                .apply("1h", pod("later", 4))
                .cluster();

        Simulation run = new ClusterSimulator().playRollouts(cluster).orElseThrow();

        assertThat(outcome(run)).isEqualTo("done new=1 old=0 waiting=0");
        assertThat(run.nodesAdded()).isEqualTo(1);
        assertThat(new Planner().plan(cluster).scaleUps()).isEmpty();
        assertThat(new ClusterSimulator()
                        .playRollouts(Story.of(running, node("n1", 4), web("", 3, "app"))
                                .cluster()))
                .isEmpty();
    }

    @Test
    void theNodesOfPodsThatWerePendingAnywayAreNotTheRollouts() {
        String running = pod(
                "web-a-1",
                1,
                "uid: p, labels: {app: web, pod-template-hash: a}, ownerReferences: [{kind: ReplicaSet, name: web-a, controller: true}]",
                "nodeName: n1");
        Cluster cluster = Story.of(node("n1", 4), group("g", ""), running, web("", 1, "v2"), pod("big", 4))
                .cluster();

        Simulation run = new ClusterSimulator().playRollouts(cluster).orElseThrow();

        assertThat(outcome(run)).isEqualTo("done new=1 old=0 waiting=0");
        assertThat(run.nodesAdded()).isZero();
    }

    @Test
    void admissionObjectsCountFromTheEventThatAppliesThemToTheOneThatDeletesThem() {
        Simulation run = Story.of(node("n1", 4))
                .apply(
                        "1m",
                        "{apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}",
                        pod("a", 2))
                .delete("2m", "LimitRange", "small")
                .apply("3m", pod("b", 2))
                .play();

        assertThat(fates(run)).containsExactly("b n1 3m");
        assertThat(run.refused().flatMap(RefusedPods::pods).map(PodInfo::name)).containsExactly("a");
    }

    @Test
    void anOperatorsObjectInATimelineIsNotEvaluated() {
        Simulation run = Story.of()
                .apply(
                        "1m",
                        "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main, namespace: shop}, spec: {replicas: 2}}")
                .play();

        assertThat(run.objectsNotEvaluated().map(UnevaluatedObject::object)).containsExactly("Prometheus shop/main");
    }

    @Test
    void aPodOnAnUnreachableNodeTerminatesOnlyWhenTheNodeIsDeleted() {
        String owned =
                "deletionTimestamp: '2025-01-01T00:00:00Z', ownerReferences: [{kind: StatefulSet, name: web, controller: true}]";
        Story story = Story.of(
                node("dead", 4, "", "taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]"),
                node("n2", 4),
                of("StatefulSet", "", 1, "app").replace("{name: web}", "{name: web, uid: u}"),
                pod("web-0", 1, owned, "nodeName: dead"));

        assertThat(fates(story.play())).isEmpty();
        assertThat(fates(story.delete("10m", "Node", "dead").play())).containsExactly("web-0 n2 10m");
    }

    @Test
    void aRolloutFinishesThoughOneOfItsOldPodsIsTerminating() {
        String old =
                "uid: u, labels: {app: web, pod-template-hash: abc}, ownerReferences: [{kind: ReplicaSet, name: web-abc, controller: true}]";
        Cluster cluster = Story.of(
                        node("n1", 8),
                        pod("web-abc-1", 1, old, "nodeName: n1"),
                        pod("web-abc-2", 1, old + ", deletionTimestamp: '2026-01-01T00:00:00Z'", "nodeName: n1"),
                        web("replicas: 2", 1, "v2"))
                .cluster();

        assertThat(new ClusterSimulator().playRollouts(cluster))
                .map(RolloutsTest::outcome)
                .contains("done new=2 old=0 waiting=0");
    }

    @Test
    void aZoneThatIsDownHoldsARolloutsSpread() {
        String spread =
                "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";
        String old =
                "uid: u, labels: {app: web, pod-template-hash: abc}, ownerReferences: [{kind: ReplicaSet, name: web-abc, controller: true}]";
        Cluster cluster = Story.of(
                        node("a", 8, "topology.kubernetes.io/zone: a", ""),
                        node("b", 8, "topology.kubernetes.io/zone: b", ""),
                        pod("web-abc-1", 1, old, "nodeName: b, " + spread),
                        workload("Deployment", "web", "", 2, "", spread))
                .cluster();
        List<String> zone = List.of("topology.kubernetes.io/zone=a");

        assertThat(new ClusterSimulator().playRollouts(NodeLoss.of(cluster, zone)))
                .map(RolloutsTest::outcome)
                .contains("stuck new=0 old=1 waiting=1");
        assertThat(new ClusterSimulator().playRollouts(NodeLoss.afterDeletion(cluster, zone)))
                .map(RolloutsTest::outcome)
                .contains("done new=1 old=0 waiting=0");
    }

    @ParameterizedTest
    @CsvSource({"v1.36.2, stuck new=0 old=3 waiting=1", "v1.37.0, stuck new=0 old=1 waiting=3"})
    void aStatefulSetsMaxUnavailableCountsFrom137(String version, String expected) {
        String node = node("n1", 8).replace("status: {", "status: {nodeInfo: {kubeletVersion: " + version + "}, ");
        String spec = "replicas: 4, updateStrategy: {rollingUpdate: {maxUnavailable: 3}}";
        Story story = Story.of(node, of("StatefulSet", spec, 1, "v1")).apply("1m", of("StatefulSet", spec, 99, "v1"));

        assertThat(outcome(story.play())).isEqualTo(expected);
    }
}
