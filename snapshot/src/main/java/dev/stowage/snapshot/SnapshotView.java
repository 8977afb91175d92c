package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeInfo;
import java.util.List;
import java.util.Optional;

/** What a plugin may read of a {@link ClusterSnapshot}. It belongs to the snapshot's thread. */
public interface SnapshotView {
    Optional<NodeInfo> getNodeInfo(String name);

    /** The nodes in the order in which they were added. A copy: linear in the cluster's size. */
    List<NodeInfo> listNodeInfos();

    int nodeCount();

    /** Namespaces, storage, devices and nominations. */
    ClusterObjects objects();

    /**
     * The index for this key, up to date. Equal keys share one index, which is built on first use. It stays valid
     * until the snapshot next changes; ask again after that.
     */
    <I extends PodIndex> I index(PodIndex.Key<I> key);

    /** As {@link #index(PodIndex.Key)}, for an index of nodes. */
    <I extends NodeIndex> I index(NodeIndex.Key<I> key);
}
