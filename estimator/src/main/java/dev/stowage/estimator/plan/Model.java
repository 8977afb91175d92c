package dev.stowage.estimator.plan;

import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A plan as arithmetic: items with sizes, on nodes with room. An item is a class of pods; if the class has rules about
 * zones or other domains, it is one item for each domain, which keeps the pods where the filters once let them be.
 */
final class Model {
    /** A new node, and the class of each pod on it. */
    record Node(Offer offer, List<Integer> classes) {}

    private record Item(int podClass, List<Optional<String>> domain) {}

    private final Market market;
    private final List<Item> items = new ArrayList<>();
    private final List<Load> loads = new ArrayList<>();
    private final List<Load> fixed = new ArrayList<>();
    private final List<List<String>> domainKeys;
    /** By offer and item: the most that a node holds, which is 0 if the item cannot go there. */
    private final int[][] perNode;

    private final long[][][] demands;
    /** By group: the share of the cluster's limits that one node takes. */
    private final double[] shares;

    Model(Market market, Proposal proposal) {
        this(market, nodesOf(proposal));
    }

    Model(Market market, List<Node> nodes) {
        this.market = market;
        domainKeys = market.classes().stream()
                .map(alike -> domainKeys(alike.sample()))
                .toList();
        Map<Item, Integer> numbers = new LinkedHashMap<>();
        for (Node node : nodes) {
            int[] held = node.classes().stream()
                    .mapToInt(podClass ->
                            numbers.computeIfAbsent(itemOn(node.offer(), podClass), unused -> numbers.size()))
                    .toArray();
            (node.classes().stream().anyMatch(this::needsPartnerOnNode) ? fixed : loads)
                    .add(new Load(node.offer(), held));
        }
        items.addAll(numbers.keySet());
        perNode = new int[offers().size()][items.size()];
        demands = new long[offers().size()][items.size()][];
        for (Offer offer : offers()) {
            for (int item = 0; item < items.size(); item++) {
                int podClass = classOf(item);
                if (offer.admits(podClass) && itemOn(offer, podClass).equals(items.get(item))) {
                    perNode[offer.number][item] = offer.perNode(podClass);
                    demands[offer.number][item] = offer.demandOf(podClass);
                }
            }
        }
        shares = market.groups()
                .toJavaStream()
                .mapToDouble(group -> market.settings()
                        .limiter()
                        .roomFor(group, market.existing())
                        .map(room -> 1 / Math.max(1e-6, (double) room.nodes()))
                        .orElse(0.0))
                .toArray();
    }

    static List<Node> nodesOf(Proposal proposal) {
        List<Node> nodes = proposal.nodes().stream()
                .map(offer -> new Node(offer, new ArrayList<>()))
                .toList();
        proposal.steps()
                .forEach(step -> step.position()
                        .ifPresent(position -> nodes.get(position).classes().add(step.podClass())));
        return nodes;
    }

    private static List<String> domainKeys(PodInfo pod) {
        PodRules rules = pod.shape().podRules();
        return Stream.concat(
                        Stream.concat(rules.affinity().stream(), rules.antiAffinity().stream())
                                .map(AffinityTerm::topologyKey),
                        rules.spread().stream()
                                .filter(SpreadConstraint::required)
                                .map(SpreadConstraint::topologyKey))
                .filter(key -> !key.equals(Labels.HOSTNAME))
                .toList();
    }

    private Item itemOn(Offer offer, int podClass) {
        return new Item(
                podClass,
                domainKeys.get(podClass).stream()
                        .map(key -> Optional.ofNullable(
                                offer.template.spec().labels().get(key)))
                        .toList());
    }

    private boolean needsPartnerOnNode(int podClass) {
        return market.classes().get(podClass).sample().shape().podRules().affinity().stream()
                .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME));
    }

    Market market() {
        return market;
    }

    List<Offer> offers() {
        return market.offers();
    }

    int items() {
        return items.size();
    }

    int classOf(int item) {
        return items.get(item).podClass();
    }

    /** The nodes whose pods may be rearranged. */
    List<Load> loads() {
        return loads;
    }

    /** The nodes that must stay as they are, since sums cannot keep partners together. */
    List<Load> fixed() {
        return fixed;
    }

    int perNode(Offer offer, int item) {
        return perNode[offer.number][item];
    }

    /** Only if {@link #perNode} is not 0. */
    long[] demandOf(Offer offer, int item) {
        return demands[offer.number][item];
    }

    /** Whether the sums allow these items on one node. */
    boolean holds(Offer offer, int[] held) {
        long[] free = offer.capacity().clone();
        int[] sorted = held.clone();
        Arrays.sort(sorted);
        for (int i = 0, same = 0; i < sorted.length; i++) {
            same = i > 0 && sorted[i] == sorted[i - 1] ? same + 1 : 1;
            if (same > perNode(offer, sorted[i])) {
                return false;
            }
            for (int k = 0; k < free.length; k++) {
                free[k] -= demandOf(offer, sorted[i])[k];
                if (free[k] < 0) {
                    return false;
                }
            }
        }
        return true;
    }

    /** How many more nodes each group's size allows besides these and the fixed ones. */
    int[] headroomBeside(Collection<Load> others) {
        int[] headroom =
                IntStream.range(0, shares.length).map(market::headroomOf).toArray();
        fixed.forEach(load -> headroom[load.offer().group]--);
        others.forEach(load -> headroom[load.offer().group]--);
        return headroom;
    }

    /** The share of the cluster's limits that one node takes, as if they were all one limit. */
    double shareOfLimits(Offer offer) {
        return shares[offer.group];
    }

    double shareOfLimits(Collection<Load> some) {
        return some.stream().mapToDouble(load -> shareOfLimits(load.offer())).sum();
    }
}
