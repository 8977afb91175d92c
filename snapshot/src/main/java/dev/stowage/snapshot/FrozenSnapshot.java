package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeInfo;
import java.util.Collections;
import java.util.List;

/** A snapshot's state at one moment. Immutable: any number of threads may {@link #open} their own snapshots from it. */
public final class FrozenSnapshot {
    private final StoreKind storeKind;
    private final List<NodeInfo> nodes;
    private final ClusterObjects objects;
    private final SnapshotIndexes.History history;

    FrozenSnapshot(StoreKind storeKind, List<NodeInfo> nodes, ClusterObjects objects, SnapshotIndexes.History history) {
        this.storeKind = storeKind;
        this.nodes = Collections.unmodifiableList(nodes);
        this.objects = objects;
        this.history = history;
    }

    /** A new snapshot in this state. Linear in the nodes; the pods and their look-up tables are shared. */
    public ClusterSnapshot open() {
        return new ClusterSnapshot(storeKind, nodes, objects, history);
    }

    public List<NodeInfo> nodes() {
        return nodes;
    }

    public ClusterObjects objects() {
        return objects;
    }
}
