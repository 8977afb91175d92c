package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;

/**
 * A summary of the placed pods that the snapshot keeps up to date. Its state must depend only on which pods are placed
 * where: a removal undoes an addition exactly, and the order of different pods does not matter.
 */
public interface PodIndex {
    /** Takes note of a pod that came to a node ({@code sign} is 1) or left it (-1). */
    void update(PodInfo pod, NodeSpec node, int sign);

    /** Names an index by value. A record serves well. */
    interface Key<I extends PodIndex> {
        /** An index of no pods. */
        I create();

        /** The pods that can matter to the index. It may be shown others too, and must ignore them itself. */
        default PodScope scope() {
            return PodScope.all();
        }
    }
}
