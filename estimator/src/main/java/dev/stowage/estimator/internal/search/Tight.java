package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.internal.mix.MixProblem;
import dev.stowage.estimator.internal.mix.NodeLoad;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.internal.patterns.Pattern;
import dev.stowage.estimator.internal.patterns.PatternKind;
import dev.stowage.estimator.internal.patterns.PatternSearch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The tight strategy: a {@link PatternSearch} for cheaper nodes, and for a proven minimum. */
public final class Tight {
    /** What every answer that relies on a tight packing must say. */
    public static final String CAVEAT =
            "a tight packing shows what is possible. The default scheduler spreads pods and may need more nodes: see estimate --strategy scheduler";

    /** Rounding in the solver must not lift a bound above the optimum, such as one of exactly 925 to 926. */
    private static final double SLACK = 1e-6;

    private Tight() {}

    /** Other nodes for so many pods of each item, which may or may not be cheaper, and may leave some pods out. */
    static List<NodeLoad> search(MixProblem mix, int[] wanted, List<NodeLoad> known) {
        double dearest = (double) IntStream.of(mix.useful())
                .mapToLong(kind -> mix.kind(kind).cost())
                .max()
                .orElse(1);
        long[] room = mix.roomBeside(List.of());
        List<PatternKind> kinds = IntStream.range(0, mix.kinds())
                .<PatternKind>mapToObj(kind -> new Kind(
                        mix,
                        mix.kind(kind),
                        (double) mix.kind(kind).cost() / dearest,
                        mix.kind(kind).charges().stream()
                                .mapToInt(charge -> (int) Math.min(1 << 30, room[charge.quota()] / charge.amount()))
                                .filter(most -> most < known.size())
                                .min()))
                .toList();
        return PatternSearch.search(kinds, wanted, patternsOf(known, mix), 0).nodes().stream()
                .map(node -> new NodeLoad(
                        node.kind(),
                        IntStream.range(0, wanted.length)
                                .flatMap(item -> IntStream.generate(() -> item).limit(node.count(item)))
                                .toArray()))
                .toList();
    }

    /** No fewer nodes hold so many pods of each class. */
    static int fewestNodes(PackingProblem problem, Packed packed, int[] counts) {
        return (int) Math.ceil(lowerBound(problem, packed, counts, kind -> 1));
    }

    /**
     * No nodes that hold the pods on the packing's new nodes cost less in an hour. It ignores limits, which can only
     * raise the cost. Empty unless every offering has a price above zero and the proof succeeds.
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
            PackingProblem problem, Packed packed, int[] counts, ToDoubleFunction<NodeKind> cost) {
        MixProblem mix = byClass(problem);
        List<PatternKind> kinds = problem.kinds().stream()
                .<PatternKind>map(
                        kind -> new Kind(mix, mix.kind(kind.number()), cost.applyAsDouble(kind), OptionalInt.empty()))
                .toList();
        return PatternSearch.lowerBound(kinds, counts, patternsOf(byClass(packed), mix)) * (1 - SLACK);
    }

    /** The problem with an item for each class, free to go to any zone. */
    static MixProblem byClass(PackingProblem problem) {
        int classes = problem.classes().size();
        return new MixProblem(
                IntStream.range(0, classes)
                        .mapToObj(problem.dimensions()::demandOf)
                        .toArray(long[][]::new),
                problem.kinds().stream()
                        .map(kind -> new MixProblem.Kind(
                                kind.set(),
                                kind.cost(),
                                kind.capacity(),
                                IntStream.range(0, classes).map(kind::perNode).toArray(),
                                kind.charges()))
                        .toList(),
                problem.limits().room());
    }

    static List<NodeLoad> byClass(Packed packed) {
        List<List<Packed.Step>> steps = packed.stepsByNode();
        return IntStream.range(0, packed.nodes())
                .mapToObj(i -> new NodeLoad(
                        packed.kinds().get(i).number(),
                        steps.get(i).stream().mapToInt(Packed.Step::podClass).toArray()))
                .toList();
    }

    private static List<Pattern> patternsOf(List<NodeLoad> nodes, MixProblem mix) {
        return nodes.stream()
                .map(node -> new Pattern(node.kind(), mix.countsOf(List.of(node))))
                .toList();
    }

    private record Kind(MixProblem mix, MixProblem.Kind kind, double cost, OptionalInt limit) implements PatternKind {
        @Override
        public long[] capacity() {
            return LongStream.of(kind.capacity()).map(room -> Math.max(1, room)).toArray();
        }

        @Override
        public long[] demandOf(int item) {
            return mix.demandOf(item);
        }

        @Override
        public int perNode(int item) {
            return kind.perNode()[item];
        }
    }
}
