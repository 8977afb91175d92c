package dev.stowage.controller.live;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.Clusters;
import dev.stowage.dra.AssumeCache;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.RandomClusters;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LiveSnapshotTest {
    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();
    private Instant now = Instant.EPOCH;
    private final LiveSnapshot live = new LiveSnapshot(List.of(), runner, () -> now);

    @Property(seed = "6", tries = 120)
    void afterAnyChangesItEqualsAClusterLoadedAfresh(@ForAll long seed) {
        Random random = new Random(seed);
        RandomObjects source = new RandomObjects(random);
        LiveSnapshot followed = new LiveSnapshot();
        Map<String, HasMetadata> present = new TreeMap<>();
        for (int step = 0; step < 120; step++) {
            HasMetadata object = source.next();
            String id = object.getKind() + "/" + object.getMetadata().getName();
            if (random.nextInt(4) == 0) {
                followed.remove(object);
                present.remove(id);
            } else {
                followed.put(object);
                present.put(id, object);
            }
            LiveView view = followed.view();
            Cluster fresh = Cluster.of(present.values());
            assertThat(Clusters.contents(view.cluster()))
                    .as("after step %d, on %s", step, id)
                    .isEqualTo(Clusters.contents(fresh));
            assertThat(view.cluster().warnings()).isEmpty();
            assertThat(Clusters.contents(view.groups()))
                    .as("the groups that are reused")
                    .isEqualTo(Clusters.contents(NodeGroups.of(view.cluster())));
            assertThat(verdicts(view.cluster()))
                    .as("the verdicts, which use the indexes")
                    .isEqualTo(verdicts(withAllKindsKnown(fresh)));
            assertThat(followed.queue().pods(SchedulingQueue.Stage.ACTIVE))
                    .containsExactlyInAnyOrderElementsOf(fresh.pendingPods());
        }
    }

    @Property(seed = "19", tries = 8)
    void aPlanOnIndexesKeptFromEarlierPlansEqualsOneOnFreshIndexes(@ForAll long seed) {
        Random random = new Random(seed);
        List<HasMetadata> objects = RandomClusters.cluster(seed);
        LiveSnapshot followed = new LiveSnapshot(Cluster.of(objects).declarations("NodeGroup"), runner, () -> now);
        objects.forEach(followed::put);
        List<HasMetadata> changing = objects.stream()
                .filter(object -> object instanceof Node
                        || (object instanceof Pod pod && pod.getSpec().getNodeName() != null))
                .toList();
        for (int loop = 0; loop < 4; loop++) {
            LiveView view = followed.view();
            ClusterSnapshot rebuilt = new ClusterSnapshot();
            rebuilt.setClusterState(
                    view.cluster().state().nodes(), view.cluster().state().objects());
            Cluster fresh =
                    view.cluster().withState(rebuilt.freeze(), view.cluster().pendingPods());

            assertThat(new Planner().plan(view.cluster(), view.groups()).placements())
                    .isEqualTo(new Planner().plan(fresh, view.groups()).placements());

            for (HasMetadata object : changing) {
                // Each pool keeps a member to take its template from.
                boolean goes = !object.getMetadata().getName().matches("n[01]") && random.nextInt(3) == 0;
                if (goes) {
                    followed.remove(object);
                } else {
                    followed.put(object);
                }
            }
        }
    }

    private static Cluster withAllKindsKnown(Cluster cluster) {
        ClusterSnapshot snapshot = cluster.snapshot();
        snapshot.update(objects -> objects.withUnknownKinds(List.of()));
        return cluster.withState(snapshot.freeze(), cluster.pendingPods());
    }

    private Object verdicts(Cluster cluster) {
        return new Explainer(runner)
                .explain(cluster)
                .pods()
                .map(pod -> List.of(pod.fits().sorted(), pod.message()));
    }

    @Test
    void aViewIsNotTouchedByLaterChanges() {
        live.put(node("n1").build());
        live.put(pod("web-1").on("n1").build());
        Cluster before = live.view().cluster();

        live.remove(pod("web-1").build());
        live.put(pod("web-2").build());

        assertThat(before.snapshot().nodeInfo("n1").pods()).hasSize(1);
        assertThat(before.pendingPods()).isEmpty();
    }

    @Test
    void groupsAreReusedUntilANodeChanges() {
        live.put(node("n1").pool("apps").build());
        NodeGroups groups = live.view().groups();

        live.put(pod("web-1").on("n1").build());
        live.put(node("n1").pool("apps").build());
        assertThat(live.view().groups()).isSameAs(groups);

        live.put(node("n2").pool("apps").build());
        assertThat(live.view().groups().all().head().members()).containsExactly("n1", "n2");
    }

    @Test
    void aParkedPodIsWokenOnlyByAChangeThatMayHelpIt() {
        live.put(node("n1").cpu("4").build());
        live.put(pod("big-1").cpu("4").on("n1").build());
        live.put(pod("web-1").cpu("1").build());
        park("NodeResourcesFit");

        live.put(pod("other-1").on("n1").build());
        assertThat(live.queue().poll()).isEmpty();

        live.remove(pod("big-1").build());
        assertThat(live.queue().poll()).map(woken -> woken.pod().name()).contains("web-1");
    }

    @Test
    void anAssumedClaimHoldsItsDeviceAndWakesPodsWhenItIsRestored() {
        ObjectKey key = ObjectKey.parse("shared");
        live.put(claim("5", ""));
        live.put(claim("5", "")
                .edit()
                .editMetadata()
                .withName("mine")
                .endMetadata()
                .build());
        live.put(pod("train-1")
                .spec(spec -> spec.addNewResourceClaim("gpu", "mine", null))
                .build());

        assertThat(live.assume(claim(
                        "5", "allocation: {devices: {results: [{request: gpu, driver: d, pool: p, device: gpu-0}]}}")))
                .isEqualTo(AssumeCache.Assumption.ASSUMED);
        live.put(claim("5", ""));
        assertThat(live.view().cluster().state().objects().dra().claim(key).isAllocated())
                .isTrue();
        park("DynamicResources");
        assertThat(live.queue().poll()).isEmpty();

        live.restore(key);
        assertThat(live.view().cluster().state().objects().dra().claim(key).isAllocated())
                .isFalse();
        assertThat(live.queue().poll()).isPresent();
    }

    @Test
    void anUnreadableObjectIsLeftOutWithAWarningUntilItIsMended() {
        live.put(pod("web-1").build());
        live.put(pod("web-1").memory("2GB").build());
        assertThat(live.view().cluster().pendingPods()).isEmpty();
        assertThat(live.view().cluster().warnings())
                .singleElement()
                .asString()
                .startsWith("Pod default/web-1: spec.containers[0].resources.requests.memory");

        live.put(pod("web-1").memory("2G").build());
        assertThat(live.view().cluster().pendingPods()).hasSize(1);
        assertThat(live.view().cluster().warnings()).isEmpty();
    }

    private void park(String plugin) {
        live.queue().park(live.queue().poll().orElseThrow(), List.of(plugin));
        now = now.plusSeconds(30);
    }

    private static ResourceClaim claim(String version, String status) {
        return Devices.parse(
                ResourceClaim.class,
                "{metadata: {name: shared, resourceVersion: '%s'}, spec: {devices: {requests: [%s]}}, status: {%s}}"
                        .formatted(version, Devices.request("gpu", ""), status));
    }
}
