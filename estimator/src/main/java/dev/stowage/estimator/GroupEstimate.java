package dev.stowage.estimator;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.simulator.NotEvaluated;
import io.vavr.collection.Vector;

/**
 * What one group alone would need.
 *
 * @param lowerBound no packing of the placed pods has fewer nodes
 * @param placements in an order in which each passes the filters, when a node is added just before its first pod
 * @param notEvaluated the pods for which this group has no answer
 */
public record GroupEstimate(
        NodeGroup group,
        int lowerBound,
        Vector<NewNode> newNodes,
        Vector<Assignment> placements,
        Vector<Unplaced> unplaced,
        Vector<NotEvaluated> notEvaluated) {
    public int nodes() {
        return newNodes.size();
    }

    public int placed() {
        return placements.size();
    }
}
