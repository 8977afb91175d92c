package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.StorageSpace;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.snapshot.storage.VolumeRequest;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** With the flush off, only events wake pods. After any sequence of changes, none that fits may be left waiting. */
class NoPodLeftParkedTest {
    private static final int CHANGES = 70;

    @Property(seed = "20261225", tries = 600)
    void withHints(@ForAll long seed) {
        new History(seed, QueueSettings.Hints.ON).play();
    }

    @Property(seed = "20261226", tries = 150)
    void withoutHints(@ForAll long seed) {
        new History(seed, QueueSettings.Hints.OFF).play();
    }

    private static final class History {
        private static final List<String> NODES = List.of("n1", "n2", "n3", "n4");
        private static final List<String> APPS = List.of("web", "db", "api");
        private static final List<String> ZONES = List.of("a", "b");
        private static final List<String> NAMES = List.of("x", "y");

        private final Random random;
        private final SchedulerConfiguration configuration;
        private final LoopRig rig;

        /** A history keeps to a few kinds of rule, so that their rarer cures come up. */
        private final int[] rules;

        private final boolean aboutStorage;

        History(long seed, QueueSettings.Hints hints) {
            random = new Random(seed);
            configuration = SchedulerConfiguration.defaults()
                    .withQueueSettings(QueueSettings.DEFAULT.withoutFlush().withHints(hints));
            rig = new LoopRig(loop ->
                    loop.configuration(configuration).gracePeriod(victim -> Duration.ofSeconds(random.nextInt(3))));
            aboutStorage = random.nextInt(5) < 2;
            rules = aboutStorage ? new int[] {10, 10} : random.ints(3, 0, 13).toArray();
            rig.put(LoopRig.GPU_CLASS);
        }

        void play() {
            for (int i = 0; aboutStorage && i < 30; i++) {
                changeStorage();
            }
            for (int i = 0; i < CHANGES; i++) {
                change();
                if (random.nextInt(4) == 0) {
                    rig.at((int) rig.now.getEpochSecond() + random.nextInt(2));
                } else {
                    rig.settle();
                    for (PodInfo pod : rig.loop.pendingPods()) {
                        assertThat(configuration
                                        .runner()
                                        .runFiltersUntilPassingNode(rig.snapshot, pod, node -> true)
                                        .node())
                                .as(() -> pod + " is parked after " + rig.trace)
                                .isEmpty();
                    }
                }
            }
        }

        private void change() {
            switch (random.nextInt(aboutStorage ? 24 : 16)) {
                case 0, 1, 2, 3 -> rig.cluster.putPod(newPod());
                case 4 -> rig.cluster.deletePod(new ObjectKey(namespace(), podName()));
                case 5 -> somePlacedPod().ifPresent(pod -> rig.cluster.deletePod(pod.key()));
                case 6 -> somePlacedPod().map(this::updated).ifPresent(rig.cluster::putPod);
                case 7, 8, 9 -> rig.cluster.putNode(newNode());
                case 10 -> rig.cluster.deleteNode(pick(NODES));
                case 11 ->
                    rig.cluster.put(new io.fabric8.kubernetes.api.model.NamespaceBuilder()
                            .withNewMetadata()
                            .withName(namespace())
                            .addToLabels("team", pick(NAMES))
                            .endMetadata()
                            .build());
                case 12, 13 -> changeDevices();
                default -> changeStorage();
            }
        }

        private PodInfo newPod() {
            Pods pod = pod(podName())
                    .in(namespace())
                    .cpu(pick(List.of("100m", "1", "3")))
                    .priority(pick(List.of(0, 0, 0, 5)));
            String node = pick(NODES);
            if (random.nextInt(5) == 0 && rig.snapshot.getNodeInfo(node).isPresent()) {
                pod.on(node);
            }
            UnaryOperator<PodInfo> finish = info -> info;
            String key = pick(List.of(Pods.ZONE, Pods.HOSTNAME));
            for (int rule : rules) {
                switch (random.nextBoolean() ? rule : -1) {
                    case 0, 1 ->
                        pod.spreadOver(key, 1)
                                .spec(spec -> spec.editLastTopologySpreadConstraint()
                                        .withMinDomains(1 + random.nextInt(2))
                                        .withNodeTaintsPolicy(pick(List.of("Honor", "Ignore")))
                                        .endTopologySpreadConstraint());
                    case 2 -> pod.near(pick(APPS), key);
                    case 3 -> pod.apartFrom(pick(APPS), key);
                    case 4 ->
                        pod.apartFrom(pick(APPS), key)
                                .spec(spec -> spec.editAffinity()
                                        .editPodAntiAffinity()
                                        .editLastRequiredDuringSchedulingIgnoredDuringExecution()
                                        .withNewNamespaceSelector()
                                        .addToMatchLabels("team", "x")
                                        .endNamespaceSelector()
                                        .endRequiredDuringSchedulingIgnoredDuringExecution()
                                        .endPodAntiAffinity()
                                        .endAffinity());
                    case 5 -> pod.hostPort(80 + random.nextInt(2));
                    case 6 -> pod.selecting(Pods.ZONE, pick(ZONES)).tolerating("dedicated");
                    case 7 -> pod.requests("example.com/device", "1");
                    case 8 -> finish = LoopRig::withOwnGpu;
                    case 9 -> finish = info -> LoopRig.using(info, pick(NAMES));
                    case 10, 11 -> pod.mounting(pick(NAMES));
                    case 12 -> pod.spec(spec -> spec.withHostNetwork(true).withHostUsers(false));
                    default -> {}
                }
            }
            return finish.apply(LoopRig.info(pod));
        }

