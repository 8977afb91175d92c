package dev.stowage.estimator.plan;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.packing.FirstFit;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The Cluster Autoscaler's loop: pack the waiting pods for each group alone, let the expanders choose one, and repeat. */
final class Rounds {
    private final Market market;
    /** The options after each sequence of chosen groups. Chains that choose alike share them. */
    private final Map<List<String>, Vector<GroupEstimate>> options = new HashMap<>();

    private long podsPacked;

    Rounds(Market market) {
        this.market = market;
        options.put(List.of(), market.alone());
    }

    /** How much work the rounds have done so far, in pods times groups. */
    long podsPacked() {
        return podsPacked;
    }

    /** Plays rounds until no group can take another pod, or they are no longer worth it. */
    void play(Draft draft, List<Expander> chain, Predicate<Draft> isWorthIt) {
        Comparator<GroupEstimate> order =
                Comparator.comparingInt(this::highestPriorityIfLimited).reversed();
        for (Expander expander : chain) {
            order = order.thenComparingDouble(option -> score(expander, option));
        }
        order = order.thenComparingDouble(option -> score(Expander.PRICE, option));
        List<String> chosen = new ArrayList<>();
        for (int before = -1; before < draft.placed() && isWorthIt.test(draft); ) {
            before = draft.placed();
            options.computeIfAbsent(List.copyOf(chosen), unused -> pack(draft))
                    .filter(option -> option.placed() > 0)
                    .minBy(order)
                    .forEach(option -> {
                        chosen.add(option.group().name());
                        adopt(option, draft, market);
                        fillForFree(draft);
                    });
        }
    }

    /** Under a limit that groups share, whatever the expanders prefer must not use up the room of more important pods. */
    private int highestPriorityIfLimited(GroupEstimate option) {
        return market.settings().limiter().roomFor(option.group(), List.of()).isEmpty()
                ? Integer.MAX_VALUE
                : option.placements()
                        .map(placement -> placement.pod().priority())
                        .max()
                        .get();
    }

    private Vector<GroupEstimate> pack(Draft draft) {
        List<PodClass> waiting = IntStream.range(0, market.classes().size())
                .filter(i -> draft.waiting(i) > 0)
                .mapToObj(draft::rest)
                .toList();
        Vector<NodeGroup> open = market.groups().filter(group -> !waiting.isEmpty());
        podsPacked += (long) open.size()
                * (market.existing().size() / 10
                        + waiting.stream().mapToInt(PodClass::size).sum());
        return open.map(group -> new PackingProblem(market.snapshot(), group, waiting, market.settings())
                .solve(new FirstFit(), Vector.empty()));
    }

    /** Adds a group's packing to the draft. */
    static void adopt(GroupEstimate option, Draft draft, Market market) {
        Map<String, Offer> offers = new HashMap<>();
        option.newNodes().forEach(node -> offers.put(node.name(), market.offerOf(option.group(), node)));
        Map<String, Integer> positions = new HashMap<>();
        for (Assignment placement : option.placements()) {
            int podClass = market.classOf(placement.pod());
            Integer position = positions.get(placement.node());
            if (position != null) {
                draft.placeOn(podClass, position);
            } else if (draft.placeOnAnother(podClass, requireNonNull(offers.get(placement.node())))
                    .fits()) {
                positions.put(placement.node(), draft.nodes() - 1);
            }
        }
    }

    /** A node in one zone lets a spread go on in the others. */
    private void fillForFree(Draft draft) {
        for (int before = -1; before < draft.placed(); ) {
            before = draft.placed();
            for (int podClass = 0; podClass < market.classes().size(); ) {
                podClass += draft.placeForFree(podClass) ? 0 : 1;
            }
        }
    }

    /** Lower is better. */
    private double score(Expander expander, GroupEstimate option) {
        return switch (expander) {
            case LEAST_WASTE -> waste(option.newNodes());
            case MOST_PODS -> -option.placed();
            case LEAST_NODES -> option.nodes();
            case PRICE ->
                (double) market.offerOf(option.group(), option.newNodes().head()).cost
                        * option.nodes()
                        / Math.max(
                                1e-3,
                                option.placements()
                                        .toJavaStream()
                                        .mapToDouble(placement -> Market.sizeOf(placement.pod()))
                                        .sum());
            case PRIORITY -> -(double) option.group().priority();
        };
    }

    private static double waste(Vector<NewNode> nodes) {
        Resources each = nodes.head().info().spec().allocatable();
        double resources = Stream.concat(
                        Stream.of(Resources.CPU, Resources.MEMORY), Accelerators.in(each).keySet().stream())
                .filter(name -> each.get(name) > 0)
                .mapToDouble(name -> nodes.toJavaStream()
                                .mapToDouble(node -> (double) node.info().free(name))
                                .average()
                                .orElseThrow()
                        / (double) each.get(name))
                .sum();
        return resources
                + nodes.flatMap(NewNode::devices)
                        .toJavaStream()
                        .mapToDouble(count -> (double) count.idle() / count.total())
                        .average()
                        .orElse(0);
    }
}
