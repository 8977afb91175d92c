package dev.stowage.simulator.framework;

import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.List;

/** A plugin that ranks the nodes that have passed the filters. */
public interface ScorePlugin extends Plugin {
    /** The best score. The worst is 0. */
    int MAX_SCORE = 100;

    /**
     * What is to be scored.
     *
     * @param nodes at least two
     * @param siblings selects the pods of the pod's Services and controller; empty if it has none
     */
    record Request(PodInfo pod, List<NodeInfo> nodes, SnapshotView cluster, Selector siblings) {}

    /**
     * Writes each node's score, normalised, at the node's position. The array comes filled with zeros and may be longer
     * than the list. A plugin with nothing to say leaves it alone.
     */
    void score(Request request, long[] scores);
}
