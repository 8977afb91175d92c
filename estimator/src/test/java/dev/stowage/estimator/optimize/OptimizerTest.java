package dev.stowage.estimator.optimize;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.drain.Obstacle.Reason;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptimizerTest {
    private static final String TYPE = "node.kubernetes.io/instance-type";
    private static final String ZONE_A = "us-east-1a";
    private static final String ZONE_B = "us-east-1b";

    private final List<HasMetadata> objects = new ArrayList<>();

    private void given(HasMetadata... more) {
        objects.addAll(List.of(more));
    }

    /** Nodes n1, n2 and so on, with 4 cores, of a group that asks 1 an hour for each. */
    private void givenPlainNodes(int count, Map<String, ?> more) {
        Map<String, Object> spec = new HashMap<>(more);
        spec.put("pricePerHour", 1);
        given(node("apps").pool("apps").group(spec));
        for (int i = 1; i <= count; i++) {
            given(node("n" + i).pool("apps").build());
        }
    }

    private static Nodes machine(String name, String type, int cores, String zone) {
        return node(name)
                .label(TYPE, type)
                .label("kubernetes.io/arch", "amd64")
                .label("topology.kubernetes.io/region", "us-east-1")
                .zone(zone)
                .cpu(cores * 1000 - 100 + "m")
                .has("memory", cores * 3500 + "Mi");
    }

    private static Nodes pooled(String name, String type, int cores) {
        return machine(name, type, cores, ZONE_A)
                .label("karpenter.sh/nodepool", "pool")
                .label("karpenter.sh/capacity-type", "on-demand")
                .label("karpenter.sh/initialized", "true");
    }

    private void givenNodePool(String types, String disruption) {
        given(Devices.parse(GenericKubernetesResource.class, """
                {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: pool, uid: pool}, spec: {
                  disruption: {%s},
                  template: {spec: {requirements: [
                    {key: node.kubernetes.io/instance-type, operator: In, values: [%s]},
                    {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]},
                    {key: topology.kubernetes.io/zone, operator: In, values: [us-east-1a]}]}}}}
                """.formatted(disruption, types)));
    }

    private Optimization optimize() {
        return optimize(Settings.defaults());
    }

    private Optimization optimize(Settings settings) {
        return new Optimizer(settings).optimize(Cluster.of(objects));
    }

    private static Vector<String> removed(Optimization result) {
        return result.steps().flatMap(OptimizationStep::removed).map(PricedNode::name);
    }

    private static Vector<String> typesAdded(Optimization result) {
        return result.steps()
                .flatMap(OptimizationStep::added)
                .map(node -> node.instanceType().orElseThrow());
    }

    private static KeptNode kept(Optimization result, String name) {
        return result.kept().find(kept -> kept.node().name().equals(name)).get();
    }

    private static Vector<Reason> reasons(Optimization result, String name) {
        return kept(result, name).reasons().map(Obstacle::reason);
    }

    @Test
    void theStepThatSavesTheMostForEachMoveComesFirstAndMovesAreBounded() {
        givenPlainNodes(3, Map.of());
        given(pod("one").cpu("100m").on("n3").build());
        List.of("a", "b", "c")
                .forEach(app -> given(pod(app).cpu("100m").on("n2").build()));
        List.of("d", "e", "f", "g")
                .forEach(app -> given(pod(app).cpu("100m").on("n1").build()));

        assertThat(removed(optimize())).containsExactly("n3", "n2");
        assertThat(optimize().costAfter()).isEqualByComparingTo("1");

        Optimization bounded = optimize(Settings.defaults().withMaxMoves(2));
        assertThat(removed(bounded)).containsExactly("n3");
        assertThat(reasons(bounded, "n2")).containsExactly(Reason.MOVE_LIMIT);
        assertThat(kept(bounded, "n2").savingIfLifted().orElseThrow()).isEqualByComparingTo("1");
    }

    @Test
    void aGiantIsSplit() {
        givenNodePool("m5.2xlarge, m5.4xlarge, m5.12xlarge", "");
        given(pooled("giant", "m5.12xlarge", 48).build());
        objects.addAll(Pods.replicas("web", 3, pod -> pod.cpu("7").on("giant")));

        Optimization result = optimize();

        assertThat(result.costBefore()).isEqualByComparingTo("2.304");
        assertThat(result.costAfter()).isEqualByComparingTo("1.152");
        assertThat(result.costLowerBound().doubleValue()).isBetween(1.0, 1.152);
    }

    @Test
    void threeNodesBecomeTwoOneAtATimeUnderTheDefaultBudget() {
        givenNodePool("m5.2xlarge, c5.2xlarge, m5.xlarge", "");
        for (String name : List.of("a", "b", "c")) {
            given(pooled(name, "m5.2xlarge", 8).build());
            given(
                    pod(name + "-1").cpu("2500m").on(name).build(),
                    pod(name + "-2").cpu("2500m").on(name).build());
        }

        Optimization result = optimize();

        assertThat(typesAdded(result)).containsExactly("c5.2xlarge", "c5.2xlarge");
        assertThat(result.steps()).hasSize(3).allMatch(step -> step.removed().size() == 1);
    }

    @Test
    void aNewNodeNeverTakesTheNameOfOneThatWasRemoved() {
        givenNodePool("m5.large, m5.4xlarge", "");
        given(
                pooled("pool-new-1", "m5.4xlarge", 16).build(),
                pooled("busy", "m5.4xlarge", 16).build(),
                pod("web").cpu("1").on("busy").build());

        Optimization result = optimize(Settings.defaults().assumePacked());

        assertThat(result.costAfter()).isEqualByComparingTo("0.096");
        assertThat(result.groups().single().after().map(PricedNode::name)).containsExactly("pool-new-2");
    }

    @Test
    void aNodePoolThatLetsNoNodeGoKeepsThemAll() {
        givenNodePool("m5.large, m5.4xlarge", "budgets: [{nodes: '0'}]");
        given(
                pooled("big", "m5.4xlarge", 16).build(),
                pod("web").cpu("1").on("big").build());

        Optimization result = optimize();

        assertThat(result.steps()).isEmpty();
        assertThat(reasons(result, "big")).containsExactly(Reason.NODE_POOL_BUDGET);
        assertThat(kept(result, "big").savingIfLifted().orElseThrow()).isEqualByComparingTo("0.672");
    }

    private void givenAnOversizedFixedGroup() {
        given(
                machine("n1", "m5.4xlarge", 16, ZONE_A)
                        .pool("apps")
                        .label("team", "shop")
                        .tainted("shop")
                        .build(),
                pod("web").cpu("1").memory("1Gi").tolerating("shop").on("n1").build());
    }

    @Test
    void aFixedGroupChangesItsTypeAndNothingElse() {
        givenAnOversizedFixedGroup();

        PricedNode added = optimize().steps().single().added().single();

        assertThat(added.instanceType().orElseThrow()).endsWith(".large").doesNotStartWith("t");
        assertThat(added.spec().labels().toMap())
                .containsEntry("team", "shop")
                .containsEntry("kubernetes.io/arch", "amd64");
        assertThat(added.spec().taints()).extracting(taint -> taint.key()).containsExactly("shop");
        assertThat(added.capacityType()).contains("on-demand");
    }

    @Test
    void typesCanBeKeptOrNarrowed() {
        givenAnOversizedFixedGroup();

        assertThat(optimize(Settings.defaults().keepTypes()).steps()).isEmpty();
        assertThat(typesAdded(optimize(Settings.defaults().withInstanceTypes(List.of("r5.*", "m5.2xlarge")))))
                .containsExactly("r5.large");
        assertThatThrownBy(() -> optimize(Settings.defaults().withInstanceTypes(List.of("m5.larg"))))
                .hasMessageContaining("m5.large");
    }

    @Test
    void podsGetNoNewNodeFromAnotherGroupThatIsBurstable() {
        given(
                machine("steady", "m5.xlarge", 4, ZONE_A).pool("steady").build(),
                machine("bursty", "t3.medium", 2, ZONE_A).pool("bursty").build(),
                pod("web").cpu("1").on("steady").build(),
                pod("cron")
                        .cpu("1500m")
                        .selecting("eks.amazonaws.com/nodegroup", "bursty")
                        .on("bursty")
                        .build());

        Optimization result = optimize(Settings.defaults().keepTypes());

        assertThat(result.steps()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "t3.xlarge, ON_DEMAND, amd64, 0",
        "m5.xlarge, SPOT, amd64, 0",
        "m6g.xlarge, ON_DEMAND, arm64, 0",
        "m5.xlarge, ON_DEMAND, amd64, 1"
    })
    void noStepCountsOnFreeRoomThatIsBurstableSpotOrOfAnotherArchitecture(
            String type, String capacityType, String architecture, int steps) {
        given(
                machine("steady", "m5.xlarge", 4, ZONE_A).pool("steady").build(),
                machine("other", type, 4, ZONE_A)
                        .pool("other")
                        .label("eks.amazonaws.com/capacityType", capacityType)
                        .label("kubernetes.io/arch", architecture)
                        .build(),
                pod("web").cpu("1").on("steady").build(),
                pod("cron")
                        .cpu("1")
                        .selecting("eks.amazonaws.com/nodegroup", "other")
                        .on("other")
                        .build());

        assertThat(optimize(Settings.defaults().keepTypes()).steps()).hasSize(steps);
    }

    @Test
    void aNodePoolThatConsolidatesOnlyEmptyNodesKeepsTheOthers() {
        givenNodePool("m5.large, m5.4xlarge", "consolidationPolicy: WhenEmpty");
        given(
                pooled("busy", "m5.4xlarge", 16).build(),
                pooled("empty", "m5.4xlarge", 16).build(),
                pod("web").cpu("1").on("busy").build());

        assertThat(removed(optimize())).containsExactly("empty");
    }

    @Test
    void protectedNodesStayAndSayWhatLiftingThatWouldSave() {
        givenPlainNodes(3, Map.of());
        Pod bare = pod("bare").cpu("100m").on("n1").build();
        bare.getMetadata().setOwnerReferences(List.of());
        Pod marked = pod("marked").cpu("100m").on("n2").build();
        marked.getMetadata().setAnnotations(Map.of("karpenter.sh/do-not-disrupt", "true"));
        given(bare, marked, pod("web").cpu("100m").on("n3").build());
        given(node("brain")
                .pool("apps")
                .label("node-role.kubernetes.io/control-plane", "")
                .tainted("brain")
                .build());

        Optimization result = optimize();

        assertThat(removed(result)).containsExactly("n3");
        assertThat(reasons(result, "n1")).containsExactly(Reason.NOT_REPLICATED);
        assertThat(reasons(result, "n2")).containsExactly(Reason.DO_NOT_DISRUPT_ANNOTATION);
        assertThat(reasons(result, "brain")).containsExactly(Reason.CONTROL_PLANE_NODE);
        assertThat(kept(result, "n1").savingIfLifted().orElseThrow()).isEqualByComparingTo("1");
        assertThat(kept(result, "brain").savingIfLifted()).isEmpty();
        assertThat(result.costLowerBound()).isEqualByComparingTo("3");
    }

    @Test
    void aWorkloadKeepsTwoNodes() {
        givenPlainNodes(3, Map.of());
        List.of(1, 2, 3)
                .forEach(i -> given(pod("web-" + i).cpu("100m").on("n" + i).build()));

        Optimization result = optimize();

        assertThat(result.costAfter()).isEqualByComparingTo("2");
        assertThat(result.kept()).allSatisfy(kept -> {
            assertThat(kept.reasons().map(Obstacle::reason)).containsExactly(Reason.LOSES_REDUNDANCY);
            assertThat(kept.savingIfLifted().orElseThrow()).isEqualByComparingTo("1");
        });
    }

    @Test
    void aWorkloadKeepsTwoZonesAndAVolumeItsOwn() {
        given(
                machine("a", "m5.4xlarge", 16, ZONE_A).pool("apps").build(),
                machine("b", "m5.4xlarge", 16, ZONE_B).pool("apps").build(),
                pod("web-1").cpu("500m").on("a").build(),
                pod("web-2").cpu("500m").on("b").build(),
                pod("db").cpu("500m").mounting("data").on("b").build(),
                Devices.parse(PersistentVolumeClaim.class, """
                        {metadata: {name: data, namespace: default, uid: data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}},
                         spec: {volumeName: disk}, status: {phase: Bound}}"""),
                Devices.parse(PersistentVolume.class, """
                        {metadata: {name: disk, uid: disk}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [
                          {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-east-1b]}]}]}}}}"""));

        Optimization result = optimize(Settings.defaults().assumePacked());

        Vector<PricedNode> after = result.groups().single().after();
        assertThat(result.kept()).isEmpty();
        assertThat(after.map(PricedNode::zone)).containsExactlyInAnyOrder(Optional.of(ZONE_A), Optional.of(ZONE_B));
        String home = result.steps()
                .flatMap(OptimizationStep::moves)
                .findLast(move -> move.pod().name().equals("db"))
                .get()
                .node();
        assertThat(after.find(node -> node.name().equals(home)).get().zone()).contains(ZONE_B);
    }

    @Test
    void aGroupKeepsItsMinSize() {
        givenPlainNodes(3, Map.of("minSize", 2));
        given(pod("web").cpu("100m").on("n1").build());

        Optimization result = optimize();

        assertThat(result.costAfter()).isEqualByComparingTo("2");
        assertThat(reasons(result, "n1")).containsExactly(Reason.NODE_GROUP_MIN_SIZE_REACHED);
    }

    private void givenTwoNodesAndAPodOf(String cpu) {
        givenPlainNodes(2, Map.of());
        given(pod("big").cpu(cpu).memory("1Gi").on("n1").build());
    }

    @Test
    void aPodThatRequestsNothingCountsAtItsUseOrElseAtTheDefaults() {
        givenTwoNodesAndAPodOf("3950m");
        given(pod("quiet").on("n2").build());
        assertThat(optimize().steps()).isEmpty();

        given(Devices.parse(GenericKubernetesResource.class, """
                {apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, metadata: {name: quiet, namespace: default},
                 containers: [{name: main, usage: {cpu: 12000000n, memory: 20Mi}}]}"""));
        assertThat(optimize().steps()).hasSize(1);
    }

    @Test
    void headroomIsNotFilled() {
        givenTwoNodesAndAPodOf("2");
        given(pod("small").cpu("1500m").on("n2").build());

        assertThat(optimize(Settings.defaults().withHeadroom(0.1)).steps()).hasSize(1);
        assertThat(optimize(Settings.defaults().withHeadroom(0.15)).steps()).isEmpty();
    }

    @Test
    void roomThatAPendingPodWouldUseIsKept() {
        givenTwoNodesAndAPodOf("2");
        assertThat(removed(optimize())).containsExactly("n2");

        given(pod("waiting").cpu("3").build());
        assertThat(optimize().steps()).isEmpty();
    }

    @Test
    void noNodeIsBoughtThatPendingPodsWouldTakeFirst() {
        given(
                node("small").pool("small").cpu("2").group(Map.of("pricePerHour", 0.2)),
                node("dear").pool("dear").cpu("2").group(Map.of("pricePerHour", 1)),
                node("n1").pool("dear").cpu("2").build(),
                pod("web").cpu("1500m").on("n1").build());
        assertThat(optimize().steps()).hasSize(1);

        objects.addAll(Pods.replicas("waiting", 9, pod -> pod.cpu("1500m")));
        assertThat(reasons(optimize(), "n1")).containsExactly(Reason.PENDING_PODS);
    }

    @Test
    void aBudgetLetsPodsThroughInRoundsOrKeepsTheirNode() {
        givenPlainNodes(2, Map.of());
        Pod bare = pod("bare").on("n1").build();
        bare.getMetadata().setOwnerReferences(List.of());
        given(bare);
        objects.addAll(Pods.replicas("web", 3, pod -> pod.cpu("100m").on("n2")));
        String budget =
                "{metadata: {name: web, namespace: default}, spec: {maxUnavailable: %d, selector: {matchLabels: {app: web}}}}";

        given(Devices.parse(PodDisruptionBudget.class, budget.formatted(2)));
        assertThat(optimize().steps().single().rounds().map(Vector::size)).containsExactly(2, 1);

        objects.set(objects.size() - 1, Devices.parse(PodDisruptionBudget.class, budget.formatted(0)));
        assertThat(reasons(optimize(), "n2")).containsOnly(Reason.NOT_ENOUGH_PDB);
    }

    @Test
    void aPackingThatTheSchedulerWouldMissIsNoStep() {
        givenPlainNodes(3, Map.of());
        for (String name : List.of("n1", "n2")) {
            Pod bare = pod("bare-" + name).cpu("2").on(name).build();
            bare.getMetadata().setOwnerReferences(List.of());
            given(bare);
        }
        given(
                pod("a").cpu("1").on("n3").build(),
                pod("b").cpu("1").on("n3").build(),
                pod("c").cpu("2").on("n3").build());

        assertThat(removed(optimize(Settings.defaults().assumePacked()))).containsExactly("n3");
        assertThat(reasons(optimize(), "n3")).containsExactly(Reason.STRANDED_BY_SCHEDULER);
    }

    @Test
    void aNodeWithoutAPriceOrWithAPodThatCannotBeJudgedStays() {
        givenPlainNodes(2, Map.of());
        given(
                node("unpriced").pool("other").build(),
                pod("db").mounting("missing").on("n1").build());

        Optimization result = optimize();

        assertThat(reasons(result, "unpriced")).containsExactly(Reason.NO_PRICE);
        assertThat(reasons(result, "n1")).containsExactly(Reason.NOT_EVALUATED);
        assertThat(result.notEvaluated()).hasSize(1);
        assertThat(result.costBefore()).isEqualByComparingTo("2");
    }
}
