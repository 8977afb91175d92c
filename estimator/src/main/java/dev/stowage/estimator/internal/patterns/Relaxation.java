package dev.stowage.estimator.internal.patterns;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cheapest cover of the wanted pods by fractions of nodes, by column generation: solve over the patterns known, price
 * the classes, and look for patterns that are worth more than they cost.
 */
final class Relaxation {
    private static final long STEPS_FOR_A_PATTERN = 3_000;
    private static final long STEPS_FOR_A_PROOF = 20_000_000;

    /** A pattern must beat its cost by this share to be worth another round. */
    private static final double GAIN = 1e-4;

    /** A pattern, and how many nodes of it the optimum has. */
    record Use(Pattern pattern, double nodes) {}

    private final List<PatternKind> kinds;
    private final int[] wanted;
    private final int[] room;
    private final int[] rows;
    private List<Pattern> patterns;
    private List<Use> uses = List.of();
    private double cost = Double.POSITIVE_INFINITY;
    private final double[] prices;
    private final double[] scarcity;

    /** {@code room} has the nodes left for each kind that has a limit. */
    Relaxation(List<PatternKind> kinds, int[] wanted, int[] room, List<Pattern> known) {
        this.kinds = kinds;
        this.wanted = wanted;
        this.room = room;
        rows = IntStream.range(0, wanted.length).filter(i -> wanted[i] > 0).toArray();
        prices = new double[wanted.length];
        scarcity = new double[kinds.size()];
        patterns = known.stream()
                .map(pattern -> pattern.cappedAt(wanted))
                .filter(pattern -> !pattern.isEmpty())
                .distinct()
                .toList();
    }

    /** Improves the cover until no pattern helps, the cost is down to the target, or the rounds are over. Returns the cells of all matrices solved. */
    long improve(int rounds, double target) {
        long cells = 0;
        for (int round = 1; solve(); round++) {
            cells += (long) rows.length * patterns.size();
            List<Pattern> better = round >= rounds || cost <= target ? List.of() : promising();
            if (better.isEmpty()) {
                break;
            }
            // Patterns that are far from paying off only slow the solver down, and are found again if they are needed.
            Stream<Pattern> nearlyPaying = patterns.stream()
                    .sorted(Comparator.comparingDouble(this::loss))
                    .limit(3L * rows.length);
            patterns = Stream.of(uses.stream().map(Use::pattern), nearlyPaying, better.stream())
                    .flatMap(some -> some)
                    .distinct()
                    .toList();
        }
        return cells;
    }

    private boolean solve() {
        int[] limited = IntStream.range(0, kinds.size())
                .filter(kind -> kinds.get(kind).limit().isPresent())
                .toArray();
        LinearProgram program = new LinearProgram(
                rows.length + limited.length,
                patterns.stream()
                        .mapToDouble(pattern -> kinds.get(pattern.kind()).cost())
                        .toArray());
        for (int row = 0; row < rows.length + limited.length; row++) {
            program.bound(row, row < rows.length ? -wanted[rows[row]] : room[limited[row - rows.length]]);
            for (int column = 0; column < patterns.size(); column++) {
                Pattern pattern = patterns.get(column);
                program.set(
                        row,
                        column,
                        row < rows.length
                                ? -pattern.count(rows[row])
                                : pattern.kind() == limited[row - rows.length] ? 1 : 0);
            }
        }
        LinearProgram.Solution solution = program.solve().orElse(null);
        if (solution == null) {
            return false;
        }
        cost = solution.objective();
        uses = IntStream.range(0, patterns.size())
                .mapToObj(i -> new Use(patterns.get(i), solution.values()[i]))
                .filter(use -> use.nodes() > 1e-6)
                .toList();
        IntStream.range(0, rows.length).forEach(row -> prices[rows[row]] = solution.rowPrices()[row]);
        IntStream.range(0, limited.length).forEach(i -> scarcity[limited[i]] = solution.rowPrices()[rows.length + i]);
        return true;
    }

    private double priceOf(int kind) {
        return kinds.get(kind).cost() + scarcity[kind];
    }

    private double loss(Pattern pattern) {
        return 1 - pattern.value(prices) / priceOf(pattern.kind());
    }

    private List<Pattern> promising() {
        return IntStream.range(0, kinds.size())
                .boxed()
                .flatMap(kind -> knapsack(kind).worthMoreThan(priceOf(kind) * (1 + GAIN), STEPS_FOR_A_PATTERN).stream())
                .distinct()
                .sorted(Comparator.comparingDouble(this::loss))
                .limit(2L * rows.length)
                .toList();
    }

    private Knapsack knapsack(int kind) {
        return new Knapsack(kind, kinds.get(kind), prices, wanted);
    }

    /**
     * A proven minimum of the cost, whether or not the search converged. If no node holds more than {@code r} times its
     * cost at the present prices, then all the pods together cost at least their price over {@code r}.
     */
    double lowerBound() {
        if (uses.isEmpty()) {
            return 0;
        }
        double ratio = IntStream.range(0, kinds.size())
                .mapToDouble(kind -> knapsack(kind).upperBound(STEPS_FOR_A_PROOF / kinds.size())
                        / kinds.get(kind).cost())
                .max()
                .orElseThrow();
        return IntStream.of(rows).mapToDouble(i -> prices[i] * wanted[i]).sum() / ratio;
    }

    /** Empty if the programme had no solution. */
    List<Use> uses() {
        return uses;
    }

    List<Pattern> patterns() {
        return patterns;
    }
}
