package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static dev.stowage.controller.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.simulator.explain.PodExplanation;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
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
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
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
    private static final int TIE_BREAKS = 100;

    private final Explainer explainer = new Explainer(SchedulerPluginRunner.withDefaultPlugins());
    private final List<String> disagreements = new ArrayList<>();
    private final Map<String, Integer> tally = new TreeMap<>();

    @Test
    void whetherAPodFitsWhyNotAndWhereItGoesAgreeWithTheRealScheduler() {
        PLANE.create(Devices.deviceClass("gpu", ""));
        String version = PLANE.version();
        for (int seed = 1; seed <= CLUSTERS; seed++) {
            RandomWorld world = new RandomWorld(seed, version);
            world.infrastructure().forEach(PLANE::create);
            eventually(() -> assertThat(PLANE.list(PersistentVolumeClaim.class))
                    .filteredOn(claim -> claim.getSpec().getVolumeName() != null)
                    .allMatch(claim -> claim.getStatus().getPhase().equals("Bound")));
            nominate(PLANE.create(world.nominee()), world.someNode());
            List<HasMetadata> fixed = list(
                    Namespace.class,
                    Node.class,
                    ResourceSlice.class,
                    DeviceClass.class,
                    StorageClass.class,
                    CSINode.class,
                    VolumeAttachment.class);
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
                        "decided by score",
                        "bound with an in-tree volume",
                        "bound with a waiting claim",
                        "kept off a node by a nominee",
                        "NodeResourcesFit",
                        "NodeAffinity",
                        "NodePorts",
                        "TaintToleration",
                        "NodeUnschedulable",
                        "InterPodAffinity",
                        "PodTopologySpread",
                        "NodeVolumeLimits",
                        "VolumeBinding",
                        "VolumeRestrictions",
                        "DynamicResources");
    }

    /** A failed attempt would clear the nomination, so it is written after the pod's first. */
    private static void nominate(Pod pod, String node) {
        eventuallyGet(() -> Outcome.of(PLANE.admin().resource(pod).get()).orElseThrow());
        PLANE.kubectl(
                "patch",
                "pod",
                pod.getMetadata().getName(),
                "--subresource=status",
                "--patch={\"status\": {\"nominatedNodeName\": \"" + node + "\"}}");
    }

    /** The scheduler's caches lag, so a disagreement counts only if it stays when the same pod is given again after a pause. */
    private void compare(List<HasMetadata> fixed, List<HasMetadata> probe) {
        Pod manifest = (Pod) probe.get(probe.size() - 1);
        for (int attempt = 1; ; attempt++) {
            List<HasMetadata> objects = new ArrayList<>(fixed);
            objects.addAll(list(Pod.class, ResourceClaim.class, PersistentVolume.class, PersistentVolumeClaim.class));
            Pod pod = PLANE.create(manifest);
            objects.add(pod);
            Cluster cluster = withAllKindsKnown(Cluster.of(objects));
            PodExplanation ours = explainer
                    .explain(cluster)
                    .pods()
                    .find(explained -> explained.pod().key().equals(Metadata.key(pod)))
                    .get();
            Set<String> best = bestNodes(cluster, ours.pod());
            Outcome real = eventuallyGet(
                    () -> Outcome.of(PLANE.admin().resource(pod).get()).orElseThrow());
            if (real.node().isEmpty() || !real.agreesWith(ours, best)) {
                PLANE.admin().resource(pod).withGracePeriod(0).delete();
            }
            if (real.agreesWith(ours, best)) {
                tally(ours, best);
                return;
            }
            if (attempt == ATTEMPTS) {
                disagreements.add("%n%s%n  real: %s%n  ours: %s of %s %s"
                        .formatted(
                                JsonMapper.shared().writeValueAsString(manifest),
                                real,
                                best,
                                ours.fits(),
                                ours.message()));
                return;
            }
            count("given again");
            Eventually.pause(Duration.ofMillis(200L << (2 * (attempt - 1))));
        }
    }

    /** The nodes that share the top score, found by breaking the tie in many ways. */
    private static Set<String> bestNodes(Cluster cluster, PodInfo pod) {
        SchedulerRun run = new SchedulerRun(SchedulerConfiguration.defaults(), Siblings.of(cluster));
        return LongStream.range(0, TIE_BREAKS)
                .mapToObj(seed -> run.withSeed(seed).play(cluster.snapshot(), List.of(pod)))
                .flatMap(settled -> settled.bound().stream())
                .map(SchedulerRun.Bound::node)
                .collect(Collectors.toSet());
    }

    private void tally(PodExplanation agreed, Set<String> best) {
        if (agreed.rejected().flatMap(Rejection::details).exists(line -> line.contains("nominated"))) {
            count("kept off a node by a nominee");
        }
        if (best.isEmpty()) {
            count("unschedulable");
            agreed.rejected().map(Rejection::plugin).distinct().forEach(this::count);
            return;
        }
        count("bound");
        if (best.size() < agreed.fits().size()) {
            count("decided by score");
        }
        for (PodVolume volume : agreed.pod().volumes()) {
            String claim = ((PodVolume.Claim) volume).claimName();
            if (claim.contains("-old-")) {
                count("bound with an in-tree volume");
            } else if (claim.equals(agreed.pod().name())) {
                count("bound with a waiting claim");
            }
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
