package dev.stowage.estimator.drain;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DrainerTest {
    private static final String SAFE = "cluster-autoscaler.kubernetes.io/safe-to-evict";

    private final List<HasMetadata> objects = new ArrayList<>(List.of(
            node("n1").pool("pool").build(),
            node("n2").pool("pool").build(),
            node("n3").pool("pool").build()));

    private void given(HasMetadata... more) {
        objects.addAll(List.of(more));
    }

    private Optional<Obstacle.Reason> reason(Drainer drainer) {
        return reason(drainer.each(Cluster.of(objects)), "n1");
    }

    private static Optional<Obstacle.Reason> reason(Drain drain, String node) {
        return drain.node(node).orElseThrow().obstacle().map(Obstacle::reason);
    }

    private Drain consolidate(Drainer drainer) {
        Cluster cluster = Cluster.of(objects);
        return drainer.consolidate(cluster, NodeGroups.of(cluster));
    }

    private static HasMetadata budget(String name, int maxUnavailable) {
        return new PodDisruptionBudgetBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withNewMaxUnavailable(maxUnavailable)
                .withNewSelector()
                .addToMatchLabels("app", "web")
                .endSelector()
                .endSpec()
                .build();
    }

    private static HasMetadata replicaSet(String name, int replicas) {
        return new ReplicaSetBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid(name)
                .endMetadata()
                .withNewSpec()
                .withReplicas(replicas)
                .withNewTemplate()
                .withSpec(pod(name).build().getSpec())
                .endTemplate()
                .endSpec()
                .build();
    }

    private void givenGpuPod(String name, String node) {
        given(
                pod(name)
                        .on(node)
                        .spec(spec -> spec.addNewResourceClaim("gpu", name, null))
                        .build(),
                Devices.parse(
                        ResourceClaim.class, """
                {metadata: {name: %s, uid: %<s}, spec: {devices: {requests: [%s]}}, status: {
                  reservedFor: [{resource: pods, name: %1$s, uid: %1$s}],
                  allocation: {devices: {results: [{request: gpu, driver: %s, pool: %s, device: gpu-0}]},
                    nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [%<s]}]}]}}}}
                """.formatted(name, Devices.request("gpu", ""), Devices.DRIVER, node)));
    }

    private static <T extends HasMetadata> T annotated(T object, String key, String value) {
        object.getMetadata().setAnnotations(Map.of(key, value));
        return object;
    }

    private static Pod withScratchVolume() {
        return pod("web-1")
                .on("n1")
                .spec(spec -> spec.addNewVolume()
                        .withName("tmp")
                        .withNewEmptyDir()
                        .endEmptyDir()
                        .endVolume())
                .build();
    }

    @Test
    void aPodWithoutAControllerBlocksUnlessItIsSafeToEvict() {
        Pod bare = pod("bare").on("n1").build();
        bare.getMetadata().setOwnerReferences(List.of());
        given(bare);
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NOT_REPLICATED);
        annotated(bare, SAFE, "true");
        assertThat(reason(new Drainer())).isEmpty();
    }

    @Test
    void aCustomControllersPodBlocksUnlessAllowed() {
        Pod pod = pod("web-1").on("n1").build();
        pod.getMetadata().getOwnerReferences().get(0).setKind("Workflow");
        given(pod);
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NOT_REPLICATED);
        assertThat(reason(new Drainer().allowing(Drainer.Evictable.CUSTOM_CONTROLLER_PODS)))
                .isEmpty();
    }

    @Test
    void aMissingControllerBlocksOnlyIfTheDumpHasMostOthersOfItsKind() {
        given(pod("web-1").on("n1").build(), pod("api-1").on("n2").build(), replicaSet("api", 1));
        assertThat(reason(new Drainer())).isEmpty();
        given(pod("db-1").on("n2").build(), replicaSet("db", 1));
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.CONTROLLER_NOT_FOUND);
    }

    @Test
    void aReplicaSetBelowTheMinimumBlocks() {
        given(pod("web-1").on("n1").build(), replicaSet("web", 2));
        assertThat(reason(new Drainer().withMinReplicaCount(2))).isEmpty();
        assertThat(reason(new Drainer().withMinReplicaCount(3))).contains(Obstacle.Reason.MIN_REPLICAS_REACHED);
    }

    @Test
    void aPodWithAClaimMovesOnlyToANodeWithAFreeDevice() {
        given(Devices.deviceClass("gpu", ""), Devices.local("n1", 1, i -> ""), Devices.local("n2", 1, i -> ""));
        givenGpuPod("train-1", "n1");
        givenGpuPod("train-2", "n2");
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NO_PLACE_TO_MOVE_PODS);

        given(Devices.local("n3", 1, i -> ""));
        Cluster cluster = Cluster.of(objects);
        assertThat(new Drainer().each(cluster).node("n1").orElseThrow().moves())
                .extracting(Assignment::node)
                .containsExactly("n3");
        assertThat(new Drainer().together(cluster, List.of("n1", "n2")).removable())
                .hasSize(1);
    }

    @Test
    void aSystemPodBlocksUnlessAllowed() {
        given(pod("dns-1").in("kube-system").on("n1").build());
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.UNMOVABLE_KUBE_SYSTEM_POD);
        assertThat(reason(new Drainer().allowing(Drainer.Evictable.SYSTEM_PODS)))
                .isEmpty();
    }

    @Test
    void localStorageBlocksUnlessAllowedOrListed() {
        Pod pod = withScratchVolume();
        given(pod);
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.LOCAL_STORAGE_REQUESTED);
        assertThat(reason(new Drainer().allowing(Drainer.Evictable.LOCAL_STORAGE)))
                .isEmpty();
        annotated(pod, SAFE + "-local-volumes", "other,tmp");
        assertThat(reason(new Drainer())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "on-completion"})
    void aPodThatIsNotSafeToEvictBlocksUnlessItIsExpendable(String value) {
        given(annotated(pod("web-1").priority(-20).on("n1").build(), SAFE, value));
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NOT_SAFE_TO_EVICT_ANNOTATION);
        assertThat(reason(new Drainer().withExpendablePodsPriorityCutoff(-10))).isEmpty();
    }

    @Test
    void nodesDrainedTogetherShareABudget() {
        given(pod("web-1").on("n1").build(), pod("web-2").on("n2").build(), budget("web", 1));
        Cluster cluster = Cluster.of(objects);
        assertThat(new Drainer().each(cluster).removable().size()).isEqualTo(3);
        Drain together = new Drainer().together(cluster, List.of("n1", "n2"));
        assertThat(reason(together, "n1")).isEmpty();
        assertThat(reason(together, "n2")).contains(Obstacle.Reason.NOT_ENOUGH_PDB);
    }

    @Test
    void twoBudgetsRefuseEvenAPodThatIsSafeToEvict() {
        given(annotated(pod("web-1").on("n1").build(), SAFE, "true"), budget("first", 1), budget("second", 1));
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.MULTIPLE_PDBS);
    }

    @Test
    void aPodThatHasNotStartedNeedsNoBudget() {
        Pod pod = pod("web-1").on("n1").build();
        given(pod, budget("web", 0));
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NOT_ENOUGH_PDB);
        pod.getStatus().setPhase("Pending");
        assertThat(reason(new Drainer())).isEmpty();
    }

    @Test
    void aDrainingNodeIsStillADomainOfASpread() {
        IntStream.rangeClosed(1, 3)
                .forEach(i -> given(
                        pod("web-" + i).spreadOver(Pods.HOSTNAME, 1).on("n" + i).build()));
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NO_PLACE_TO_MOVE_PODS);
    }

    @Test
    void inAPackingAPodWithFewChoicesIsNotCrowdedOutByALargerOne() {
        given(
                pod("big-1").cpu("3").on("n1").build(),
                pod("picky-1")
                        .cpu("2")
                        .apartFrom("other", Pods.HOSTNAME)
                        .on("n1")
                        .build(),
                pod("other-1").on("n3").build());
        assertThat(reason(new Drainer(Settings.defaults().assumePacked()))).isEmpty();
    }

    @Test
    void aPodThatIsNotEvaluatedIsNotMovable() {
        given(pod("db-1").mounting("data").on("n1").build());
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NOT_EVALUATED);
    }

    @Test
    void pendingPodsTakeTheirRoomFirst() {
        given(
                pod("web-1").cpu("3").on("n1").build(),
                pod("web-2").cpu("3").on("n2").build());
        assertThat(reason(new Drainer())).isEmpty();
        given(pod("web-3").cpu("3").build());
        assertThat(reason(new Drainer())).contains(Obstacle.Reason.NO_PLACE_TO_MOVE_PODS);
    }

    @Test
    void consolidationKeepsTheMinimumSizeAndGivesTheSaving() {
        given(node("pool").group(Map.of("minSize", 1, "pricePerHour", 0.25)));
        Drain drain = consolidate(new Drainer(Settings.defaults().assumeWholeInput()));
        assertThat(reason(drain, "n3")).contains(Obstacle.Reason.NODE_GROUP_MIN_SIZE_REACHED);
        assertThat(drain.savingPerHour(NodeGroups.of(Cluster.of(objects))).orElseThrow())
                .isEqualByComparingTo("0.5");
    }

    @Test
    void consolidationFillsTheNodeThatMayNotGo() {
        annotated(objects.get(0), "cluster-autoscaler.kubernetes.io/scale-down-disabled", "true");
        given(
                pod("web-2").cpu("1").on("n2").build(),
                pod("web-3").cpu("2").on("n3").build());
        Drain drain = consolidate(new Drainer());
        assertThat(reason(drain, "n1")).contains(Obstacle.Reason.SCALE_DOWN_DISABLED_ANNOTATION);
        assertThat(drain.removable()
                        .flatMap(NodeDrain::moves)
                        .map(Assignment::node)
                        .toJavaList())
                .containsExactly("n1", "n1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"control-plane", "master", "etcd"})
    void consolidationNeverTakesANodeWithAControlPlaneRole(String role) {
        objects.get(0).getMetadata().getLabels().put("node-role.kubernetes.io/" + role, "");
        Drain drain = consolidate(new Drainer(Settings.defaults().assumeWholeInput()));
        assertThat(reason(drain, "n1")).contains(Obstacle.Reason.CONTROL_PLANE_NODE);
        assertThat(reason(drain, "n2")).isEmpty();
    }

    @Test
    void consolidationNeverTakesAnUnlabelledNodeThatRunsTheApiServer() {
        given(annotated(
                pod("kube-apiserver-n1").in("kube-system").on("n1").build(), "kubernetes.io/config.mirror", "x"));
        assertThat(reason(consolidate(new Drainer()), "n1")).contains(Obstacle.Reason.CONTROL_PLANE_NODE);
    }

    @Test
    void utilisationCountsDevices() {
        given(
                node("gpu").pool("gpu").has("nvidia.com/gpu", "4").build(),
                pod("train-1")
                        .cpu("100m")
                        .requests("nvidia.com/gpu", "3")
                        .on("gpu")
                        .build());
        Drain drain = consolidate(new Drainer().withUtilisationThreshold(0.5));
        assertThat(drain.node("gpu").orElseThrow().utilisation().highest()).isEqualTo(0.75);
        assertThat(reason(drain, "gpu")).contains(Obstacle.Reason.NOT_UNDERUTILIZED);
    }

    @Test
    void anUnknownNodeIsAnErrorWithTheNearestName() {
        assertThatThrownBy(() -> new Drainer().together(Cluster.of(objects), List.of("m3")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("did you mean \"n3\"");
    }
}
