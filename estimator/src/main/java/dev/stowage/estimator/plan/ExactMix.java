package dev.stowage.estimator.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cheapest nodes for a few pods, by dynamic programming over how many of each item are left. It knows no limits. */
final class ExactMix {
    private static final long MOST_STEPS = 300_000;
    private static final long MOST_STATES = 2_000;

    private final Model model;
    private final int[] items;
    private final int[] counts;
    /** A state is a number in which each item has a digit; these are the digits' weights. */
    private final int[] weights;

    ExactMix(Model model, int[] countsByItem) {
        this.model = model;
        items = IntStream.range(0, countsByItem.length)
                .filter(item -> countsByItem[item] > 0)
                .toArray();
        counts = IntStream.of(items).map(item -> countsByItem[item]).toArray();
        weights = new int[items.length + 1];
    }

    boolean isSmall() {
        return steps() <= MOST_STEPS && states() <= MOST_STATES;
    }

    /** About how many operations {@link #solve} takes. */
    long work() {
        return (long) (4 * steps() + 50 * states() * model.offers().size());
    }

    private double steps() {
        return IntStream.of(counts)
                .mapToDouble(count -> (count + 1.0) * (count + 2.0) / 2)
                .reduce(1, (a, b) -> a * b);
    }

    private double states() {
        return IntStream.of(counts).mapToDouble(count -> count + 1.0).reduce(1, (a, b) -> a * b);
    }

    /** Empty if the offers cannot hold some item. */
    Optional<List<Load>> solve(List<Offer> offers) {
        weights[0] = 1;
        for (int i = 0; i < items.length; i++) {
            weights[i + 1] = weights[i] * (counts[i] + 1);
        }
        List<Offer> cheapestFirst = offers.stream()
                .sorted(Comparator.comparingLong(offer -> offer.cost))
                .toList();
        int states = weights[items.length];
        @Nullable Load[] oneNode = new Load[states];
        long[] cost = new long[states];
        int[] firstNode = new int[states];
        for (int state = 1; state < states; state++) {
            int[] held = itemsOf(state);
            oneNode[state] = cheapestFirst.stream()
                    .filter(offer -> model.holds(offer, held))
                    .findFirst()
                    .map(offer -> new Load(offer, held))
                    .orElse(null);
            cost[state] = Long.MAX_VALUE;
            // Fuller nodes come first, so that they win a tie.
            for (int part = state; part > 0; part = nextPart(part, state)) {
                Load node = oneNode[part];
                if (node != null && cost[state - part] + node.offer().cost < cost[state]) {
                    cost[state] = cost[state - part] + node.offer().cost;
                    firstNode[state] = part;
                }
            }
            if (firstNode[state] == 0) {
                return Optional.empty();
            }
        }
        List<Load> loads = new ArrayList<>();
        for (int state = states - 1; state > 0; state -= firstNode[state]) {
            loads.add(requireNonNull(oneNode[firstNode[state]]));
        }
        return Optional.of(loads);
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
        return IntStream.range(0, items.length)
                .flatMap(i ->
                        IntStream.range(0, state / weights[i] % (counts[i] + 1)).map(unused -> items[i]))
                .toArray();
    }
}
