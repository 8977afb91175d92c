package dev.stowage.estimator.internal.mix;

import dev.stowage.snapshot.internal.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Seeks the cheapest nodes for some pods. A few pods are solved exactly. Others are packed greedily, several times; by
 * patterns too, where many nodes are alike; and the best packing is then improved by exchanges. The work is counted in
 * operations, and the choices are seeded, so the result is the same on every machine.
 */
public final class MixSearch {
    /** How long to search. */
    public enum Effort {
        QUICK(1),
        THOROUGH(20);

        private final int factor;

        Effort(int factor) {
            this.factor = factor;
        }
    }

    private static final int FEW_PODS = 100;
    private static final int SHORT_RUNS = 4;
    private static final int SMALL_LOAD = 5;
    private static final int PASSES = 20;

    /** How far a pass follows what the last one showed, from 0 to 1. */
    private static final double HASTE = 0.3;

    private final MixProblem problem;
    private final Effort effort;
    private final int[] counts;
    private final int pods;
    private final ShadowPrices prices;
    private final GreedyMix greedy;
    private final long budget;
    private final double target;
    private List<NodeLoad> best;

    private MixSearch(MixProblem problem, List<NodeLoad> start, Effort effort) {
        this.problem = problem;
        this.effort = effort;
        best = start;
        counts = problem.countsOf(start);
        pods = IntStream.of(counts).sum();
        prices = new ShadowPrices(problem, counts, problem.roomBeside(List.of()));
        greedy = new GreedyMix(problem);
        budget = budgetFor(problem, counts, effort);
        // With one kind, anything within a node of the bound is the best there is.
        double near = effort == Effort.QUICK ? 0.002 * prices.lowerBound() : 0;
        target = prices.lowerBound() * (1 - 1e-9)
                + Math.max(near, problem.useful().length == 1 ? 0.999 * problem.dearest() : 0);
    }

    /** In operations. A choice of kinds is worth a search even for a few pods. */
    private static long budgetFor(MixProblem problem, int[] counts, Effort effort) {
        double pods = IntStream.of(counts).sum();
        double choice = Math.min(1, problem.useful().length / 10.0);
        return (long) (effort.factor * Math.min(5e7, choice * Math.min(8e6, 4e5 * pods) + 7e3 * pods));
    }

    /** Nodes for the same pods, within the quotas, that cost no more. */
    public static List<NodeLoad> improve(MixProblem problem, List<NodeLoad> start, Effort effort) {
        ExactMix exact = new ExactMix(problem, problem.countsOf(start));
        return (exact.isSmall() ? exact.solve() : Optional.<List<NodeLoad>>empty())
                .filter(nodes -> LongStream.of(problem.roomBeside(nodes)).allMatch(left -> left >= 0))
                .orElseGet(() -> new MixSearch(problem, start, effort).search());
    }

    /** Nodes for so many pods of each item, all of which some kind holds. There must be no quotas. */
    public static List<NodeLoad> solve(MixProblem problem, int[] counts, Effort effort) {
        double[] urgency = new double[counts.length];
        Arrays.fill(urgency, 1);
        return improve(
                problem,
                new GreedyMix(problem).solve(counts, new long[0], urgency).orElseThrow(),
                effort);
    }

    /** No nodes that hold so many pods of each item cost less. The known nodes hold at least those. */
    public static double lowerBound(MixProblem problem, int[] counts, List<NodeLoad> known) {
        double pooled = new ShadowPrices(problem, counts, problem.roomBeside(List.of())).lowerBound();
        return pooled == 0 || itemsIn(counts) > Relaxation.MOST_ITEMS
                ? pooled
                : Math.max(
                        pooled,
                        PatternSearch.lowerBound(problem, counts, known, budgetFor(problem, counts, Effort.THOROUGH)));
    }

    private static long itemsIn(int[] counts) {
        return IntStream.of(counts).filter(count -> count > 0).count();
    }

    private List<NodeLoad> search() {
        if (!isGoodEnough()) {
            keepIfCheaper(greedily(List.of(), budget / 4));
        }
        if (!isGoodEnough() && arePatternsWorthIt()) {
            keepIfCheaper(greedily(PatternSearch.search(problem, best, 2 * budget), greedy.work() + budget / 10));
        }
        if (!isGoodEnough()) {
            exchange();
        }
        return best;
    }

    /** Among few nodes the exchanges soon settle, and where they do is chance: several short runs beat a long one. */
    private void exchange() {
        int runs = pods <= FEW_PODS && problem.useful().length > 1 ? SHORT_RUNS : 1;
        List<NodeLoad> start = best;
        List<List<NodeLoad>> found = Parallel.map(
                IntStream.rangeClosed(1, runs).boxed().toList(),
                seed -> new Exchange(problem, prices, start, seed).improve(budget / runs, target));
        for (int run = 0; run < runs && !isGoodEnough(); run++) {
            keepIfCheaper(Optional.of(found.get(run)));
        }
    }

    /** Rounding the relaxation costs up to a node for each item. Many nodes make up for that, and small loads are found quickly. */
    private boolean arePatternsWorthIt() {
        long items = itemsIn(counts);
        return items <= Relaxation.MOST_ITEMS
                && (effort == Effort.THOROUGH || best.size() >= 2 * items || pods <= SMALL_LOAD * best.size());
    }

    private boolean isGoodEnough() {
        return (double) problem.costOf(best) <= target;
    }

    private void keepIfCheaper(Optional<List<NodeLoad>> found) {
        found.filter(nodes -> problem.costOf(nodes) < problem.costOf(best)).ifPresent(nodes -> best = nodes);
    }

    /** These nodes and others for the rest of the pods: the cheapest of several passes. */
    private Optional<List<NodeLoad>> greedily(List<NodeLoad> bought, long untilWork) {
        int[] left = problem.countsOf(bought);
        Arrays.setAll(left, item -> counts[item] - left[item]);
        double[] urgency = new double[left.length];
        Arrays.fill(urgency, 1);
        List<List<NodeLoad>> found = new ArrayList<>();
        do {
            Optional<List<NodeLoad>> nodes = greedy.solve(left, problem.roomBeside(bought), urgency);
            if (nodes.isEmpty()) {
                break;
            }
            found.add(nodes.get());
            hasten(urgency, nodes.get(), left);
        } while (found.size() < PASSES && greedy.work() < untilWork);
        return found.stream()
                .min(Comparator.comparingLong(problem::costOf))
                .map(nodes -> Stream.concat(bought.stream(), nodes.stream()).toList());
    }

    /** Makes the pods that ended on wasteful nodes more urgent, so that the next pass serves them earlier. */
    private void hasten(double[] urgency, List<NodeLoad> nodes, int[] left) {
        double[] worth = new double[urgency.length];
        Arrays.setAll(worth, item -> prices.worthOf(item));
        double mean = (double) problem.costOf(nodes)
                / nodes.stream().mapToDouble(node -> node.worth(worth)).sum();
        double[] markup = new double[urgency.length];
        for (NodeLoad node : nodes) {
            double own = (double) problem.kind(node.kind()).cost() / node.worth(worth) / mean;
            for (int item : node.items()) {
                markup[item] += own / left[item];
            }
        }
        Arrays.setAll(
                urgency, item -> left[item] == 0 ? 1 : urgency[item] * Math.pow(Math.min(2, markup[item]), HASTE));
    }
}
