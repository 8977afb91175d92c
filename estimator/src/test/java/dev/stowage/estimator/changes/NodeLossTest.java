package dev.stowage.estimator.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.TestFiles;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeLossTest {
    private static final List<String> ZONE_A = List.of("topology.kubernetes.io/zone=a");
    private static final String SPREAD =
            "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}%s}]";

    /** Three zones with a node each, and on each node a replica with this spec. */
    private static Cluster cluster(String ownerKind, String spec) {
        StringBuilder objects = new StringBuilder("""
                {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, uid: b}, spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}, status: {currentHealthy: 3, desiredHealthy: 3, expectedPods: 3, disruptionsAllowed: 0}}
                """);
        for (String zone : List.of("a", "b", "c")) {
            objects.append("""
                    ---
                    {apiVersion: v1, kind: Node, metadata: {name: ZONE1, labels: {eks.amazonaws.com/nodegroup: main, topology.kubernetes.io/zone: ZONE, host: ZONE1}}, status: {allocatable: {cpu: 4, pods: 9}}}
                    ---
                    apiVersion: v1
                    kind: Pod
                    metadata: {name: web-ZONE, uid: ZONE, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: %s, name: web, uid: w, controller: true}]}
                    spec: {nodeName: ZONE1, containers: [{name: main}], %s}
                    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
                    """.formatted(ownerKind, spec).replace("ZONE", zone));
        }
        return Cluster.read(List.of(TestFiles.containing(objects.toString())));
    }

    private static Plan plan(NodeLoss loss) {
        return new Planner().plan(loss.after(), loss.surviving(NodeGroups.of(loss.before())));
    }

    @Test
    void aZoneThatIsDownHoldsASpreadUntilItsNodesAreDeleted() {
        Cluster cluster = cluster("ReplicaSet", SPREAD.formatted(""));

        Plan outage = plan(NodeLoss.of(cluster, ZONE_A));

        assertThat(outage.nodes()).isZero();
        assertThat(outage.unplaced().flatMap(Unplaced::pods).map(PodInfo::name)).containsExactly("web-a");
        assertThat(plan(NodeLoss.afterDeletion(cluster, ZONE_A)).unplaced()).isEmpty();
    }

    @Test
    void aSpreadThatHonoursTaintsIsNotHeld() {
        Cluster cluster = cluster("ReplicaSet", SPREAD.formatted(", nodeTaintsPolicy: Honor"));

        assertThat(plan(NodeLoss.of(cluster, ZONE_A)).fitOnExisting()).hasSize(1);
    }

    @Test
    void nodesThatAreNotLostByTheirZoneAreDeleted() {
        NodeLoss loss = NodeLoss.of(cluster("StatefulSet", ""), List.of("host=a1"));

        assertThat(loss.after().state().nodes()).hasSize(2);
        assertThat(loss.recreated()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "StatefulSet | '' | 1",
                "ReplicaSet | '' | 0",
                "ReplicaSet | tolerations: [{operator: Exists}] | 1",
                "ReplicaSet | tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}] | 0"
            })
    void aPodThatIsNeverEvictedOrKeepsItsNameIsStuckUntilItsNodeIsDeleted(String kind, String spec, int stuck) {
        Cluster cluster = cluster(kind, spec);

        assertThat(NodeLoss.of(cluster, ZONE_A).stuck()).hasSize(stuck);
        assertThat(NodeLoss.of(cluster, ZONE_A).after().pendingPods()).hasSize(1 - stuck);
        assertThat(NodeLoss.afterDeletion(cluster, ZONE_A).after().pendingPods())
                .hasSize(1);
    }

    @Test
    void aPodThatToleratesTheTaintsStillDoesNotFitAnUnreachableNode() {
        Cluster cluster = cluster(
                "ReplicaSet",
                "nodeSelector: {host: a1}, tolerations: [{operator: Exists, effect: NoSchedule}, {operator: Exists, effect: NoExecute, tolerationSeconds: 5}]");

        Plan plan = plan(NodeLoss.of(cluster, ZONE_A));

        assertThat(plan.fitOnExisting()).isEmpty();
        assertThat(plan.unplaced()).hasSize(1);
    }

    @Test
    void aWorkloadShowsItsSurvivorsAndItsBudgetAfterTheLoss() {
        NodeLoss.Affected web =
                NodeLoss.of(cluster("StatefulSet", ""), ZONE_A).workloads().single();

        assertThat(List.of(
                        web.before(),
                        web.surviving(),
                        web.budget().orElseThrow().currentHealthy()))
                .containsExactly(3, 2, 2);
    }
}
