package dev.stowage.estimator.overview;

import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Some nodes together: a group's, or the whole cluster's. */
public final class NodeTotals {
    private final Optional<String> group;
    private final Vector<NodeOverview> nodes;

    NodeTotals(Optional<String> group, Vector<NodeOverview> nodes) {
        this.group = group;
        this.nodes = nodes;
    }

    /** Empty for the whole cluster, and for the nodes that are in no group. */
    public Optional<String> group() {
        return group;
    }

    /** By name. */
    public Vector<NodeOverview> nodes() {
        return nodes;
    }

    /** How many of the nodes have each instance type. Those that name none are left out. */
    public SortedMap<String, Integer> instanceTypes() {
        SortedMap<String, Integer> counts = new TreeMap<>();
        nodes.forEach(node -> node.instanceType().ifPresent(type -> counts.merge(type, 1, Integer::sum)));
        return Collections.unmodifiableSortedMap(counts);
    }

    public Resources allocatable() {
        return nodes.foldLeft(
                Resources.NONE, (sum, node) -> sum.plus(node.info().spec().allocatable()));
    }

    public Resources requested() {
        return nodes.foldLeft(
                Resources.NONE, (sum, node) -> sum.plus(node.info().requested()));
    }

    /** The nodes whose price is not known. */
    public Vector<NodeOverview> unpriced() {
        return nodes.filter(node -> node.pricePerHour().isEmpty());
    }

    /** Empty unless every node's price is known. */
    public Optional<BigDecimal> costPerHour() {
        return unpriced().isEmpty() ? Optional.of(knownCostPerHour()) : Optional.empty();
    }

    /** What the nodes with a known price cost. */
    public BigDecimal knownCostPerHour() {
        return sum(NodeOverview::pricePerHour);
    }

    /** The part of {@link #knownCostPerHour} that no pod requests. */
    public BigDecimal idleCostPerHour() {
        return sum(NodeOverview::idleCostPerHour);
    }

    private BigDecimal sum(Function<NodeOverview, Optional<BigDecimal>> cost) {
        return nodes.toJavaStream().flatMap(node -> cost.apply(node).stream()).reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
