package dev.stowage.estimator.internal.mix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the most valuable ways to fill one node, given a price for each item, by branch and bound.
 *
 * <p>The dimensions are folded into one weight for ordering and pruning, with the multipliers of the linear relaxation.
 * Any multipliers give a valid bound; those give the tightest.
 */
final class Knapsack {
    private static final double TINY = 1e-9;

    /** An item that has a price. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Candidate(int item, long[] demand, int most, double value, double weight, double density) {}

    private final int kind;
    private final Candidate[] candidates;
    private final double allWeight;
    private final long[] room;
    private final int[] taken;
    private int[] best;
    private double bestValue;
    private long steps;
    private long work;

    Knapsack(MixProblem problem, int kind, double[] prices, int[] wanted) {
        this.kind = kind;
        room = problem.kind(kind).capacity().clone();
        int[] perNode = problem.kind(kind).perNode();
        int[] priced = IntStream.range(0, wanted.length)
                .filter(i -> prices[i] > TINY && wanted[i] > 0 && perNode[i] > 0)
                .toArray();
        double[] shares = new double[room.length];
        Arrays.fill(shares, -1);
        LinearProgram relaxation = new LinearProgram(shares, 0x1p30);
        for (int item : priced) {
            Arrays.setAll(shares, k -> -shareOf(problem.demandOf(item), k));
            relaxation.add(-prices[item], shares);
        }
        relaxation.solve();
        work = relaxation.work() + 100L * priced.length;
        candidates = new Candidate[priced.length];
        for (int i = 0; i < priced.length; i++) {
            int item = priced[i];
            double weight = TINY * TINY;
            for (int k = 0; k < room.length; k++) {
                weight += (relaxation.priceOf(k) + TINY) * shareOf(problem.demandOf(item), k);
            }
            candidates[i] = new Candidate(
                    item,
                    problem.demandOf(item),
                    Math.min(wanted[item], perNode[item]),
                    prices[item],
                    weight,
                    prices[item] / weight);
        }
        Arrays.sort(
                candidates,
                Comparator.comparingDouble(Candidate::density)
                        .thenComparingDouble(Candidate::value)
                        .reversed());
        allWeight = IntStream.range(0, room.length)
                .mapToDouble(k -> relaxation.priceOf(k) + 2 * TINY)
                .sum();
        taken = new int[candidates.length];
        best = taken.clone();
    }

    private double shareOf(long[] demand, int dimension) {
        return (double) demand[dimension] / (double) Math.max(1, room[dimension]);
    }

    int kind() {
        return kind;
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    /** For each item, the best node with one of its pods that a short search finds, if it is worth more than the threshold. */
    List<NodeLoad> worthMoreThan(double threshold, long stepsEach) {
        List<NodeLoad> found = new ArrayList<>();
        for (int first = 0; first < candidates.length; first++) {
            take(first, 1);
            bestValue = threshold;
            steps = stepsEach;
            search(0, candidates[first].value(), allWeight - candidates[first].weight());
            work += 10 * (stepsEach - steps);
            take(first, -1);
            if (bestValue > threshold) {
                int[] counts = best;
                found.add(new NodeLoad(
                        kind,
                        IntStream.range(0, counts.length)
                                .filter(i -> counts[i] > 0)
                                .flatMap(i -> IntStream.range(0, counts[i]).map(unused -> candidates[i].item()))
                                .sorted()
                                .toArray()));
            }
        }
        return found;
    }

    /** No node is worth more than this: the exact optimum if the search ends within its steps, or else the relaxation's. */
    double upperBound(long allowedSteps) {
        bestValue = 0;
        steps = allowedSteps;
        search(0, 0, allWeight);
        return (steps > 0 || candidates.length == 0 ? bestValue : allWeight * candidates[0].density()) + 10 * TINY;
    }

    private void search(int from, double value, double weightLeft) {
        if (value > bestValue + TINY) {
            bestValue = value;
            best = taken.clone();
        }
        for (int i = from; i < candidates.length && --steps > 0; i++) {
            Candidate candidate = candidates[i];
            if (value + weightLeft * candidate.density() <= bestValue + TINY) {
                return;
            }
            for (int count = fitting(i); count > 0 && steps > 0; count--) {
                take(i, count);
                search(i + 1, value + count * candidate.value(), weightLeft - count * candidate.weight());
                take(i, -count);
            }
        }
    }

    private int fitting(int i) {
        long[] demand = candidates[i].demand();
        if (!MixProblem.fits(demand, room)) {
            return 0;
        }
        long most = (long) candidates[i].most() - taken[i];
        for (int k = 0; k < room.length; k++) {
            most = demand[k] == 0 ? most : Math.min(most, room[k] / demand[k]);
        }
        return (int) most;
    }

    private void take(int i, int count) {
        taken[i] += count;
        for (int k = 0; k < room.length; k++) {
            room[k] -= count * candidates[i].demand()[k];
        }
    }
}
