package dev.stowage.estimator.internal.packing;

import java.util.List;
import java.util.function.IntUnaryOperator;

/** First-fit on the sums of {@link Dimensions} alone. It places no pod: it predicts which order is worth the filters' time. */
public final class DryRun {
    private DryRun() {}

    /** How many nodes of the kind first-fit opens for these classes, in this order. The kind must admit them all. */
    public static int nodes(List<Integer> order, IntUnaryOperator pods, NodeKind kind, Dimensions dimensions) {
        Bins bins = new Bins(dimensions.width());
        for (int podClass : order) {
            long[] demand = dimensions.demandOf(podClass);
            int left = pods.applyAsInt(podClass);
            for (int bin = 0; left > 0; bin++) {
                bin = bins.firstThatMayHold(bin, demand);
                if (bin == bins.size()) {
                    bins.add("", kind.capacity());
                }
                int taken = Math.max(1, bins.timesHeld(bin, demand, Math.min(left, kind.perNode(podClass))));
                bins.take(bin, demand, taken);
                left -= taken;
            }
        }
        return bins.size();
    }
}
