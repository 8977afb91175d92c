package dev.stowage.estimator;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.simulator.NotEvaluated;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/**
 * What one group alone would need.
 *
 * @param lowerBound no packing of the placed pods has fewer nodes, however many of them it puts on existing nodes
 * @param placements in an order in which each passes the filters, when a new node is added just before its first pod
 * @param notEvaluated the pods for which this group has no answer
 */
public record GroupEstimate(
        NodeGroup group,
        int lowerBound,
        Vector<NewNode> newNodes,
        Vector<Assignment> placements,
        Vector<Unplaced> unplaced,
        Vector<NotEvaluated> notEvaluated) {
    /** The most pods, then the lowest cost, then the fewest nodes. */
    public static final Comparator<GroupEstimate> BEST_FIRST = Comparator.comparingInt(GroupEstimate::placed)
            .reversed()
            .thenComparingDouble(
                    group -> group.costPerHour().map(BigDecimal::doubleValue).orElse(Double.MAX_VALUE))
            .thenComparingInt(GroupEstimate::nodes);

    public int nodes() {
        return newNodes.size();
    }

    /** The pods on the new nodes, and those of {@link #thenOnExisting}. */
    public int placed() {
        return placements.size();
    }

    /** The pods that existing nodes take only once the new nodes are there, as under a spread. */
    public Vector<Assignment> thenOnExisting() {
        Set<String> added = newNodes.map(NewNode::name).toJavaSet();
        return placements.filter(placement -> !added.contains(placement.node()));
    }

    /** Empty if the group's nodes have no price. */
    public Optional<BigDecimal> costPerHour() {
        return newNodes.isEmpty()
                ? group.offerings().head().pricePerHour().map(unused -> BigDecimal.ZERO)
                : NewNode.costPerHour(newNodes);
    }
}