        private PodInfo updated(PodInfo pod) {
            PodState was = pod.state();
            return switch (random.nextInt(3)) {
                case 0 -> pod.withLabels(pod.labels().with("app", pick(APPS)));
                case 1 ->
                    pod.withState(
                            new PodState(was.phase(), was.nodeName(), false, true, null, List.of(), was.resized()));
                default ->
                    pod.withState(new PodState(
                            was.phase(),
                            was.nodeName(),
                            true,
                            was.terminating(),
                            null,
                            List.of(),
                            LoopRig.info(pod("small").cpu("50m")).held()));
            };
        }

        /** A node changes in one respect at a time, so that no plugin's event hides that another lacks one. */
        private NodeSpec newNode() {
            String name = pick(NODES);
            Nodes node = node(name)
                    .cpu(pick(List.of("2", "4", "8")))
                    .has("example.com/device", pick(List.of("0", "0", "1")));
            if (random.nextInt(6) > 0) {
                node.zone(pick(ZONES));
            }
            switch (random.nextInt(6)) {
                case 0 -> node.cordoned();
                case 1 -> node.tainted("dedicated");
                default -> {}
            }
            NodeSpec fresh = LoopRig.spec(node)
                    .withCsiDrivers(Map.of("csi", new NodeCsiDriver(OptionalInt.of(random.nextInt(3)), List.of())));
            NodeSpec old = rig.snapshot.getNodeInfo(name).map(NodeInfo::spec).orElse(fresh);
            int part = random.nextInt(6);
            return NodeSpec.named(name)
                    .labels((part == 0 ? fresh : old).labels())
                    .taints((part == 1 ? fresh : old).taints())
                    .unschedulable((part == 2 ? fresh : old).unschedulable())
                    .allocatable((part == 3 ? fresh : old).allocatable())
                    .features(part == 4 ? List.of("UserNamespacesHostNetworkSupport") : old.features())
                    .csiDrivers((part == 5 ? fresh : old).csiDrivers())
                    .build();
        }

        private void changeDevices() {
            switch (random.nextInt(8)) {
                case 0, 1, 2 -> rig.put(LoopRig.gpus(pick(NODES), 1 + random.nextInt(2)));
                case 3 ->
                    rig.delete(
                            Kinds.RESOURCE_SLICE, LoopRig.gpus(pick(NODES), 1).name());
                case 4 -> rig.put(LoopRig.gpuClaim(pick(NAMES)));
                case 5 -> rig.delete(Kinds.RESOURCE_CLAIM, pick(NAMES));
                case 6 -> rig.put(LoopRig.GPU_CLASS);
                default -> rig.delete(Kinds.DEVICE_CLASS, "gpu");
            }
        }

        private void changeStorage() {
            String name = pick(NAMES);
            List<String> modes = List.of("ReadWriteOnce", "ReadWriteOncePod");
            Attachment attachment = new Attachment(name, pick(NODES), "csi", name);
            switch (random.nextInt(18)) {
                case 0, 1, 2, 3 -> {
                    VolumeRequest request =
                            new VolumeRequest("disk", List.of(pick(modes)), 10, "Filesystem", "", Selector.EVERYTHING);
                    rig.put(
                            random.nextBoolean()
                                    ? new VolumeClaim(
                                            ObjectKey.parse(name), request, VolumeClaim.Phase.PENDING, "", null, null)
                                    : new VolumeClaim(
                                            ObjectKey.parse(name), request, VolumeClaim.Phase.BOUND, name, null, null));
                }
                case 4, 5, 6 ->
                    rig.put(new VolumeInfo(
                            name,
                            Labels.of(Map.of(Pods.ZONE, pick(ZONES))),
                            "disk",
                            modes,
                            10,
                            "Filesystem",
                            "",
                            random.nextBoolean() ? null : NodeSelector.ofName(pick(NODES)),
                            null,
                            random.nextBoolean(),
                            "csi",
                            name,
                            null));
                case 7, 8 ->
                    rig.put(new StorageClassInfo("disk", pick(List.of("csi", "")), random.nextInt(4) > 0, null, null));
                case 9, 14 ->
                    rig.put(new StorageCapacity(
                            ObjectKey.parse("space"),
                            "disk",
                            Selector.EVERYTHING,
                            new StorageSpace(20, random.nextInt(20))));
                case 10, 15 ->
                    rig.state.put(
                            Kinds.CSI_DRIVER,
                            new ObjectKey("", "csi"),
                            new StorageConverter.Driver("csi", random.nextBoolean(), random.nextInt(4) == 0));
                case 11, 16, 17 ->
                    pick(List.<Consumer<Attachment>>of(
                                    added -> rig.state.put(
                                            Kinds.VOLUME_ATTACHMENT, new ObjectKey("", added.name()), added),
                                    gone -> rig.delete(Kinds.VOLUME_ATTACHMENT, gone.name())))
                            .accept(attachment);
                case 12 -> rig.delete(Kinds.VOLUME_CLAIM, name);
                default -> rig.delete(Kinds.VOLUME, name);
            }
        }

        private Optional<PodInfo> somePlacedPod() {
            List<PodInfo> pods = rig.snapshot.listNodeInfos().stream()
                    .flatMap(node -> node.pods().toJavaStream())
                    .toList();
            return pods.isEmpty() ? Optional.empty() : Optional.of(pick(pods));
        }

        private String podName() {
            return pick(APPS) + "-" + random.nextInt(6);
        }

        private String namespace() {
            return random.nextInt(6) == 0 ? "other" : "default";
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
