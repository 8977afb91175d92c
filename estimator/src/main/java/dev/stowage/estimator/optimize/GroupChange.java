package dev.stowage.estimator.optimize;

import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** A group's nodes today, and after the last step. */
public final class GroupChange {
    private final Optional<String> group;
    private final Vector<PricedNode> before;
    private final Vector<PricedNode> after;

    GroupChange(Optional<String> group, Vector<PricedNode> before, Vector<PricedNode> after) {
        this.group = group;
        this.before = before;
        this.after = after;
    }

    /** Empty for the nodes that are in no group. */
    public Optional<String> group() {
        return group;
    }

    public Vector<PricedNode> before() {
        return before;
    }

    public Vector<PricedNode> after() {
        return after;
    }

    /** Empty unless every node's price is known. */
    public Optional<BigDecimal> costBefore() {
        return costOf(before);
    }

    public Optional<BigDecimal> costAfter() {
        return costOf(after);
    }

    private static Optional<BigDecimal> costOf(Vector<PricedNode> nodes) {
        return nodes.forAll(node -> node.pricePerHour().isPresent())
                ? Optional.of(PricedNode.costOf(nodes))
                : Optional.empty();
    }
}
