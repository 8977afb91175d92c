package dev.stowage.estimator.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Buys one node after another: each time the one whose pods are worth the most for its cost. */
final class GreedyMix {
    /** A node is filled from at most so many items, taken evenly from all, so that thousands of distinct pods stay cheap. */
    private static final int MOST_CANDIDATES = 256;

    private final Model model;
    private long work;

    private record Bid(Load load, double worthForCost) {}

    GreedyMix(Model model) {
        this.model = model;
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    /** Empty if the groups' headroom runs out first. {@code surcharge} is added to a node's cost for each whole share of the cluster's limits. */
    Optional<List<Load>> solve(int[] counts, int[] headroom, double[] values, double surcharge) {
        int[] left = counts.clone();
        int[] room = headroom.clone();
        int[] items = IntStream.range(0, counts.length)
                .filter(item -> counts[item] > 0)
                .toArray();
        int pods = IntStream.of(counts).sum();
        // Bids only fall as pods go, so one that is out of date is made again only when it comes to the top.
        PriorityQueue<Bid> bids = new PriorityQueue<>(Comparator.comparingDouble(Bid::worthForCost)
                .reversed()
                .thenComparingInt(bid -> bid.load().offer().number));
        Consumer<Offer> invite = offer -> {
            Load load = fill(offer, items, left, values);
            if (load.items().length > 0) {
                bids.add(new Bid(
                        load, load.worth(values) / ((double) offer.cost + surcharge * model.shareOfLimits(offer))));
            }
        };
        model.offers().forEach(invite);
        List<Load> loads = new ArrayList<>();
        while (pods > 0 && !bids.isEmpty()) {
            Load best = bids.element().load();
            if (room[best.offer().group] <= 0) {
                bids.remove();
            } else if (take(best, left)) {
                loads.add(best);
                room[best.offer().group]--;
                pods -= best.items().length;
            } else {
                invite.accept(bids.remove().load().offer());
            }
        }
        return pods == 0 ? Optional.of(loads) : Optional.empty();
    }

    /** Takes all of the load's pods, or none. */
    private static boolean take(Load load, int[] left) {
        boolean enough = true;
        for (int item : load.items()) {
            enough &= --left[item] >= 0;
        }
        for (int i = 0; !enough && i < load.items().length; i++) {
            left[load.items()[i]]++;
        }
        return enough;
    }

    /** Adds the pod that is worth the most for the share that it takes of what is still free, until none fits. */
    private Load fill(Offer offer, int[] items, int[] left, double[] values) {
        int[] all = IntStream.of(items)
                .filter(item -> left[item] > 0 && model.perNode(offer, item) > 0)
                .toArray();
        int live = Math.min(all.length, MOST_CANDIDATES);
        int[] candidates = new int[live];
        int[] allowed = new int[live];
        long[][] demands = new long[live][];
        for (int i = 0; i < live; i++) {
            candidates[i] = all[(int) ((long) i * all.length / live)];
            allowed[i] = Math.min(left[candidates[i]], model.perNode(offer, candidates[i]));
            demands[i] = model.demandOf(offer, candidates[i]);
        }
        long[] free = offer.capacity().clone();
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
        return new Load(offer, held.build().toArray());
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
