package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeSpec;

/** A summary of the nodes that the snapshot keeps up to date, under the same rules as a {@link PodIndex}. */
public interface NodeIndex {
    /** Takes note of a node that was added ({@code sign} is 1) or removed (-1). A changed node is both. */
    void update(NodeSpec node, int sign);

    /** Names an index by value. A record serves well. */
    interface Key<I extends NodeIndex> {
        /** An index of no nodes. */
        I create();
    }
}
