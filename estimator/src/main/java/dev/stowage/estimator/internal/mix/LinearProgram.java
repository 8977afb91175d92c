package dev.stowage.estimator.internal.mix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Minimises {@code cost·x} subject to {@code A·x ≥ demands} and {@code x ≥ 0}, by the revised simplex method. Columns
 * may be added between solutions, and each solution starts from the last: that is what makes column generation fast.
 *
 * <p>A row that no columns can meet is made up at a penalty, so there always is a solution. Rounding errors are not
 * corrected; whoever needs a proof checks the prices against the problem itself.
 */
public final class LinearProgram {
    private static final double TINY = 1e-9;

    /** So many columns are priced at a time, and the best of them enters. */
    private static final int PRICED_TOGETHER = 256;

    /** So that a degenerate programme ends, and at the same point on every machine. */
    private static final int MOST_PIVOTS_PER_ROW = 50;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Column(double cost, int[] rows, double[] amounts) {}

    private final int height;

    /** A surplus and a penalty column for each row, and then the caller's. */
    private final List<Column> columns = new ArrayList<>();

    private final int[] basis;
    private final double[] values;
    private final double[][] inverse;
    private final double[] prices;
    private int nextPriced;
    private long work;

    /** A limit is a row with a negative demand and negative amounts. The penalty is the cost of each unit that a row lacks. */
    public LinearProgram(double[] demands, double penalty) {
        height = demands.length;
        basis = new int[height];
        values = new double[height];
        inverse = new double[height][height];
        prices = new double[height];
        for (int row = 0; row < height; row++) {
            columns.add(new Column(0, new int[] {row}, new double[] {-1}));
            columns.add(new Column(penalty, new int[] {row}, new double[] {1}));
            boolean lacking = demands[row] > 0;
            basis[row] = 2 * row + (lacking ? 1 : 0);
            // Rows that differ a little do not tie, which keeps the method from going round in circles.
            values[row] = Math.abs(demands[row]) + TINY * (1 + row % 97);
            inverse[row][row] = lacking ? 1 : -1;
            prices[row] = lacking ? penalty : 0;
        }
    }

    /** Adds a column with an amount for each row. Columns are numbered from 0. */
    public void add(double cost, double[] amounts) {
        int[] rows = new int[height];
        double[] nonZero = new double[height];
        int size = 0;
        for (int row = 0; row < height; row++) {
            if (amounts[row] != 0) {
                rows[size] = row;
                nonZero[size++] = amounts[row];
            }
        }
        work += 40 + 2L * height;
        columns.add(new Column(cost, Arrays.copyOf(rows, size), Arrays.copyOf(nonZero, size)));
    }

    public void solve() {
        boolean improved = true;
        for (int pivots = 0; improved && pivots < MOST_PIVOTS_PER_ROW * height; pivots++) {
            int column = entering();
            improved = column >= 0 && enter(column);
        }
    }

    /** How much the optimum would rise for each unit added to a row's demand. Never negative. */
    public double priceOf(int row) {
        return Math.max(0, prices[row]);
    }

    /** The value of each column that was added. */
    double[] solution() {
        double[] solution = new double[columns.size() - 2 * height];
        for (int row = 0; row < height; row++) {
            if (basis[row] >= 2 * height) {
                solution[basis[row] - 2 * height] = Math.max(0, values[row]);
            }
        }
        return solution;
    }

    /** About how many operations it has done. */
    long work() {
        return work;
    }

    private int entering() {
        int best = -1;
        double lowest = -100 * TINY;
        for (int priced = 0; priced < columns.size() && (best < 0 || priced < PRICED_TOGETHER); priced++) {
            nextPriced = nextPriced + 1 < columns.size() ? nextPriced + 1 : 0;
            double reduced = reducedCost(columns.get(nextPriced));
            if (reduced < lowest) {
                lowest = reduced;
                best = nextPriced;
            }
        }
        return best;
    }

    private double reducedCost(Column column) {
        work += 2 + column.rows().length;
        return column.cost() - product(prices, column);
    }

    private static double product(double[] byRow, Column column) {
        double sum = 0;
        for (int i = 0; i < column.rows().length; i++) {
            sum += byRow[column.rows()[i]] * column.amounts()[i];
        }
        return sum;
    }

    /** Swaps a column into the basis, unless nothing bounds it. */
    private boolean enter(int entering) {
        Column column = columns.get(entering);
        double[] direction = new double[height];
        int leaving = -1;
        for (int row = 0; row < height; row++) {
            direction[row] = product(inverse[row], column);
            if (direction[row] > 100 * TINY
                    && (leaving < 0 || values[row] * direction[leaving] < values[leaving] * direction[row])) {
                leaving = row;
            }
        }
        if (leaving < 0) {
            return false;
        }
        work += (long) height * column.rows().length;
        double[] pivotRow = inverse[leaving];
        for (int k = 0; k < height; k++) {
            pivotRow[k] /= direction[leaving];
        }
        values[leaving] /= direction[leaving];
        for (int row = 0; row < height; row++) {
            if (row != leaving && Math.abs(direction[row]) > TINY * TINY) {
                addTo(inverse[row], -direction[row], pivotRow);
                values[row] = Math.max(0, values[row] - direction[row] * values[leaving]);
            }
        }
        addTo(prices, reducedCost(column), pivotRow);
        basis[leaving] = entering;
        return true;
    }

    private void addTo(double[] sum, double factor, double[] row) {
        work += height / 2;
        for (int k = 0; k < sum.length; k++) {
            sum[k] += factor * row[k];
        }
    }
}
