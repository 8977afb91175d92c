package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.internal.mix.MixProblem;
import dev.stowage.estimator.internal.mix.MixSearch;
import dev.stowage.estimator.internal.mix.NodeLoad;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** What the tight strategy proves: that no packing has fewer nodes, or costs less. */
public final class Tight {
    /** What every answer that relies on a tight packing must say. */
    public static final String CAVEAT =
            "a tight packing shows what is possible. The default scheduler spreads pods and may need more nodes: see estimate --strategy scheduler";

    /** Rounding in the solver must not lift a bound above the optimum, such as one of exactly 925 to 926. */
    private static final double SLACK = 1e-6;

    /** The dearest node's cost in a proof. Prices are rounded down to it. */
    private static final double SCALE = 1e12;

    private Tight() {}

    /** No fewer nodes hold so many pods of each class. */
    static int fewestNodes(PackingProblem problem, Packed packed, int[] counts) {
        return (int) Math.ceil(lowerBound(problem, packed, counts, kind -> 1));
    }

    /**
     * No nodes that hold the pods on the packing's new nodes cost less in an hour. It ignores limits and weights, which
     * can only raise the cost. Empty unless every offering has a price above zero.
     */
    public static Optional<BigDecimal> lowestCost(PackingProblem problem, Packed packed) {
        ToDoubleFunction<NodeKind> price = kind ->
                kind.offering().pricePerHour().map(BigDecimal::doubleValue).orElse(0.0);
        if (packed.nodes() == 0 || problem.kinds().stream().anyMatch(kind -> price.applyAsDouble(kind) <= 0)) {
            return Optional.empty();
        }
        int[] counts = new int[problem.classes().size()];
        packed.stepsByNode().forEach(node -> node.forEach(step -> counts[step.podClass()]++));
        return Optional.of(BigDecimal.valueOf(lowerBound(problem, packed, counts, price))
                        .setScale(4, RoundingMode.FLOOR))
                .filter(proven -> proven.signum() > 0);
    }

    private static double lowerBound(
            PackingProblem problem, Packed packed, int[] counts, ToDoubleFunction<NodeKind> price) {
        double unit = problem.kinds().stream().mapToDouble(price).max().orElseThrow() / SCALE;
        MixProblem mix = unlimited(
                problem, kind -> (long) (price.applyAsDouble(kind) / unit) + 1, SpreadCap.of(problem, packed));
        return MixSearch.lowerBound(mix, counts, byClass(packed)) * unit * (1 - SLACK);
    }

    /** The problem with no limits, and an item for each class that is free to go to any zone. */
    static MixProblem unlimited(PackingProblem problem, ToLongFunction<NodeKind> cost) {
        int[] uncapped = new int[problem.classes().size()];
        Arrays.fill(uncapped, Integer.MAX_VALUE);
        return unlimited(problem, cost, uncapped);
    }

    private static MixProblem unlimited(PackingProblem problem, ToLongFunction<NodeKind> cost, int[] mostPerNode) {
        int classes = problem.classes().size();
        return new MixProblem(
                IntStream.range(0, classes)
                        .mapToObj(problem.dimensions()::demandOf)
                        .toArray(long[][]::new),
                problem.kinds().stream()
                        .map(kind -> new MixProblem.Kind(
                                kind.set(),
                                cost.applyAsLong(kind),
                                kind.capacity(),
                                IntStream.range(0, classes)
                                        .map(i -> Math.min(kind.perNode(i), mostPerNode[i]))
                                        .toArray(),
                                List.of()))
                        .toList(),
                new long[0]);
    }

    private static List<NodeLoad> byClass(Packed packed) {
        List<List<Packed.Step>> steps = packed.stepsByNode();
        return IntStream.range(0, packed.nodes())
                .mapToObj(i -> new NodeLoad(
                        packed.kinds().get(i).number(),
                        steps.get(i).stream().mapToInt(Packed.Step::podClass).toArray()))
                .toList();
    }
}
