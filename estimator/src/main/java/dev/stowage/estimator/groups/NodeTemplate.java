package dev.stowage.estimator.groups;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.plugins.dynamicresources.ExtendedResources;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a new node of a group looks like in one zone, and what runs on it from the start. Immutable. */
public final class NodeTemplate {
    private final NodeSpec spec;
    private final List<SliceInfo> slices;
    private final List<PodInfo> daemons;

    /** The labels whose value is the node's own name. */
    private final List<String> ownLabels;

    /** The spec's name, wherever it is a label's value, stands for each new node's. */
    NodeTemplate(NodeSpec spec, List<SliceInfo> slices, List<PodInfo> daemons) {
        this.spec = spec;
        this.slices = slices;
        this.daemons = daemons;
        ownLabels = spec.labels().toMap().entrySet().stream()
                .filter(label -> label.getValue().equals(spec.name()))
                .map(Map.Entry::getKey)
                .toList();
    }

    public NodeSpec spec() {
        return spec;
    }

    public Optional<String> zone() {
        return Optional.ofNullable(spec.labels().get(Labels.ZONE));
    }

    public List<SliceInfo> slices() {
        return slices;
    }

    /** The DaemonSet and static pods that each new node gets a copy of. */
    public List<PodInfo> daemons() {
        return daemons;
    }

    /** A node with its own hostname and device pools, and no pods yet. */
    public NodeInfo emptyNode(String name) {
        Labels labels = spec.labels();
        for (String key : ownLabels) {
            labels = labels.with(key, name);
        }
        NodeInfo node = NodeInfo.of(spec.plannedCopy(name, labels));
        return slices.isEmpty() ? node : node.withSlices(SliceInfo.copiesFor(slices, name));
    }

    /**
     * Adds a new node with its DaemonSet and static pods, and returns it. Those pods take their room whether they fit or
     * not; the runner gives them their devices and volumes.
     */
    public NodeInfo addTo(ClusterSnapshot snapshot, SchedulerPluginRunner runner, String name) {
        snapshot.addNodeInfo(emptyNode(name));
        for (PodInfo daemon : daemons) {
            PodInfo pod = daemon.replacement(daemon.name() + "-" + name);
            if (!needsReserve(pod, snapshot)
                    || !runner.schedulePod(snapshot, pod, name).fits()) {
                snapshot.forceAddPod(pod, name);
            }
        }
        return snapshot.nodeInfo(name);
    }

    private static boolean needsReserve(PodInfo pod, SnapshotView cluster) {
        return !pod.claims().isEmpty()
                || !pod.volumes().isEmpty()
                || !ExtendedResources.backedByDevices(pod, cluster).isEmpty();
    }
}
