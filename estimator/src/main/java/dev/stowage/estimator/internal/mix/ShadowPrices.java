package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What pods are worth if nodes could be bought in fractions and their room pooled. The programme has a row for each
 * dimension, for each quota, and for each item that a rule keeps off some nodes or limits on one, such as anti-affinity.
 */
final class ShadowPrices {
    /** Each costs a row, and leaving some out is sound. */
    private static final int MOST_RULES = 64;

    private static final double PENALTY = 1e4;

    private final MixProblem problem;
    private final int[] counts;
    private final int[] ruled;
    private final double[] demands;
    private final double[] perUnit;
    private final double[] perQuota;
    private final double[] values;
    private final long work;

    /** For so many pods of each item, and so much room in each quota. */
    ShadowPrices(MixProblem problem, int[] counts, long[] room) {
        this.problem = problem;
        this.counts = counts;
        int width = problem.width();
        ruled = IntStream.of(problem.ruledItems())
                .filter(item -> counts[item] > 0)
                .limit(MOST_RULES)
                .toArray();
        demands = new double[width + ruled.length];
        for (int item = 0; item < counts.length; item++) {
            for (int k = 0; k < width; k++) {
                demands[k] += (double) counts[item] * (double) problem.demandOf(item)[k];
            }
        }
        IntStream.range(0, ruled.length).forEach(i -> demands[width + i] = counts[ruled[i]]);

        // Every row is scaled to a demand of 1, and costs to about the cost of all the pods.
        int[] quotas = problem.bindingQuotas(counts, room);
        double scale = problem.dearest() * (1 + IntStream.of(counts).sum() / 100.0);
        double[] rows = new double[demands.length + quotas.length];
        Arrays.setAll(rows, row -> row < demands.length ? Math.signum(demands[row]) : -1);
        LinearProgram program = new LinearProgram(rows, PENALTY);
        for (int kind : problem.useful()) {
            if (Charge.fit(problem.kind(kind).charges(), room)) {
                Arrays.setAll(
                        rows,
                        row -> row < demands.length
                                ? shareOf(row, kind)
                                : -problem.shareOf(quotas[row - demands.length], kind, room));
                program.add((double) problem.kind(kind).cost() / scale, rows);
            }
        }
        program.solve();
        work = program.work() + 4L * counts.length * width;

        perUnit = new double[demands.length];
        Arrays.setAll(perUnit, row -> demands[row] == 0 ? 0 : scale * program.priceOf(row) / demands[row]);
        perQuota = new double[room.length];
        for (int i = 0; i < quotas.length; i++) {
            perQuota[quotas[i]] = scale * program.priceOf(demands.length + i) / (double) Math.max(1, room[quotas[i]]);
        }
        values = new double[counts.length];
        Arrays.setAll(values, item -> worth(problem.demandOf(item)));
        IntStream.range(0, ruled.length).forEach(i -> values[ruled[i]] += perUnit[width + i]);
    }

    /** No node is of more use to a row than to meet it. */
    private double shareOf(int row, int kind) {
        MixProblem.Kind node = problem.kind(kind);
        double room =
                row < problem.width() ? (double) node.capacity()[row] : node.perNode()[ruled[row - problem.width()]];
        return demands[row] == 0 ? 0 : Math.min(1, room / demands[row]);
    }

    private double worth(long[] amounts) {
        double worth = 0;
        for (int k = 0; k < amounts.length; k++) {
            worth += perUnit[k] * (double) amounts[k];
        }
        return worth;
    }

    /** What a pod of each item is worth. Not a copy. */
    double[] values() {
        return values;
    }

    /** A pod's value, and a little for its size: one that asks only for what is plentiful must get a node too. */
    double worthOf(int item) {
        return values[item] + 0.05 * problem.leastCostOf(item);
    }

    /** A node's cost, with what it takes of quotas that are scarce. */
    double costOf(int kind) {
        double cost = (double) problem.kind(kind).cost();
        for (Charge charge : problem.kind(kind).charges()) {
            cost += perQuota[charge.quota()] * (double) charge.amount();
        }
        return cost;
    }

    /** No pods on a node of this kind are worth more. */
    double mostWorth(int kind) {
        double worth = 0;
        for (int row = 0; row < demands.length; row++) {
            worth += perUnit[row] == 0 ? 0 : perUnit[row] * demands[row] * shareOf(row, kind);
        }
        return worth;
    }

    /** If no node holds more than {@code r} times its cost, then all the pods cost at least their worth over {@code r}. */
    double lowerBound() {
        double ratio = IntStream.of(problem.useful())
                .mapToDouble(
                        kind -> mostWorth(kind) / (double) problem.kind(kind).cost())
                .max()
                .orElse(0);
        return ratio == 0
                ? 0
                : IntStream.range(0, counts.length)
                                .mapToDouble(item -> values[item] * counts[item])
                                .sum()
                        / ratio;
    }

    long work() {
        return work;
    }
}
