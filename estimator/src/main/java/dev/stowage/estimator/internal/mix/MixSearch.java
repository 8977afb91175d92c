package dev.stowage.estimator.internal.mix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Seeks cheaper nodes for the same pods. It packs them all greedily several times, raising the value of the pods that
 * ended on wasteful nodes so that they are served earlier; then it repairs, packing a few nodes at a time again. The
 * work is counted in operations, and the choices are seeded, so the result is the same on every machine.
 */
public final class MixSearch {
    private static final long MOST_WORK = 100_000_000;
    private static final long WORK_PER_POD = 40_000;
    private static final int PASSES = 40;
    private static final int PASSES_IN_REPAIR = 3;
    private static final int MOST_NODES_IN_REPAIR = 6;

    private final MixProblem problem;
    private final GreedyMix greedy;
    private final SplittableRandom random = new SplittableRandom(1);
    private final double[] values;
    private final long budget;
    private long otherWork;
    private List<NodeLoad> best;

    private MixSearch(MixProblem problem, List<NodeLoad> start) {
        this.problem = problem;
        greedy = new GreedyMix(problem);
        best = start;
        values = IntStream.range(0, problem.items())
                .mapToDouble(this::leastCostOf)
                .toArray();
        budget = Math.min(
                MOST_WORK,
                WORK_PER_POD
                        * start.stream().mapToInt(node -> node.items().length).sum());
    }

    /** Nodes for the same pods, within the quotas, that cost no more. */
    public static List<NodeLoad> improve(MixProblem problem, List<NodeLoad> start) {
        return new MixSearch(problem, start).improve();
    }

    /** What a pod costs on the kind that suits it best, by the dimension of which it takes the most. */
    private double leastCostOf(int item) {
        double least = Double.POSITIVE_INFINITY;
        for (int number : problem.useful()) {
            MixProblem.Kind kind = problem.kind(number);
            double share = 1.0 / (kind.perNode()[item] + 1.0);
            for (int k = 0; k < problem.width(); k++) {
                share = Math.max(share, (double) problem.demandOf(item)[k] / (double) Math.max(1, kind.capacity()[k]));
            }
            least = kind.perNode()[item] == 0 ? least : Math.min(least, share * (double) kind.cost());
        }
        return Double.isFinite(least) ? least : 1;
    }

    private List<NodeLoad> improve() {
        int[] counts = problem.countsOf(best);
        Optional<List<NodeLoad>> optimum = exactly(counts, List.of());
        if (optimum.isPresent()) {
            return optimum.get();
        }
        greedily(counts, problem.roomBeside(List.of()), values, PASSES, budget / 2)
                .filter(found -> problem.costOf(found) < problem.costOf(best))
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
        List<NodeLoad> kept = new ArrayList<>(best);
        List<NodeLoad> opened = new ArrayList<>();
        for (int wanted = 1 + random.nextInt(MOST_NODES_IN_REPAIR); opened.size() < wanted && !kept.isEmpty(); ) {
            opened.add(kept.remove(wasteful(kept, opened.isEmpty() ? 8 : 2)));
        }
        otherWork += 10L * (best.size() + problem.items());
        int[] counts = problem.countsOf(opened);
        double[] shaken = Arrays.stream(values)
                .map(value -> value * random.nextDouble(0.9, 1.1))
                .toArray();
        Optional<List<NodeLoad>> found = exactly(counts, kept)
                .or(() -> greedily(counts, problem.roomBeside(kept), shaken, PASSES_IN_REPAIR, budget))
                .filter(nodes -> problem.costOf(nodes) <= problem.costOf(opened));
        // An equal cost is taken too: it gathers the idle room on one node, which a later repair may then shrink.
        found.ifPresent(nodes -> {
            kept.addAll(nodes);
            best = kept;
        });
        return found.isPresent() && problem.costOf(found.get()) < problem.costOf(opened);
    }

    /** The position of the most wasteful among so many nodes drawn at random. */
    private int wasteful(List<NodeLoad> nodes, int draws) {
        return random.ints(draws, 0, nodes.size())
                .boxed()
                .min(Comparator.comparingDouble(i -> nodes.get(i).worth(values)
                        / (double) problem.kind(nodes.get(i).kind()).cost()))
                .orElseThrow();
    }

    private Optional<List<NodeLoad>> exactly(int[] counts, List<NodeLoad> beside) {
        ExactMix exact = new ExactMix(problem, counts);
        if (!exact.isSmall()) {
            return Optional.empty();
        }
        otherWork += 100L * IntStream.of(counts).map(count -> count + 1).reduce(1, (a, b) -> a * b);
        return exact.solve()
                .filter(nodes -> LongStream.of(problem.roomBeside(
                                Stream.concat(beside.stream(), nodes.stream()).toList()))
                        .allMatch(left -> left >= 0));
    }

    /** The cheapest of several passes that keeps to the quotas. It corrects the values as it goes. */
    private Optional<List<NodeLoad>> greedily(int[] counts, long[] room, double[] worth, int passes, long untilWork) {
        List<List<NodeLoad>> found = new ArrayList<>();
        double surcharge = 0;
        for (int pass = 0; pass < passes && (pass == 0 || work() < untilWork); pass++) {
            Optional<List<NodeLoad>> nodes = greedy.solve(counts, room, worth, surcharge);
            if (nodes.isPresent()) {
                found.add(nodes.get());
                correct(worth, nodes.get(), counts);
            } else {
                surcharge = Math.max(2 * surcharge, 0.05 * (double) problem.costOf(best));
            }
        }
        return found.stream().min(Comparator.comparingLong(problem::costOf));
    }

    /** Moves each item's value towards its pods' part of what their nodes cost. */
    private void correct(double[] worth, List<NodeLoad> nodes, int[] counts) {
        double[] paid = new double[worth.length];
        for (NodeLoad node : nodes) {
            double markup = (double) problem.kind(node.kind()).cost() / node.worth(worth);
            for (int item : node.items()) {
                paid[item] += worth[item] * markup / counts[item];
            }
        }
        Arrays.setAll(worth, item -> counts[item] == 0 ? worth[item] : 0.7 * worth[item] + 0.3 * paid[item]);
    }
}
