package dev.stowage.estimator.optimize;

import dev.stowage.estimator.internal.optimize.SearchResult;
import dev.stowage.simulator.NotEvaluated;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;

/** What an {@link Optimizer} found. All costs are for an hour, and leave out the nodes without a known price, which stay. */
public final class Optimization {
    private final SearchResult found;

    Optimization(SearchResult found) {
        this.found = found;
    }

    /** Whether any node has a known price. Otherwise the costs mean nothing, and there are no steps. */
    public boolean isPriced() {
        return found.nodes().exists(node -> node.pricePerHour().isPresent());
    }

    public BigDecimal costBefore() {
        return PricedNode.costOf(found.nodes());
    }

    public BigDecimal costAfter() {
        return costBefore().subtract(savingPerHour());
    }

    public BigDecimal savingPerHour() {
        return steps().map(OptimizationStep::savingPerHour).fold(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Proven: no cluster of the allowed instance types holds these pods for less, if it keeps the nodes that may not go. */
    public BigDecimal costLowerBound() {
        return found.lowerBound();
    }

    /** In the order in which to take them. Any of them may be the last. */
    public Vector<OptimizationStep> steps() {
        return found.steps();
    }

    /** How many evictions the steps take in all. */
    public int moves() {
        return steps().map(step -> step.moves().size()).sum().intValue();
    }

    /** The nodes that stay, by name, each with its reasons. */
    public Vector<KeptNode> kept() {
        return found.kept();
    }

    /** Each group that has nodes before or after, by name, and then the nodes that are in none. */
    public Vector<GroupChange> groups() {
        Set<String> removed =
                steps().flatMap(OptimizationStep::removed).map(PricedNode::name).toJavaSet();
        var before = found.nodes().groupBy(PricedNode::group);
        var after = found.nodes()
                .filter(node -> !removed.contains(node.name()))
                .appendAll(steps().flatMap(OptimizationStep::added))
                .groupBy(PricedNode::group);
        return before.keySet()
                .addAll(after.keySet())
                .toVector()
                .flatMap(group -> group.stream().toList())
                .sorted()
                .map(Optional::of)
                .append(Optional.empty())
                .filter(group -> before.containsKey(group) || after.containsKey(group))
                .map(group -> new GroupChange(
                        group, before.getOrElse(group, Vector.empty()), after.getOrElse(group, Vector.empty())));
    }

    /** The pods of which it is not known whether they can move. Their nodes stay. */
    public Vector<NotEvaluated> notEvaluated() {
        return found.notEvaluated();
    }

    /** Whether the input has no PodDisruptionBudget, and cannot show that the cluster has none. */
    public boolean assumesNoBudgets() {
        return !steps().isEmpty() && found.budgetsAreInDoubt();
    }

    /** Whether today's nodes cannot take some pending pods. No step is made for their sake. */
    public boolean leavesPodsPending() {
        return found.leavesPodsPending();
    }

    public Vector<String> warnings() {
        return found.warnings();
    }
}
