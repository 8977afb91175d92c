package dev.stowage.estimator.drain;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Cluster Autoscaler runs the node {@code managed}, and Karpenter the node {@code karpenter}. */
class DrainRulesTest extends DrainFixture {
    private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

    private Settings settings = Settings.defaults().withNow(Instant.parse("2026-06-01T12:00:00Z"));

    @BeforeEach
    void twoNodesAndRoom() {
        given(
                node("karpenter").label("karpenter.sh/nodepool", "general").build(),
                node("managed").pool("pool").build(),
                node("spare").pool("pool").build());
    }

    private NodeDrain drainOf(String node) {
        return new Drainer(settings).each(cluster()).node(node).orElseThrow();
    }

    private List<String> blockersOn(String node) {
        return described(drainOf(node).blockers());
    }

    private static Pods withScratch(String name) {
        return pod(name)
                .spec(spec -> spec.addNewVolume()
                        .withName("tmp")
                        .withNewEmptyDir()
                        .endEmptyDir()
                        .endVolume());
    }

    private static Pod ownedBy(Pods pods, String apiVersion, String kind) {
        Pod pod = pods.build();
        pod.getMetadata().getOwnerReferences().get(0).setApiVersion(apiVersion);
        pod.getMetadata().getOwnerReferences().get(0).setKind(kind);
        return pod;
    }

    private static HasMetadata daemonSet(String name) {
        return new DaemonSetBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid(name)
                .endMetadata()
                .withNewSpec()
                .withNewTemplate()
                .withSpec(pod(name)
                        .selecting("eks.amazonaws.com/nodegroup", "pool")
                        .build()
                        .getSpec())
                .endTemplate()
                .endSpec()
                .build();
    }

    @Test
    void everyBlockerIsListedWithWhatLiftsIt() {
        given(
                bare(withScratch("cache-1").on("managed").build()),
                pod("huge-1").cpu("5").on("managed").build(),
                pod("huge-2").cpu("5").on("managed").build(),
                pod("web-1").on("managed").build(),
                budget("web", "web", 0));
        assertThat(blockersOn("managed"))
                .containsExactly(
                        "NOT_REPLICATED cache-1",
                        "LOCAL_STORAGE_REQUESTED cache-1",
                        "NOT_ENOUGH_PDB web-1",
                        "NO_PLACE_TO_MOVE_PODS huge-1",
                        "NO_PLACE_TO_MOVE_PODS huge-2");
        assertThat(drainOf("managed").blockers())
                .allMatch(obstacle -> obstacle.remedy().isPresent());
        assertThat(described(new Drainer()
                        .together(cluster(), List.of("managed"))
                        .nodes()
                        .head()
                        .blockers()))
                .isEqualTo(blockersOn("managed"));
    }

    @Test
    void karpenterHasNoRuleAgainstLocalStorageBarePodsSystemPodsOrTheAutoscalersAnnotation() {
        given(
                withScratch("cache-1").on("karpenter").build(),
                bare(pod("debug").on("karpenter").build()),
                pod("dns-1").in("kube-system").on("karpenter").build(),
                annotated(
                        pod("web-1").on("karpenter").build(),
                        "cluster-autoscaler.kubernetes.io/safe-to-evict",
                        "false"));
        assertThat(blockersOn("karpenter")).isEmpty();
        assertThat(drainOf("karpenter").withoutController().map(PodInfo::name)).containsExactly("debug");
    }

    @Test
    void doNotDisruptOnAnyLivePodKeepsOnlyKarpentersNodes() {
        given(
                annotated(ownedBy(pod("agent-1").on("karpenter"), "apps/v1", "DaemonSet"), DO_NOT_DISRUPT, "true"),
                annotated(pod("old-1").on("karpenter").terminating().build(), DO_NOT_DISRUPT, "true"),
                annotated(pod("web-1").on("karpenter").build(), DO_NOT_DISRUPT, "true"),
                annotated(pod("web-2").on("managed").build(), DO_NOT_DISRUPT, "true"));
        assertThat(blockersOn("karpenter"))
                .containsExactly("DO_NOT_DISRUPT_ANNOTATION agent-1", "DO_NOT_DISRUPT_ANNOTATION web-1");
        assertThat(blockersOn("managed")).isEmpty();
    }

