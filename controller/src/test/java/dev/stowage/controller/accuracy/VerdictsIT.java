package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static dev.stowage.controller.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.simulator.explain.PodExplanation;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

/** Gives pods one by one to Stowage and to the real scheduler. Those that are bound stay, so each cluster fills up. */
class VerdictsIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final int CLUSTERS = Integer.getInteger("accuracy.clusters", 12);
    private static final int PODS = 30;
    private static final int ATTEMPTS = 4;

    private final Explainer explainer = new Explainer(SchedulerPluginRunner.withDefaultPlugins());
    private final List<String> disagreements = new ArrayList<>();
    private final Map<String, Integer> tally = new TreeMap<>();

    @Test
    void whetherAPodFitsAndWhyNotAgreeWithTheRealScheduler() {
        PLANE.create(Devices.deviceClass("gpu", ""));
        for (int seed = 1; seed <= CLUSTERS; seed++) {
            RandomWorld world = new RandomWorld(seed);
            world.infrastructure().forEach(PLANE::create);
            eventually(() -> assertThat(PLANE.list(PersistentVolumeClaim.class))
                    .allMatch(claim -> claim.getStatus().getPhase().equals("Bound")));
            List<HasMetadata> fixed = list(
                    Namespace.class,
                    Node.class,
                    ResourceSlice.class,
                    DeviceClass.class,
                    PersistentVolume.class,
                    PersistentVolumeClaim.class);
            for (int number = 0; number < PODS; number++) {
                compare(
                        fixed,
                        world.probe(number).stream()
                                .map(object -> object instanceof Pod ? object : PLANE.create(object))
                                .toList());
            }
            PLANE.admin().pods().inNamespace("default").withGracePeriod(0).delete();
            PLANE.admin().resources(ResourceClaim.class).inNamespace("default").delete();
            PLANE.admin().resources(ResourceSlice.class).delete();
            PLANE.admin().nodes().delete();
        }

        System.out.printf("%d of %d pods agree: %s%n", CLUSTERS * PODS - disagreements.size(), CLUSTERS * PODS, tally);
        assertThat(disagreements).isEmpty();
        assertThat(tally)
                .as("what the pods exercise")
                .containsKeys(
                        "bound",
                        "unschedulable",
                        "NodeResourcesFit",
                        "NodeAffinity",
                        "NodePorts",
                        "TaintToleration",
                        "NodeUnschedulable",
                        "InterPodAffinity",
                        "PodTopologySpread",
                        "VolumeBinding",
                        "VolumeRestrictions",
                        "DynamicResources");
    }

    /** The scheduler's caches lag, so a disagreement counts only if it stays when the same pod is given again after a pause. */
    private void compare(List<HasMetadata> fixed, List<HasMetadata> probe) {
        Pod manifest = (Pod) probe.get(probe.size() - 1);
        for (int attempt = 1; ; attempt++) {
            List<HasMetadata> objects = new ArrayList<>(fixed);
            objects.addAll(list(Pod.class, ResourceClaim.class));
            Pod pod = PLANE.create(manifest);
            objects.add(pod);
            PodExplanation ours = explainer
                    .explain(withAllKindsKnown(Cluster.of(objects)))
                    .pods()
                    .single();
            Outcome real = eventuallyGet(
                    () -> Outcome.of(PLANE.admin().resource(pod).get()).orElseThrow());
            if (real.node().isEmpty() || !real.agreesWith(ours)) {
                PLANE.admin().resource(pod).withGracePeriod(0).delete();
            }
            if (real.agreesWith(ours)) {
                count(real.node().isPresent() ? "bound" : "unschedulable");
                ours.rejected()
                        .filter(unused -> real.node().isEmpty())
                        .map(Rejection::plugin)
                        .distinct()
                        .forEach(this::count);
                return;
            }
            if (attempt == ATTEMPTS) {
                disagreements.add("%n%s%n  real: %s%n  ours: %s %s"
                        .formatted(
                                JsonMapper.shared().writeValueAsString(manifest), real, ours.fits(), ours.message()));
                return;
            }
            count("given again");
            Eventually.pause(Duration.ofMillis(200L << (2 * (attempt - 1))));
        }
    }

    private void count(String what) {
        tally.merge(what, 1, Integer::sum);
    }

    private static Cluster withAllKindsKnown(Cluster cluster) {
        ClusterSnapshot snapshot = cluster.snapshot();
        snapshot.update(objects -> objects.withUnknownKinds(List.of()));
        return cluster.withState(snapshot.freeze(), cluster.pendingPods());
    }

    @SafeVarargs
    private static List<HasMetadata> list(Class<? extends HasMetadata>... kinds) {
        List<HasMetadata> objects = new ArrayList<>();
        for (Class<? extends HasMetadata> kind : kinds) {
            objects.addAll(PLANE.list(kind));
        }
        return objects;
    }
}
