package dev.stowage.estimator.internal.mix;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Loads one node at a time with pods that are worth much, at one set of values. It adds them greedily, and then swaps
 * them for better ones, which uses up the dimension that the greedy choice has left over.
 */
final class NodeFiller {
    /** A node is filled from at most so many items, taken evenly from all, so that thousands of distinct pods stay cheap. */
    private static final int MOST_CANDIDATES = 256;
    /** Pods of one item are added together until they take this share of what is free. */
    private static final double SHARE_AT_ONCE = 0.25;

    private static final int MOST_PASSES_OF_SWAPS = 3;

    private final MixProblem problem;
    private final int width;
    private final int[] counts;
    private final double[] values;
    private final int[] mostValuableFirst;
    private long work;

    /** The counts are the pods of each item that a node may take. They are not copied, and may fall between two nodes. */
    NodeFiller(MixProblem problem, int[] counts, double[] values) {
        this.problem = problem;
        this.counts = counts;
        this.values = values;
        width = problem.width();
        mostValuableFirst = IntStream.range(0, counts.length)
                .filter(item -> counts[item] > 0)
                .boxed()
                .sorted(Comparator.comparingDouble(item -> -values[item]))
                .mapToInt(Integer::intValue)
                .toArray();
        work = counts.length + 40L * mostValuableFirst.length;
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    NodeLoad fill(int kind) {
        Draft node = new Draft(kind);
        node.addGreedily();
        return node.swapped();
    }

    /** A load of the same kind that is worth as much or more. */
    NodeLoad improve(NodeLoad load) {
        Draft node = new Draft(load.kind());
        for (int item : load.items()) {
            node.add(item);
        }
        return node.swapped();
    }

    /** A node while it is being loaded. */
    private final class Draft {
        private final int kind;
        private final long[] free;
        /** For each item, how many more pods the node may take, size apart. */
        private final int[] allowed = new int[counts.length];
        /** The most valuable first. */
        private final int[] candidates;

        private int[] held = new int[16];
        private int pods;

        Draft(int kind) {
            this.kind = kind;
            free = problem.kind(kind).capacity().clone();
            int[] perNode = problem.kind(kind).perNode();
            int[] available = new int[mostValuableFirst.length];
            int all = 0;
            for (int item : mostValuableFirst) {
                allowed[item] = Math.min(counts[item], perNode[item]);
                if (allowed[item] > 0) {
                    available[all++] = item;
                }
            }
            candidates = new int[Math.min(all, MOST_CANDIDATES)];
            for (int i = 0; i < candidates.length; i++) {
                candidates[i] = available[all == candidates.length ? i : (int) ((long) i * all / candidates.length)];
            }
            work += 50 + 2L * counts.length;
        }

        /** Each time the pods that are worth the most for the share that they take of what is still free. */
        void addGreedily() {
            int[] fitting = candidates.clone();
            double[] scarcity = new double[width];
            for (int live = fitting.length; live > 0; ) {
                for (int k = 0; k < width; k++) {
                    scarcity[k] = 1.0 / (double) Math.max(1, free[k]);
                }
                work += (long) (live + 4) * (width + 1);
                int best = -1;
                double bestShare = 1;
                int kept = 0;
                for (int i = 0; i < live; i++) {
                    int item = fitting[i];
                    double share = allowed[item] > 0 ? shareOf(problem.demandOf(item), scarcity) : -1;
                    if (share >= 0) {
                        fitting[kept++] = item;
                        if (best < 0 || values[item] * bestShare > values[best] * share) {
                            best = item;
                            bestShare = share;
                        }
                    }
                }
                live = kept;
                // While pods are small beside the free room, the best one stays the best for a while.
                int copies = best < 0 ? 0 : (int) Math.max(1, Math.min(allowed[best], SHARE_AT_ONCE / bestShare));
                for (; copies > 0; copies--) {
                    add(best);
                }
            }
        }

        /** Negative if the demand does not fit, and never 0. */
        private double shareOf(long[] demand, double[] scarcity) {
            double share = 1e-9;
            for (int k = 0; k < width; k++) {
                if (demand[k] > free[k]) {
                    return -1;
                }
                share += (double) demand[k] * scarcity[k];
            }
            return share;
        }

        /** The load once no single swap makes it worth more, or the passes are over. */
        NodeLoad swapped() {
            boolean changed = true;
            for (int pass = 0; changed && pass < MOST_PASSES_OF_SWAPS; pass++) {
                changed = swapEach();
                for (int item : candidates) {
                    while (allowed[item] > 0 && MixProblem.fits(problem.demandOf(item), free)) {
                        add(item);
                    }
                }
                work += 2L * candidates.length;
            }
            return new NodeLoad(kind, Arrays.copyOf(held, pods));
        }

        private boolean swapEach() {
            boolean changed = false;
            // Pods of one item mostly stand together, and what fails for one fails for the next.
            int failed = -1;
            for (int position = 0; position < pods; position++) {
                int item = held[position];
                int better = item == failed ? -1 : bestInPlaceOf(item);
                failed = better < 0 ? item : -1;
                if (better >= 0) {
                    count(item, -1);
                    count(better, 1);
                    held[position] = better;
                    changed = true;
                }
            }
            return changed;
        }

        /** The most valuable item that is worth more than this one and fits in its place, or -1. */
        private int bestInPlaceOf(int item) {
            long[] freed = problem.demandOf(item);
            for (int i = 0; i < candidates.length && values[candidates[i]] > values[item]; i++) {
                work += 2;
                long[] demand = problem.demandOf(candidates[i]);
                boolean fits = allowed[candidates[i]] > 0;
                for (int k = 0; fits && k < width; k++) {
                    fits = demand[k] - freed[k] <= free[k];
                }
                if (fits) {
                    return candidates[i];
                }
            }
            return -1;
        }

        void add(int item) {
            held = pods < held.length ? held : Arrays.copyOf(held, 2 * pods);
            held[pods++] = item;
            count(item, 1);
        }

        private void count(int item, int change) {
            allowed[item] -= change;
            long[] demand = problem.demandOf(item);
            for (int k = 0; k < width; k++) {
                free[k] -= change * demand[k];
            }
            work += width;
        }
    }
}
