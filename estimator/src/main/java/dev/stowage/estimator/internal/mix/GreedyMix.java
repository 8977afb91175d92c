package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Buys one node after another: each time the one whose pods are worth the most for its cost. The pods that are left
 * are priced again as it goes, so that what has become scarce is served next.
 */
final class GreedyMix {
    /** The share of the pods that are left which is bought at one set of prices. */
    private static final double REPRICED_AFTER = 0.1;

    /** Size and urgency make pods worth a little more than their prices say. */
    private static final double OPTIMISM = 1.1;

    /** What a node would hold. Until it has been filled, {@code worthForCost} is only an optimistic guess. */
    private record Bid(int kind, @Nullable NodeLoad node, double worthForCost) {}

    private static final Comparator<Bid> BEST_FIRST = (a, b) -> a.worthForCost != b.worthForCost
            ? Double.compare(b.worthForCost, a.worthForCost)
            : Integer.compare(a.kind, b.kind);

    private final MixProblem problem;

    private long work;

    GreedyMix(MixProblem problem) {
        this.problem = problem;
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    /**
     * Empty if the quotas run out first.
     *
     * @param urgency for each item, a factor on its worth
     */
    Optional<List<NodeLoad>> solve(int[] counts, long[] quotas, double[] urgency) {
        int[] left = counts.clone();
        long[] room = quotas.clone();
        List<NodeLoad> nodes = new ArrayList<>();
        for (int pods = IntStream.of(counts).sum(); pods > 0; ) {
            int bought = buy((int) Math.ceil(pods * REPRICED_AFTER), left, room, urgency, nodes);
            if (bought == 0) {
                return Optional.empty();
            }
            pods -= bought;
        }
        return Optional.of(nodes);
    }

    /** Buys nodes for at least so many pods if it can, all at the same prices, and returns how many pods they hold. */
    private int buy(int wanted, int[] left, long[] room, double[] urgency, List<NodeLoad> nodes) {
        ShadowPrices prices = new ShadowPrices(problem, left, room);
        double[] worth = new double[left.length];

        Arrays.setAll(worth, item -> urgency[item] * prices.worthOf(item));
        NodeFiller filler = new NodeFiller(problem, left, worth);
        // Bids only fall as pods go, so one that is out of date is made again only when it comes to the top.
        PriorityQueue<Bid> bids = new PriorityQueue<>(BEST_FIRST);

        for (int kind : problem.useful()) {
            bids.add(new Bid(kind, null, OPTIMISM * prices.mostWorth(kind) / prices.costOf(kind)));
        }
        int pods = 0;
        while (pods < wanted && !bids.isEmpty()) {
            Bid best = bids.element();
            NodeLoad node = best.node();
            if (!Charge.fit(problem.kind(best.kind()).charges(), room)) {
                bids.remove();
            } else if (node != null && take(node, left)) {
                nodes.add(node);
                Charge.deduct(problem.kind(node.kind()).charges(), 1, room);
                pods += node.items().length;
            } else {
                NodeLoad filled = filler.fill(bids.remove().kind());
                if (filled.items().length > 0) {
                    bids.add(new Bid(filled.kind(), filled, filled.worth(worth) / prices.costOf(filled.kind())));
                }
            }
        }
        work += prices.work() + filler.work() + 30L * problem.useful().length;
        return pods;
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
}
