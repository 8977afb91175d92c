package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Buys one node after another: each time the one whose pods are worth the most for its cost. */
final class GreedyMix {
    /** A node is filled from at most so many items, taken evenly from all, so that thousands of distinct pods stay cheap. */
    private static final int MOST_CANDIDATES = 256;

    private record Bid(NodeLoad node, double worthForCost) {}

    private static final Comparator<Bid> BEST_FIRST = Comparator.comparingDouble(Bid::worthForCost)
            .reversed()
            .thenComparingInt(bid -> bid.node().kind());

    private final MixProblem problem;
    private long work;

    GreedyMix(MixProblem problem) {
        this.problem = problem;
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    /** Empty if the quotas run out first. {@code surcharge} is added to a node's cost for each whole share of them. */
    Optional<List<NodeLoad>> solve(int[] counts, long[] quotas, double[] values, double surcharge) {
        int[] left = counts.clone();
        long[] room = quotas.clone();
        int[] items = IntStream.range(0, counts.length)
                .filter(item -> counts[item] > 0)
                .toArray();
        int pods = IntStream.of(counts).sum();
        // Bids only fall as pods go, so one that is out of date is made again only when it comes to the top.
        PriorityQueue<Bid> bids = new PriorityQueue<>(BEST_FIRST);
        IntConsumer invite = kind -> {
            NodeLoad node = fill(kind, items, left, values);
            if (node.items().length > 0) {
                double cost = (double) problem.kind(kind).cost() + surcharge * problem.shareOfQuotas(kind);
                bids.add(new Bid(node, node.worth(values) / cost));
            }
        };
        IntStream.of(problem.useful()).forEach(invite);
        List<NodeLoad> nodes = new ArrayList<>();
        while (pods > 0 && !bids.isEmpty()) {
            NodeLoad best = bids.element().node();
            List<Charge> charges = problem.kind(best.kind()).charges();
            if (!Charge.fit(charges, room)) {
                bids.remove();
            } else if (take(best, left)) {
                nodes.add(best);
                Charge.deduct(charges, 1, room);
                pods -= best.items().length;
            } else {
                invite.accept(bids.remove().node().kind());
            }
        }
        return pods == 0 ? Optional.of(nodes) : Optional.empty();
    }

    /** Takes all of the node's pods, or none. */
    private static boolean take(NodeLoad node, int[] left) {
        boolean enough = true;
        for (int item : node.items()) {
            enough &= --left[item] >= 0;
        }
        for (int i = 0; !enough && i < node.items().length; i++) {
            left[node.items()[i]]++;
        }
        return enough;
    }

    /** Adds the pod that is worth the most for the share that it takes of what is still free, until none fits. */
    NodeLoad fill(int kind, int[] items, int[] left, double[] values) {
        int[] perNode = problem.kind(kind).perNode();
        int[] all = IntStream.of(items)
                .filter(item -> left[item] > 0 && perNode[item] > 0)
                .toArray();
        int live = Math.min(all.length, MOST_CANDIDATES);
        int[] candidates = new int[live];
        int[] allowed = new int[live];
        long[][] demands = new long[live][];
        for (int i = 0; i < live; i++) {
            candidates[i] = all[(int) ((long) i * all.length / live)];
            allowed[i] = Math.min(left[candidates[i]], perNode[candidates[i]]);
            demands[i] = problem.demandOf(candidates[i]);
        }
        long[] free = problem.kind(kind).capacity().clone();
        double[] scarcity = new double[free.length];
        IntStream.Builder held = IntStream.builder();
        work += 50 + items.length;
        while (live > 0) {
            for (int k = 0; k < free.length; k++) {
                scarcity[k] = 1.0 / (double) Math.max(1, free[k]);
            }
            work += (long) (live + 4) * free.length;
            int best = 0;
            double bestDensity = -1;
            int kept = 0;
            for (int i = 0; i < live; i++) {
                double share = allowed[i] > 0 ? shareOf(demands[i], free, scarcity) : Double.POSITIVE_INFINITY;
                if (share < Double.POSITIVE_INFINITY) {
                    if (values[candidates[i]] > bestDensity * share) {
                        bestDensity = values[candidates[i]] / share;
                        best = kept;
                    }
                    candidates[kept] = candidates[i];
                    demands[kept] = demands[i];
                    allowed[kept++] = allowed[i];
                }
            }
            live = kept;
            if (live > 0) {
                for (int k = 0; k < free.length; k++) {
                    free[k] -= demands[best][k];
                }
                allowed[best]--;
                held.add(candidates[best]);
            }
        }
        return new NodeLoad(kind, held.build().toArray());
    }

    /** Infinite if the demand does not fit, and never 0. */
    private static double shareOf(long[] demand, long[] free, double[] scarcity) {
        double share = 1e-9;
        for (int k = 0; k < free.length; k++) {
            if (demand[k] > free[k]) {
                return Double.POSITIVE_INFINITY;
            }
            share += (double) demand[k] * scarcity[k];
        }
        return share;
    }
}
