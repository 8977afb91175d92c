package dev.stowage.estimator.timeline;

import dev.stowage.estimator.internal.timeline.log.NodeLog;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/**
 * What a set of nodes, such as a group's, came to over a run. Nodes on their way count. Immutable.
 *
 * @param added by the autoscaler
 * @param removed by the autoscaler or the Timeline
 * @param cost of the nodes that have a price; empty if none has
 * @param unpricedNodeHours the part of the node-hours that the cost leaves out
 */
public record Usage(
        int atStart,
        int added,
        int removed,
        int peak,
        int atEnd,
        BigDecimal nodeHours,
        Optional<BigDecimal> cost,
        BigDecimal unpricedNodeHours) {
    private static final int DECIMALS = 4;

    static Usage of(Vector<NodeHistory> nodes) {
        int removed = nodes.count(node -> node.removedAt().isPresent());
        int atStart = nodes.count(node -> node.origin() == NodeHistory.Origin.INPUT);
        return new Usage(
                atStart,
                nodes.count(node -> node.origin() == NodeHistory.Origin.AUTOSCALER),
                removed,
                Sample.series(nodes, Vector.empty())
                        .map(sample -> sample.nodes() + sample.startingNodes())
                        .append(atStart)
                        .max()
                        .get(),
                nodes.size() - removed,
                hours(nodes),
                nodes.toJavaStream()
                        .flatMap(node -> node.cost().stream())
                        .reduce(BigDecimal::add)
                        .map(Usage::rounded),
                hours(nodes.filter(node -> node.cost().isEmpty())));
    }

    private static BigDecimal hours(Vector<NodeHistory> nodes) {
        return rounded(NodeLog.perHour(nodes.foldLeft(
                BigDecimal.ZERO,
                (sum, node) -> sum.add(BigDecimal.valueOf(node.lifetime().toMillis())))));
    }

    private static BigDecimal rounded(BigDecimal amount) {
        return amount.setScale(DECIMALS, RoundingMode.HALF_UP);
    }
}
