package dev.stowage.estimator.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;

/**
 * Adds some nodes and waits for them, cordons others, drains those that it removes one after another, and removes them.
 * Afterwards every pod that ran has a node. Get them from {@link Optimization#steps}.
 */
public interface OptimizationStep {
    Vector<PricedNode> added();

    /** The pods of the removed nodes, each with its new node, in an order in which each passes the filters. */
    Vector<Assignment> moves();

    /** In the order in which to drain them. */
    Vector<PricedNode> removed();

    /** The nodes that it removes and, if a NodePool's budget spreads one replacement over several steps, those that follow. */
    Vector<String> cordoned();

    /** The pods that their disruption budgets let go at once, round after round. A round has one node's pods. */
    Vector<Vector<PodInfo>> rounds();

    /** What to know before taking the step, such as that a group is above its size limit meanwhile. */
    Vector<String> notes();

    /** Above zero, unless it adds nodes for the steps that follow as well; see {@link #cordoned}. */
    default BigDecimal savingPerHour() {
        return PricedNode.costOf(removed()).subtract(PricedNode.costOf(added()));
    }
}
