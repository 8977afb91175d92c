package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * The answer to "can these nodes go?".
 *
 * @param nodes in the order in which they were tried, which is the order in which to drain them
 * @param pendingPlaced the pending pods that were given room before any node was drained
 * @param stillPending the pending pods that have no room even then
 */
public record Drain(
        Vector<NodeDrain> nodes,
        Vector<Assignment> pendingPlaced,
        Vector<PodInfo> stillPending,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {
    public Vector<NodeDrain> removable() {
        return nodes.filter(NodeDrain::removable);
    }

    public Optional<NodeDrain> node(String name) {
        return nodes.find(node -> node.name().equals(name)).toJavaOptional();
    }

    /** What the removable nodes cost. Empty if one has no price. It is a saving only if they can go together. */
    public Optional<BigDecimal> savingPerHour(NodeGroups groups) {
        return removable()
                .foldLeft(
                        Optional.of(BigDecimal.ZERO),
                        (sum, node) ->
                                sum.flatMap(known -> groups.groupOf(node.info().spec())
                                        .flatMap(NodeGroup::pricePerHour)
                                        .map(known::add)));
    }
}
