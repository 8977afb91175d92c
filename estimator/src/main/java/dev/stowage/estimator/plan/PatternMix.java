package dev.stowage.estimator.plan;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.patterns.NodeKind;
import dev.stowage.estimator.internal.patterns.Pattern;
import dev.stowage.estimator.internal.patterns.PatternSearch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The tight strategy across groups: a {@link PatternSearch} with a kind of node for each offer. */
final class PatternMix {
    /** Rounding in the solver must not lift a bound above the optimum. */
    private static final double SLACK = 1e-6;

    private PatternMix() {}

    /** Other nodes for the model's pods, which may or may not be cheaper, and may leave some pods to first-fit. */
    static List<Load> of(Model model) {
        List<Offer> offers = model.offers();
        double dearest =
                (double) offers.stream().mapToLong(offer -> offer.cost).max().orElseThrow();
        int[] headroom = model.headroomBeside(List.of());
        List<NodeKind> kinds = offers.stream()
                .<NodeKind>map(offer -> new Kind(
                        offer,
                        (double) offer.cost / dearest,
                        limitOf(offer, headroom, model),
                        item -> model.demandOf(offer, item),
                        item -> model.perNode(offer, item)))
                .toList();
        List<Pattern> known = model.loads().stream()
                .map(load -> new Pattern(load.offer().number, counts(model.items(), IntStream.of(load.items()))))
                .toList();
        int[] wanted = counts(model.items(), model.loads().stream().flatMapToInt(load -> IntStream.of(load.items())));
        return PatternSearch.search(kinds, wanted, known, 0).nodes().stream()
                .map(node -> new Load(
                        offers.get(node.kind()),
                        IntStream.range(0, model.items())
                                .flatMap(item -> IntStream.generate(() -> item).limit(node.count(item)))
                                .toArray()))
                .toList();
    }

    /** A group's zones share its room. Each keeps the nodes that it has, and gets an equal part of what is spare. */
    private static OptionalInt limitOf(Offer offer, int[] headroom, Model model) {
        NodeGroup group = model.market().groups().get(offer.group);
        if (group.maxSize().isEmpty()) {
            return OptionalInt.empty();
        }
        long inGroup = model.loads().stream()
                .filter(load -> load.offer().group == offer.group)
                .count();
        long inZone = model.loads().stream()
                .filter(load -> load.offer().number == offer.number)
                .count();
        return OptionalInt.of((int) (inZone
                + Math.max(0, headroom[offer.group] - inGroup)
                        / group.templates().size()));
    }

    /**
     * No nodes that hold the pods on the proposal's new nodes cost less in an hour. It ignores limits and rules about zones,
     * which can only raise the cost. Empty unless every group has a price above zero and the proof succeeds.
     */
    static Optional<BigDecimal> lowerBound(Proposal proposal, Market market) {
        if (proposal.nodes().isEmpty()
                || market.groups()
                        .exists(group -> group.pricePerHour()
                                .filter(price -> price.signum() > 0)
                                .isEmpty())) {
            return Optional.empty();
        }
        int classes = market.classes().size();
        List<NodeKind> kinds = market.offers().stream()
                .<NodeKind>map(offer -> new Kind(
                        offer,
                        market.groups()
                                .get(offer.group)
                                .pricePerHour()
                                .orElseThrow()
                                .doubleValue(),
                        OptionalInt.empty(),
                        offer::demandOf,
                        podClass -> offer.admits(podClass) ? offer.perNode(podClass) : 0))
                .toList();
        List<Model.Node> nodes = Model.nodesOf(proposal);
        List<Pattern> known = nodes.stream()
                .map(node -> new Pattern(
                        node.offer().number,
                        counts(classes, node.classes().stream().mapToInt(Integer::intValue))))
                .toList();
        double bound = PatternSearch.lowerBound(
                kinds,
                counts(
                        classes,
                        nodes.stream().flatMap(node -> node.classes().stream()).mapToInt(Integer::intValue)),
                known);
        return Optional.of(BigDecimal.valueOf(bound * (1 - SLACK)).setScale(4, RoundingMode.FLOOR))
                .filter(proven -> proven.signum() > 0);
    }

    private static int[] counts(int size, IntStream numbers) {
        int[] counts = new int[size];
        numbers.forEach(number -> counts[number]++);
        return counts;
    }

    private record Kind(Offer offer, double cost, OptionalInt limit, IntFunction<long[]> demands, IntUnaryOperator most)
            implements NodeKind {
        @Override
        public long[] capacity() {
            return offer.capacity();
        }

        @Override
        public long[] demandOf(int podClass) {
            return demands.apply(podClass);
        }

        @Override
        public int perNode(int podClass) {
            return most.applyAsInt(podClass);
        }
    }
}
