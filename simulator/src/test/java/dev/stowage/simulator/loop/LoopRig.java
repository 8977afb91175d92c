package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.internal.LoopBuilders;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A loop on a clock of its own, with a record of what it did. */
final class LoopRig implements SchedulerListener {
    private static final CoreConverter CORE = new CoreConverter();
    private static final DeviceConverter DEVICES = new DeviceConverter();
    private static final ClaimSpec ONE_GPU = DEVICES.claim(
                    Devices.claim("any", "requests: [" + Devices.request("r", "") + "]"))
            .spec();
    static final DeviceClassInfo GPU_CLASS =
            DEVICES.deviceClass(Devices.deviceClass("gpu", "extendedResourceName: example.com/device"));

    final ClusterSnapshot snapshot = new ClusterSnapshot();
    final ClusterState state = ClusterState.over(snapshot);
    final List<String> trace = new ArrayList<>();
    final SchedulerLoop loop;
    final LiveCluster cluster;
    Instant now = Instant.EPOCH;

    LoopRig() {
        this(builder -> builder);
    }

    LoopRig(UnaryOperator<SchedulerLoop.Builder> options) {
        loop = options.apply(LoopBuilders.over(state, () -> now).listener(this)).build();
        cluster = loop.cluster();
    }

    static PodInfo info(Pods pod) {
        return CORE.pod(pod.build());
    }

    static NodeSpec spec(Nodes node) {
        return CORE.node(node.build());
    }

    static SliceInfo gpus(String node, int count) {
        return DEVICES.slice(Devices.local(node, count, i -> ""));
    }

    static ClaimInfo gpuClaim(String name) {
        return new ClaimInfo(ObjectKey.parse(name), null, ONE_GPU, null, List.of(), Set.of());
    }

    static PodInfo withOwnGpu(PodInfo pod) {
        String name = pod.name() + "-gpu";
        return pod.withClaims(List.of(new PodClaim("gpu", name, "gpus", ClaimInfo.ownedBy(pod.key(), name, ONE_GPU))));
    }

    static PodInfo using(PodInfo pod, String claim) {
        return pod.withClaims(List.of(new PodClaim("gpu", claim, null, null)));
    }

    LoopRig put(Nodes... nodes) {
        Stream.of(nodes).map(LoopRig::spec).forEach(cluster::putNode);
        return this;
    }

    LoopRig put(Pods... pods) {
        Stream.of(pods).map(LoopRig::info).forEach(cluster::putPod);
        return this;
    }

    LoopRig put(DeviceClassInfo type) {
        state.put(Kinds.DEVICE_CLASS, new ObjectKey("", type.name()), type);
        return this;
    }

    LoopRig put(SliceInfo slice) {
        state.put(Kinds.RESOURCE_SLICE, new ObjectKey("", slice.name()), slice);
        return this;
    }

    LoopRig put(ClaimInfo claim) {
        state.put(Kinds.RESOURCE_CLAIM, claim.key(), claim);
        return this;
    }

    LoopRig put(VolumeClaim claim) {
        state.put(Kinds.VOLUME_CLAIM, claim.key(), claim);
        return this;
    }

    LoopRig put(VolumeInfo volume) {
        state.put(Kinds.VOLUME, new ObjectKey("", volume.name()), volume);
        return this;
    }

    LoopRig put(StorageClassInfo type) {
        state.put(Kinds.STORAGE_CLASS, new ObjectKey("", type.name()), type);
        return this;
    }

    LoopRig put(StorageCapacity capacity) {
        state.put(Kinds.STORAGE_CAPACITY, capacity.key(), capacity);
        return this;
    }

    LoopRig delete(Kind<?> kind, String name) {
        state.remove(kind, kind.keyOf("", name));
        return this;
    }

    LoopRig delete(String pod) {
        cluster.deletePod(ObjectKey.parse(pod));
        return this;
    }

    /** Runs until only the flush is left. */
    LoopRig settle() {
        loop.scheduleReady();
        while (!loop.isSettled()) {
            now = loop.nextTimer().orElseThrow();
            loop.scheduleReady();
        }
        return this;
    }

    /** Does what is due now, and jumps to a later second. */
    LoopRig at(int second) {
        loop.scheduleReady();
        now = Instant.ofEpochSecond(second);
        return this;
    }

    String nodeOf(String pod) {
        return cluster.nodeOf(ObjectKey.parse(pod)).orElse(null);
    }

    private void note(String what) {
        trace.add(now.getEpochSecond() + "s " + what);
    }

    @Override
    public void bound(PodInfo pod, String node, int attempt) {
        note(pod.name() + " bound to " + node + " at attempt " + attempt);
    }

    @Override
    public void failed(PodInfo pod, Placement placement, int attempt) {
        note(pod.name() + " rejected by " + placement.rejectedBy());
    }

    @Override
    public void preempted(PodInfo pod, String node, List<PodInfo> victims) {
        note(pod.name() + " preempts " + victims.stream().map(PodInfo::name).toList() + " on " + node);
    }

    @Override
    public void evicted(PodInfo victim, String node) {
        note(victim.name() + " left " + node);
    }

    @Override
    public void woken(PodInfo pod, ClusterChange<?> cause) {
        note(pod.name() + " woken: " + cause);
    }

    @Override
    public void flushed(PodInfo pod) {
        note(pod.name() + " flushed");
    }
}
