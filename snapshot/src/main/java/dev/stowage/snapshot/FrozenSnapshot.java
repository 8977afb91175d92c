package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeInfo;
import java.util.Collections;
import java.util.List;

/** A snapshot's state at one moment. Immutable: any number of threads may {@link #open} their own snapshots from it. */
public final class FrozenSnapshot {
    private final SnapshotStore store;
    private final List<NodeInfo> nodes;
    private final SnapshotIndexes.Frozen indexes;

    FrozenSnapshot(SnapshotStore store, List<NodeInfo> nodes, SnapshotIndexes.Frozen indexes) {
        this.store = store;
        this.nodes = Collections.unmodifiableList(nodes);
        this.indexes = indexes;
    }

    /** A new snapshot in this state. It copies one reference for each node, and shares the rest. */
    public ClusterSnapshot open() {
        return new ClusterSnapshot(store.open(), indexes);
    }

    public List<NodeInfo> nodes() {
        return nodes;
    }

    public ClusterObjects objects() {
        return store.objects();
    }
}
