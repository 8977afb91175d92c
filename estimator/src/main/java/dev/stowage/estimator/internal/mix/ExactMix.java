package dev.stowage.estimator.internal.mix;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cheapest nodes for a few pods, by dynamic programming over how many of each item are left. It knows no quotas. */
final class ExactMix {
    private static final long MOST_STEPS = 300_000;
    private static final long MOST_STATES = 2_000;

    private final MixProblem problem;
    private final int[] items;
    private final int[] counts;

    /** A state is a number in which each item has a digit; these are the digits' weights. */
    private final int[] weights;

    ExactMix(MixProblem problem, int[] countsByItem) {
        this.problem = problem;
        items = IntStream.range(0, countsByItem.length)
                .filter(item -> countsByItem[item] > 0)
                .toArray();
        counts = IntStream.of(items).map(item -> countsByItem[item]).toArray();
        weights = new int[items.length + 1];
    }

    boolean isSmall() {
        double steps = 1;
        double states = 1;
        for (int count : counts) {
            steps *= (count + 1.0) * (count + 2.0) / 2;
            states *= count + 1.0;
        }
        return steps <= MOST_STEPS && states <= MOST_STATES;
    }

    /** Empty if no kind holds some item. */
    Optional<List<NodeLoad>> solve() {
        weights[0] = 1;
        for (int i = 0; i < items.length; i++) {
            weights[i + 1] = weights[i] * (counts[i] + 1);
        }
        long[] room = problem.roomBeside(List.of());
        int states = weights[items.length];
        @Nullable NodeLoad[] oneNode = new NodeLoad[states];
        long[] cost = new long[states];
        int[] firstNode = new int[states];
        for (int state = 1; state < states; state++) {
            oneNode[state] = problem.cheapestFor(itemsOf(state), room).orElse(null);
            cost[state] = Long.MAX_VALUE;
            // Fuller nodes come first, so that they win a tie.
            for (int part = state; part > 0; part = nextPart(part, state)) {
                NodeLoad node = oneNode[part];
                if (node != null
                        && cost[state - part] + problem.kind(node.kind()).cost() < cost[state]) {
                    cost[state] = cost[state - part] + problem.kind(node.kind()).cost();
                    firstNode[state] = part;
                }
            }
            if (firstNode[state] == 0) {
                return Optional.empty();
            }
        }
        List<NodeLoad> nodes = new ArrayList<>();
        for (int state = states - 1; state > 0; state -= firstNode[state]) {
            nodes.add(requireNonNull(oneNode[firstNode[state]]));
        }
        return Optional.of(nodes);
    }

    /** The next lower number none of whose digits exceeds the whole's. */
    private int nextPart(int part, int whole) {
        int digit = 0;
        while (part % weights[digit + 1] == 0) {
            digit++;
        }
        return part - weights[digit] + whole % weights[digit];
    }

    private int[] itemsOf(int state) {
        IntStream.Builder held = IntStream.builder();
        for (int i = 0; i < items.length; i++) {
            for (int pod = state / weights[i] % (counts[i] + 1); pod > 0; pod--) {
                held.add(items[i]);
            }
        }
        return held.build().toArray();
    }
}
