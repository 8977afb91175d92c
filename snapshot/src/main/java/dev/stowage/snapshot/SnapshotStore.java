package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds a snapshot's state, and nothing of its logic: {@link ClusterSnapshot} checks every call before it makes it.
 * Nodes are listed in the order in which they were added, and replacing one keeps its place.
 */
interface SnapshotStore {
    StoreKind kind();

    @Nullable
    NodeInfo get(String name);

    List<NodeInfo> list();

    int size();

    /** Adds a node, or replaces the one of that name. */
    void put(NodeInfo node);

    void remove(String name);

    ClusterObjects objects();

    void setObjects(ClusterObjects objects);

    void fork();

    /** Ends the innermost fork and keeps its changes, which the fork around it can still revert. */
    void commit();

    void revert();

    /** The present state without the forks, in a store that is only read and opened, by any thread. */
    SnapshotStore freeze();

    /** A store to write to, in the state of this frozen one. */
    SnapshotStore open();
}
