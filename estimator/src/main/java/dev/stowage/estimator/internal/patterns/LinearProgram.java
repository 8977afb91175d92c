package dev.stowage.estimator.internal.patterns;

import java.util.Optional;
import java.util.stream.IntStream;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.linear.LinearSolver;

/** Minimises {@code cost·x} subject to {@code A·x ≤ bounds} and {@code x ≥ 0}, with ojAlgo. */
final class LinearProgram {
    static {
        // Otherwise ojAlgo prints a notice to standard output on hardware that it does not know.
        System.getProperties().putIfAbsent("shut.up.ojAlgo", "true");
    }

    /** Pivots, so that a degenerate programme ends at the same point on every machine. */
    private static final int MOST_ITERATIONS = 20_000;

    /** {@code rowPrices} says how much the optimum would fall for each unit added to a row's bound. None is negative. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Solution(double[] values, double[] rowPrices, double objective) {}

    private final double[] cost;
    private final R064Store matrix;
    private final R064Store bounds;

    LinearProgram(int rows, double[] cost) {
        this.cost = cost;
        matrix = R064Store.FACTORY.make(rows, cost.length);
        bounds = R064Store.FACTORY.make(rows, 1);
    }

    void set(int row, int column, double value) {
        matrix.set(row, column, value);
    }

    void bound(int row, double value) {
        bounds.set(row, 0, value);
    }

    /** Empty if no optimum was found. */
    Optional<Solution> solve() {
        Optimisation.Options options = new Optimisation.Options();
        options.iterations_abort = MOST_ITERATIONS;
        options.sparse = false;
        Optimisation.Result result = LinearSolver.newBuilder(cost)
                .inequalities(matrix, bounds)
                .build(options)
                .solve();
        if (!result.getState().isOptimal()) {
            return Optional.empty();
        }
        double[] values = IntStream.range(0, cost.length)
                .mapToDouble(i -> Math.max(0, result.doubleValue(i)))
                .toArray();
        double objective = IntStream.range(0, cost.length)
                .mapToDouble(i -> cost[i] * values[i])
                .sum();
        return result.getMultipliers()
                .map(prices -> new Solution(
                        values,
                        IntStream.range(0, matrix.getRowDim())
                                .mapToDouble(row -> Math.max(0, prices.doubleValue(row)))
                                .toArray(),
                        objective));
    }
}
