package dev.stowage.estimator.plan;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalInt;

/**
 * A finished {@link Draft}, which outlives its fork.
 *
 * @param nodes the offer of each new node, in the order in which they were added
 * @param placedByPriority how many pods of each priority have a node
 */
record Proposal(List<Offer> nodes, List<Step> steps, NavigableMap<Integer, Integer> placedByPriority) {
    /** More pods of the highest priority, then of the next, and so on; then the lower cost; then fewer nodes. */
    static final Comparator<Proposal> BEST_FIRST = ((Comparator<Proposal>) Proposal::byPods)
            .thenComparingLong(Proposal::cost)
            .thenComparingInt(proposal -> proposal.nodes.size());

    /** A class's next pod goes to the node of this name, which is the new node at this position if there is one. */
    record Step(int podClass, String node, OptionalInt position) {}

    long cost() {
        return nodes.stream().mapToLong(offer -> offer.cost).sum();
    }

    /** The better of the two; this one if neither is. */
    Proposal orBetter(Proposal other) {
        return BEST_FIRST.compare(other, this) < 0 ? other : this;
    }

    private static int byPods(Proposal a, Proposal b) {
        return a.placedByPriority.descendingMap().entrySet().stream()
                .mapToInt(level -> b.placedByPriority.getOrDefault(level.getKey(), 0) - level.getValue())
                .filter(difference -> difference != 0)
                .findFirst()
                .orElse(0);
    }
}