    @Test
    void doNotDisruptOnTheNodeKeepsIt() {
        given(pod("web-1").on("managed").build());
        annotated(objects.get(0), DO_NOT_DISRUPT, "true");
        assertThat(blockersOn("karpenter")).containsExactly("DO_NOT_DISRUPT_ANNOTATION");
    }

    @ParameterizedTest
    @CsvSource({
        "30m, 2026-06-01T11:40:00Z, false",
        "30m, 2026-06-01T11:30:00Z, true",
        "30m, , false",
        "false, , true",
        "1d, , true"
    })
    void aTimedDoNotDisruptCountsFromThePodsStart(String value, String start, boolean removable) {
        Pod pod = annotated(pod("job-1").on("karpenter").build(), DO_NOT_DISRUPT, value);
        pod.getMetadata().setCreationTimestamp("2026-06-01T09:00:00Z");
        pod.getStatus().setStartTime(start);
        given(pod);
        assertThat(drainOf("karpenter").removable()).isEqualTo(removable);
    }

    @Test
    void karpenterWaitsForANodeThatItHasOnlyRegistered() {
        given(pod("web-1").on("managed").build());
        objects.get(0).getMetadata().getLabels().put("karpenter.sh/registered", "true");
        assertThat(blockersOn("karpenter")).containsExactly("NOT_INITIALIZED");
        objects.get(0).getMetadata().getLabels().put("karpenter.sh/initialized", "true");
        assertThat(blockersOn("karpenter")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, true", "0, false"})
    void karpenterNeedsABudgetToAllowOneDisruptionAndTheAutoscalerAll(int allowed, boolean removable) {
        given(budget("web", "web", allowed));
        objects.addAll(Pods.replicas("web", 2, pod -> pod.on("karpenter")));
        given(pod("web-3").on("managed").build(), pod("web-4").on("managed").build());
        assertThat(drainOf("karpenter").removable()).isEqualTo(removable);
        assertThat(blockersOn("managed")).contains("NOT_ENOUGH_PDB web-4");
    }

    @ParameterizedTest
    @CsvSource({"2026-06-01T10:59:00Z, true", "2026-06-01T11:01:00Z, false", ", false"})
    void aSystemPodBlocksUntilItIsKnownToBeAnHourOld(String created, boolean removable) {
        Pod pod = pod("dns-1").in("kube-system").on("managed").build();
        pod.getMetadata().setCreationTimestamp(created);
        given(pod);
        assertThat(drainOf("managed").removable()).isEqualTo(removable);
    }

    @Test
    void withoutATimeInTheSettingsAgesAreTakenAtTheInputsOwn() {
        Pod pod = pod("dns-1").in("kube-system").on("managed").build();
        pod.getMetadata().setCreationTimestamp("2026-06-01T10:00:00Z");
        given(pod);
        settings = Settings.defaults();
        assertThat(blockersOn("managed")).containsExactly("UNMOVABLE_KUBE_SYSTEM_POD dns-1");
        objects.get(0).getMetadata().setCreationTimestamp("2026-06-01T12:00:00Z");
        assertThat(blockersOn("managed")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "consolidationPolicy: WhenEmpty | CONSOLIDATION_DISABLED",
                "consolidateAfter: Never | CONSOLIDATION_DISABLED",
                "budgets: [{nodes: \"0\"}] | NODE_POOL_BUDGET",
                "budgets: [{nodes: \"0\", reasons: [Drifted]}] | ''"
            })
    void consolidationFollowsTheNodePool(String disruption, String reason) {
        given(pod("web-1").on("karpenter").build(), Devices.parse(GenericKubernetesResource.class, """
                        {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: general, uid: general},
                         spec: {template: {spec: {}}, disruption: {%s}}}""".formatted(
                        disruption)));
        objects.get(0).getMetadata().getLabels().put("karpenter.sh/initialized", "true");
        Drain drain = new Drainer(settings)
                .consolidate(
                        cluster(), NodeGroups.of(cluster()), node -> node.name().equals("karpenter"));
        assertThat(String.join(", ", described(drain.nodes().single().blockers())))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "containers: [{name: main, resources: {requests: {cpu: 1}}}] | true",
                "containers: [{name: main, resources: {requests: {cpu: 5}}}] | false",
                "containers: [{name: main}], nodeName: managed | false"
            })
    void aMovedPodStartsFromItsControllersTemplate(String spec, boolean removable) {
        given(
                pod("web-1").cpu("1").on("managed").build(),
                Devices.parse(
                        ReplicaSet.class,
                        "{metadata: {name: web, uid: web}, spec: {template: {spec: {" + spec + "}}}}"));
        assertThat(blockersOn("managed")).isEqualTo(removable ? List.of() : List.of("NO_PLACE_TO_MOVE_PODS web-1"));
    }

    @Test
    void aStatefulSetOfAnotherApiGroupIsACustomControllerAndIsNotMissing() {
        for (String name : List.of("x", "y")) {
            given(
                    ownedBy(pod(name + "-0").on("spare"), "apps/v1", "StatefulSet"),
                    new StatefulSetBuilder()
                            .withNewMetadata()
                            .withName(name)
                            .withUid(name)
                            .endMetadata()
                            .withNewSpec()
                            .endSpec()
                            .build());
        }
        given(ownedBy(pod("k-0").on("managed"), "apps.kruise.io/v1beta1", "StatefulSet"));
        assertThat(blockersOn("managed")).containsExactly("NOT_REPLICATED k-0");
    }

    @Test
    void nodesAreNotEvaluatedIfNoneHasAPod() {
        given(pod("web-1").build());
        assertThat(blockersOn("karpenter")).containsExactly("NOT_EVALUATED");
        settings = settings.assumeWholeInput();
        assertThat(blockersOn("karpenter")).isEmpty();
    }

    @Test
    void roomOnANodeWhoseDaemonSetPodsAreMissingIsDoubted() {
        given(
                daemonSet("agent"),
                ownedBy(pod("agent-1").on("managed"), "apps/v1", "DaemonSet"),
                pod("web-1")
                        .selecting("eks.amazonaws.com/nodegroup", "pool")
                        .on("managed")
                        .build());

        assertThat(new Drainer().together(cluster(), List.of("managed")).warnings())
                .anyMatch(warning -> warning.startsWith("pods move to spare, which may have less room"));
    }

    @Test
    void aNodeIsNotEvaluatedIfItsDaemonSetPodsAreMissing() {
        given(
                daemonSet("agent"),
                ownedBy(pod("agent-1").on("spare"), "apps/v1", "DaemonSet"),
                pod("web-1").on("managed").build());
        assertThat(blockersOn("managed")).containsExactly("NOT_EVALUATED");
        assertThat(blockersOn("spare")).isEmpty();
        assertThat(blockersOn("karpenter"))
                .as("a node that the DaemonSet does not select")
                .isEmpty();

        given(daemonSet("proxy"));
        assertThat(blockersOn("spare"))
                .as("with a DaemonSet that has no pod anywhere")
                .containsExactly("NOT_EVALUATED");
    }

    @Test
    void anAnswerWithoutBudgetsSaysThatItAssumesNone() {
        given(pod("web-1").on("managed").build());
        assertThat(new Drainer().each(cluster()).assumesNoBudgets()).isTrue();
        given(budget("web", "web", 1));
        assertThat(new Drainer().each(cluster()).assumesNoBudgets()).isFalse();
    }
}
