package dev.stowage.estimator.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;

/**
 * Adds some nodes and waits for them, cordons others, drains those that it removes one after another, and removes them.
 * Afterwards every pod that ran has a node.
 */
public final class OptimizationStep {
    private final Vector<PricedNode> added;
    private final Vector<Assignment> moves;
    private final Vector<PricedNode> removed;
    private final Vector<String> cordoned;
    private final Vector<Vector<PodInfo>> rounds;
    private final Vector<String> notes;

    OptimizationStep(
            Vector<PricedNode> added,
            Vector<Assignment> moves,
            Vector<PricedNode> removed,
            Vector<String> cordoned,
            Vector<Vector<PodInfo>> rounds,
            Vector<String> notes) {
        this.added = added;
        this.moves = moves;
        this.removed = removed;
        this.cordoned = cordoned;
        this.rounds = rounds;
        this.notes = notes;
    }

    public Vector<PricedNode> added() {
        return added;
    }

    /** The pods of the removed nodes, each with its new node, in an order in which each passes the filters. */
    public Vector<Assignment> moves() {
        return moves;
    }

    /** In the order in which to drain them. */
    public Vector<PricedNode> removed() {
        return removed;
    }

    /** The nodes that it removes and, if a NodePool's budget spreads one replacement over several steps, those that follow. */
    public Vector<String> cordoned() {
        return cordoned;
    }

    /** The pods that their disruption budgets let go at once, round after round. A round has one node's pods. */
    public Vector<Vector<PodInfo>> rounds() {
        return rounds;
    }

    /** What to know before taking the step, such as that a group is above its size limit meanwhile. */
    public Vector<String> notes() {
        return notes;
    }

    /** Above zero, except where a replacement takes several steps, of which the first adds all the nodes. */
    public BigDecimal savingPerHour() {
        return PricedNode.costOf(removed).subtract(PricedNode.costOf(added));
    }
}
