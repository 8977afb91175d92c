package dev.stowage.estimator.internal.mix;

import java.util.Arrays;

/** Fills one node greedily with the pods that are worth the most for the share that they take of what is still free. */
final class NodeFiller {
    /** A node is filled from at most so many items, taken evenly from all, so that thousands of distinct pods stay cheap. */
    private static final int MOST_CANDIDATES = 256;

    /** Pods of one item are added together until they take this share of what is free. */
    private static final double SHARE_AT_ONCE = 0.25;

    private final MixProblem problem;
    private final int width;
    private final int[] available;
    private final int[] candidates = new int[MOST_CANDIDATES];
    private final int[] allowed = new int[MOST_CANDIDATES];
    private final double[] scarcity;
    private int[] held = new int[16];
    private long work;

    NodeFiller(MixProblem problem) {
        this.problem = problem;
        width = problem.width();
        available = new int[problem.items()];
        scarcity = new double[width];
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    /** From so many pods of each item. */
    NodeLoad fill(int kind, int[] counts, double[] values) {
        long[] free = problem.kind(kind).capacity().clone();
        int pods = 0;
        for (int live = gather(kind, counts); live > 0; ) {
            for (int k = 0; k < width; k++) {
                scarcity[k] = 1.0 / (double) Math.max(1, free[k]);
            }
            work += (long) (live + 4) * (width + 1);
            int best = -1;
            double bestValue = -1;
            double bestShare = 1;
            int kept = 0;
            for (int i = 0; i < live; i++) {
                int item = candidates[i];
                double share = allowed[i] > 0 ? shareOf(problem.demandOf(item), free) : -1;
                if (share >= 0) {
                    if (values[item] * bestShare > bestValue * share) {
                        bestValue = values[item];
                        bestShare = share;
                        best = kept;
                    }
                    candidates[kept] = item;
                    allowed[kept++] = allowed[i];
                }
            }
            live = kept;
            // While pods are small beside the free room, the best one stays the best for a while.
            int copies = best < 0 ? 0 : (int) Math.max(1, Math.min(allowed[best], SHARE_AT_ONCE / bestShare));
            held = pods + copies <= held.length ? held : Arrays.copyOf(held, 2 * (pods + copies));
            for (; copies > 0; copies--) {
                for (int k = 0; k < width; k++) {
                    free[k] -= problem.demandOf(candidates[best])[k];
                }
                allowed[best]--;
                held[pods++] = candidates[best];
            }
        }
        return new NodeLoad(kind, Arrays.copyOf(held, pods));
    }

    private int gather(int kind, int[] counts) {
        int[] perNode = problem.kind(kind).perNode();
        int all = 0;
        for (int item = 0; item < counts.length; item++) {
            if (counts[item] > 0 && perNode[item] > 0) {
                available[all++] = item;
            }
        }
        work += 50 + counts.length;
        int live = Math.min(all, MOST_CANDIDATES);
        for (int i = 0; i < live; i++) {
            candidates[i] = available[all == live ? i : (int) ((long) i * all / live)];
            allowed[i] = Math.min(counts[candidates[i]], perNode[candidates[i]]);
        }
        return live;
    }

    /** Negative if the demand does not fit, and never 0. */
    private double shareOf(long[] demand, long[] free) {
        double share = 1e-9;
        for (int k = 0; k < width; k++) {
            if (demand[k] > free[k]) {
                return -1;
            }
            share += (double) demand[k] * scarcity[k];
        }
        return share;
    }
}
