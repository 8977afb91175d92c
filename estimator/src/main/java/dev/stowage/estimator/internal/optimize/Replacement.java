package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import io.vavr.collection.Vector;
import java.math.BigDecimal;

/**
 * Some nodes to remove, the nodes to buy in their place, and a packing of their pods. It is valid until the cluster changes.
 *
 * @param packing empty if the nodes were chosen for the scheduler, which will place the pods
 * @param moves how many of the pods run today
 */
record Replacement(
        Vector<String> leaving, Vector<Purchase> bought, Vector<Assignment> packing, BigDecimal saving, int moves) {
    /** A node to buy. Its offering has a price. */
    record Purchase(String name, Offering offering) {
        NodeGroup group() {
            return offering.group();
        }

        BigDecimal price() {
            return offering.pricePerHour().orElseThrow();
        }
    }

    /** What it saves for each move. Removing an empty node counts as half a move, and so comes first. */
    double savingPerMove() {
        return perMove(saving.doubleValue(), moves);
    }

    static double perMove(double saving, int moves) {
        return saving / Math.max(0.5, moves);
    }
}
