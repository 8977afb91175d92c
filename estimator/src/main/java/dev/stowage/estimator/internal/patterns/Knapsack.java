package dev.stowage.estimator.internal.patterns;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the most valuable ways to fill one node, given a price for each class, by branch and bound.
 *
 * <p>The dimensions are folded into one weight for ordering and pruning, with the multipliers of the linear relaxation.
 * Any multipliers give a valid bound; those give the tightest.
 */
final class Knapsack {
    private static final double TINY = 1e-9;

    /** A class that has a price. */
    private record Item(int podClass, double value, double weight, int most) {}

    private final int kindNumber;
    private final PatternKind kind;
    private final int classes;
    private final List<Item> items;
    private final long[][] demands;
    private final double allWeight;
    private final long[] room;
    private final int[] taken;
    private int[] best;
    private double bestValue;
    private long steps;

    Knapsack(int kindNumber, PatternKind kind, double[] prices, int[] wanted) {
        this.kindNumber = kindNumber;
        this.kind = kind;
        classes = wanted.length;
        int[] priced = IntStream.range(0, classes)
                .filter(i -> prices[i] > TINY && wanted[i] > 0 && kind.perNode(i) > 0)
                .toArray();
        double[] multipliers = multipliers(priced, prices);
        items = IntStream.of(priced)
                .mapToObj(i -> new Item(
                        i,
                        prices[i],
                        IntStream.range(0, multipliers.length)
                                .mapToDouble(k -> multipliers[k] * share(i, k))
                                .sum(),
                        Math.min(wanted[i], kind.perNode(i))))
                .sorted(Comparator.<Item>comparingDouble(item -> -item.value() / item.weight())
                        .thenComparingDouble(item -> -item.value()))
                .toList();
        demands = items.stream().map(item -> kind.demandOf(item.podClass())).toArray(long[][]::new);
        allWeight = Arrays.stream(multipliers).sum();
        room = kind.capacity().clone();
        taken = new int[items.size()];
        best = taken.clone();
    }

    private double share(int podClass, int dimension) {
        return (double) kind.demandOf(podClass)[dimension] / (double) kind.capacity()[dimension];
    }

    private double[] multipliers(int[] priced, double[] prices) {
        int width = kind.capacity().length;
        LinearProgram relaxation = new LinearProgram(
                width, IntStream.of(priced).mapToDouble(i -> -prices[i]).toArray());
        for (int k = 0; k < width; k++) {
            relaxation.bound(k, 1);
            for (int column = 0; column < priced.length; column++) {
                relaxation.set(k, column, share(priced[column], k));
            }
        }
        double[] found = (priced.length == 0 ? Optional.<LinearProgram.Solution>empty() : relaxation.solve())
                .map(LinearProgram.Solution::rowPrices)
                .orElse(new double[width]);
        return Arrays.stream(found).map(multiplier -> multiplier + TINY).toArray();
    }

    /** For each class, the best pattern with one of its pods that a short search finds, if it is worth more than the threshold. */
    List<Pattern> worthMoreThan(double threshold, long stepsEach) {
        List<Pattern> found = new ArrayList<>();
        for (int first = 0; first < items.size(); first++) {
            if (fitting(first) > 0) {
                take(first, 1);
                bestValue = threshold;
                steps = stepsEach;
                search(0, items.get(first).value(), allWeight - items.get(first).weight());
                take(first, -1);
                if (bestValue > threshold) {
                    int[] counts = new int[classes];
                    IntStream.range(0, best.length)
                            .forEach(i -> counts[items.get(i).podClass()] = best[i]);
                    found.add(new Pattern(kindNumber, counts));
                }
            }
        }
        return found;
    }

    /** No pattern is worth more than this: the exact optimum if the search ends within its steps, or else the relaxation's. */
    double upperBound(long allowedSteps) {
        bestValue = 0;
        steps = allowedSteps;
        search(0, 0, allWeight);
        return (steps > 0 || items.isEmpty() ? bestValue : allWeight * density(0)) + 1e3 * TINY;
    }

    private double density(int item) {
        return items.get(item).value() / items.get(item).weight();
    }

    private void search(int from, double value, double weightLeft) {
        if (value > bestValue + TINY) {
            bestValue = value;
            best = taken.clone();
        }
        for (int i = from; i < items.size() && --steps > 0; i++) {
            if (value + weightLeft * density(i) <= bestValue + TINY) {
                return;
            }
            Item item = items.get(i);
            for (int count = fitting(i); count > 0 && steps > 0; count--) {
                take(i, count);
                search(i + 1, value + count * item.value(), weightLeft - count * item.weight());
                take(i, -count);
            }
        }
    }

    private int fitting(int item) {
        long most = (long) items.get(item).most() - taken[item];
        for (int k = 0; k < room.length && most > 0; k++) {
            long demand = demands[item][k];
            most = demand > room[k] ? 0 : demand == 0 ? most : Math.min(most, room[k] / demand);
        }
        return (int) most;
    }

    private void take(int item, int count) {
        taken[item] += count;
        for (int k = 0; k < room.length; k++) {
            room[k] -= count * demands[item][k];
        }
    }
}
