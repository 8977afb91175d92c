package dev.stowage.estimator.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Seeks cheaper nodes for a model's pods. It packs them all greedily several times, raising the value of the pods that
 * ended on wasteful nodes so that they are served earlier; then it repairs, packing a few nodes at a time again. The
 * work is counted in operations, and the choices are seeded, so the result is the same on every machine.
 */
final class MixSearch {
    private static final long MOST_WORK = 100_000_000;
    private static final long WORK_PER_POD = 40_000;
    private static final int PASSES = 40;
    private static final int PASSES_IN_REPAIR = 3;
    private static final int MOST_NODES_IN_REPAIR = 6;

    private final Model model;
    private final GreedyMix greedy;
    private final SplittableRandom random = new SplittableRandom(1);
    private final double[] values;
    private final long budget;
    private final double limits;
    private long otherWork;
    private List<Load> best;

    MixSearch(Model model) {
        this.model = model;
        greedy = new GreedyMix(model);
        best = model.loads();
        values =
                IntStream.range(0, model.items()).mapToDouble(this::leastCostOf).toArray();
        budget = Math.min(
                MOST_WORK,
                WORK_PER_POD
                        * best.stream().mapToInt(load -> load.items().length).sum());
        limits = Math.max(1 - model.shareOfLimits(model.fixed()), model.shareOfLimits(best)) + 1e-9;
    }

    /** What a pod costs on the offer that suits it best, by the dimension of which it takes the most. */
    private double leastCostOf(int item) {
        return model.offers().stream()
                .filter(offer -> model.perNode(offer, item) > 0)
                .mapToDouble(offer -> (double) offer.cost
                        * IntStream.range(0, offer.capacity().length)
                                .mapToDouble(
                                        k -> (double) model.demandOf(offer, item)[k] / (double) offer.capacity()[k])
                                .reduce(1.0 / (model.perNode(offer, item) + 1.0), Math::max))
                .min()
                .orElse(1);
    }

    List<Load> improve() {
        int[] counts = countsOf(best);
        Optional<List<Load>> optimum = exactly(counts, model.headroomBeside(List.of()), limits);
        if (optimum.isPresent()) {
            return optimum.get();
        }
        greedily(counts, model.headroomBeside(List.of()), limits, values, PASSES, budget / 2)
                .filter(found -> Load.cost(found) < Load.cost(best))
                .ifPresent(found -> best = found);
        for (int failures = 0; failures < 20 * best.size() && work() < budget; ) {
            failures = repair() ? 0 : failures + 1;
        }
        return best;
    }

    private long work() {
        return greedy.work() + otherWork;
    }

    /** Packs the pods of a wasteful node and a few others again, and says whether that was cheaper. */
    private boolean repair() {
        List<Load> kept = new ArrayList<>(best);
        List<Load> opened = new ArrayList<>();
        for (int wanted = 1 + random.nextInt(MOST_NODES_IN_REPAIR); opened.size() < wanted && !kept.isEmpty(); ) {
            opened.add(kept.remove(wasteful(kept, opened.isEmpty() ? 8 : 2)));
        }
        otherWork += 10L * (best.size() + model.items());
        int[] counts = countsOf(opened);
        int[] headroom = model.headroomBeside(kept);
        double share = limits - model.shareOfLimits(kept);
        double[] shaken = Arrays.stream(values)
                .map(value -> value * random.nextDouble(0.9, 1.1))
                .toArray();
        Optional<List<Load>> found = exactly(counts, headroom, share)
                .or(() -> greedily(counts, headroom, share, shaken, PASSES_IN_REPAIR, budget))
                .filter(loads -> Load.cost(loads) <= Load.cost(opened));
        // An equal cost is taken too: it gathers the idle room on one node, which a later repair may then shrink.
        found.ifPresent(loads -> {
            kept.addAll(loads);
            best = kept;
        });
        return found.isPresent() && Load.cost(found.get()) < Load.cost(opened);
    }

    /** The position of the most wasteful among so many nodes drawn at random. */
    private int wasteful(List<Load> loads, int draws) {
        return random.ints(draws, 0, loads.size())
                .boxed()
                .min(Comparator.comparingDouble(
                        i -> loads.get(i).worth(values) / (double) loads.get(i).offer().cost))
                .orElseThrow();
    }

    private Optional<List<Load>> exactly(int[] counts, int[] headroom, double share) {
        ExactMix exact = new ExactMix(model, counts);
        if (!exact.isSmall()) {
            return Optional.empty();
        }
        otherWork += exact.work();
        return exact.solve(model.offers().stream()
                        .filter(offer -> headroom[offer.group] > 0 && model.shareOfLimits(offer) <= share)
                        .toList())
                .filter(loads -> model.shareOfLimits(loads) <= share && isWithin(headroom, loads));
    }

    private static boolean isWithin(int[] headroom, List<Load> loads) {
        int[] left = headroom.clone();
        return loads.stream().allMatch(load -> --left[load.offer().group] >= 0);
    }

    /** The cheapest of several passes that keeps to the limits. It corrects the values as it goes. */
    private Optional<List<Load>> greedily(
            int[] counts, int[] headroom, double share, double[] worth, int passes, long untilWork) {
        List<List<Load>> found = new ArrayList<>();
        double surcharge = 0;
        for (int pass = 0; pass < passes && (pass == 0 || work() < untilWork); pass++) {
            Optional<List<Load>> loads = greedy.solve(counts, headroom, worth, surcharge);
            if (loads.isEmpty()) {
                break;
            }
            double taken = model.shareOfLimits(loads.get());
            if (taken <= share) {
                found.add(loads.get());
            } else {
                surcharge = Math.max(2 * surcharge, 0.05 * (double) Load.cost(loads.get()) / taken);
            }
            correct(worth, loads.get(), counts);
        }
        return found.stream().min(Comparator.comparingLong(Load::cost));
    }

    /** Moves each item's value towards its pods' part of what their nodes cost. */
    private static void correct(double[] worth, List<Load> loads, int[] counts) {
        double[] paid = new double[worth.length];
        for (Load load : loads) {
            double markup = (double) load.offer().cost / load.worth(worth);
            for (int item : load.items()) {
                paid[item] += worth[item] * markup / counts[item];
            }
        }
        Arrays.setAll(worth, item -> counts[item] == 0 ? worth[item] : 0.7 * worth[item] + 0.3 * paid[item]);
    }

    private int[] countsOf(List<Load> loads) {
        int[] counts = new int[model.items()];
        loads.forEach(load -> IntStream.of(load.items()).forEach(item -> counts[item]++));
        return counts;
    }
}
