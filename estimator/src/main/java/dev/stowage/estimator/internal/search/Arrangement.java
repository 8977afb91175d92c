package dev.stowage.estimator.internal.search;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.internal.mix.MixProblem;
import dev.stowage.estimator.internal.mix.NodeLoad;
import dev.stowage.estimator.internal.offerings.Charge;
import dev.stowage.estimator.internal.offerings.Topologies;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.internal.packing.Tally;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A packing's new nodes as a {@link MixProblem}, and the way back. An item is the pods of a class that are in one
 * domain of each of their topology keys, and on one tier of groups. Rearranging items thus keeps pods where the filters
 * and the groups' weights once let them be.
 */
final class Arrangement {
    /** Which other groups a pod may move to. */
    enum Freedom {
        SAME_GROUP,
        SAME_OR_HIGHER_WEIGHT
    }

    private record Item(int podClass, List<Optional<String>> domains, Object tier) {}

    private final PackingProblem problem;
    private final Freedom freedom;
    private final List<List<String>> topologyKeys;
    private final List<Item> items = new ArrayList<>();
    private final List<NodeLoad> loose = new ArrayList<>();
    private final List<NodeLoad> partners = new ArrayList<>();
    private final MixProblem mix;

    /** A kind has the same number in the mix as in the problem. */
    Arrangement(PackingProblem problem, Packed packed, Freedom freedom) {
        this.problem = problem;
        this.freedom = freedom;
        topologyKeys = problem.classes().stream()
                .map(pods -> Topologies.beyondHost(pods.sample()))
                .toList();
        BitSet needPartner = classesWhere(pod -> pod.shape().podRules().affinity().stream()
                .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME)));
        Map<Item, Integer> numbers = new LinkedHashMap<>();
        int[] mostSeen = new int[topologyKeys.size()];
        List<List<Packed.Step>> stepsByNode = packed.stepsByNode();
        for (int position = 0; position < packed.nodes(); position++) {
            NodeKind kind = packed.kinds().get(position);
            int[] held = stepsByNode.get(position).stream()
                    .mapToInt(Packed.Step::podClass)
                    .sorted()
                    .toArray();
            boolean together = IntStream.of(held).anyMatch(needPartner::get);
            for (int from = 0, to = 1; to <= held.length; to++) {
                if (to == held.length || held[to] != held[from]) {
                    mostSeen[held[from]] = Math.max(mostSeen[held[from]], to - from);
                    Arrays.fill(
                            held,
                            from,
                            to,
                            numbers.computeIfAbsent(itemOn(kind, held[from]), unused -> numbers.size()));
                    from = to;
                }
            }
            (together ? partners : loose).add(new NodeLoad(kind.number(), held));
        }
        items.addAll(numbers.keySet());
        // What a spread over hosts allows on one node depends on all others. What it has allowed so far is safe.
        BitSet spreadOverHosts = classesWhere(pod -> Topologies.spreadOver(pod).contains(Labels.HOSTNAME));
        Arrays.setAll(mostSeen, i -> spreadOverHosts.get(i) ? mostSeen[i] : Integer.MAX_VALUE);
        long[] room = problem.limits().room();
        partners.forEach(node -> Charge.deduct(kindOf(node).charges(), 1, room));
        mix = new MixProblem(
                items.stream()
                        .map(item -> problem.dimensions().demandOf(item.podClass()))
                        .toArray(long[][]::new),
                problem.kinds().stream().map(kind -> inMix(kind, mostSeen)).toList(),
                room);
    }

    private BitSet classesWhere(Predicate<PodInfo> test) {
        BitSet found = new BitSet();
        IntStream.range(0, topologyKeys.size())
                .filter(i -> test.test(problem.classes().get(i).sample()))
                .forEach(found::set);
        return found;
    }

    private Item itemOn(NodeKind kind, int podClass) {
        List<String> keys = topologyKeys.get(podClass);
        return new Item(
                podClass,
                keys.isEmpty()
                        ? List.of()
                        : keys.stream()
                                .map(key -> Optional.ofNullable(kind.offering().label(key)))
                                .toList(),
                freedom == Freedom.SAME_GROUP ? kind.group() : kind.group().weight());
    }

    private MixProblem.Kind inMix(NodeKind kind, int[] mostByClass) {
        int[] perNode = new int[items.size()];
        for (int i = 0; i < perNode.length; i++) {
            int podClass = items.get(i).podClass();
            perNode[i] = mayGoTo(items.get(i), kind) ? Math.min(kind.perNode(podClass), mostByClass[podClass]) : 0;
        }
        return new MixProblem.Kind(kind.set(), kind.cost(), kind.capacity(), perNode, kind.charges());
    }

    private boolean mayGoTo(Item item, NodeKind kind) {
        List<String> keys = topologyKeys.get(item.podClass());
        for (int i = 0; i < keys.size(); i++) {
            if (!Objects.equals(
                    item.domains().get(i).orElse(null), kind.offering().label(keys.get(i)))) {
                return false;
            }
        }
        return item.tier() instanceof Integer weight
                ? kind.group().weight() >= weight
                : item.tier().equals(kind.group());
    }

    /** Its quotas have the partners' nodes deducted already. */
    MixProblem mix() {
        return mix;
    }

    /** The nodes whose pods may be rearranged. */
    List<NodeLoad> loose() {
        return loose;
    }

    /** The nodes whose pods must stay together, since sums cannot keep a pod with its partner. */
    List<NodeLoad> partners() {
        return partners;
    }

    NodeKind kindOf(NodeLoad node) {
        return problem.kinds().get(node.kind());
    }

    int classOf(int item) {
        return items.get(item).podClass();
    }

    /** These nodes for the loose pods, after the partners' nodes, each of which gets the cheapest kind that holds it. */
    List<NodeLoad> withPartners(List<NodeLoad> others) {
        long[] room = mix.roomBeside(others);
        List<NodeLoad> all = new ArrayList<>();
        for (NodeLoad node : partners) {
            Charge.deduct(kindOf(node).charges(), -1, room);
            NodeLoad cheapest = mix.cheapestFor(node.items(), room)
                    .filter(other -> kindOf(other).cost() < kindOf(node).cost())
                    .orElse(node);
            Charge.deduct(kindOf(cheapest).charges(), 1, room);
            all.add(cheapest);
        }
        all.addAll(others);
        return all;
    }

    /** Deals the nodes out among similar groups and their zones, each to the smallest that can take its pods. */
    List<NodeLoad> balanced(List<NodeLoad> nodes) {
        Map<Integer, List<NodeKind>> families =
                problem.kinds().stream().collect(Collectors.groupingBy(NodeKind::family));
        Tally tally = new Tally();
        long[] room = problem.limits().room();
        ObjIntConsumer<NodeKind> count = (kind, change) -> {
            tally.add(kind, change);
            Charge.deduct(kind.charges(), change, room);
        };
        nodes.forEach(node -> count.accept(kindOf(node), 1));
        List<NodeLoad> even = new ArrayList<>();
        for (NodeLoad node : nodes) {
            NodeKind best = kindOf(node);
            count.accept(best, -1);
            for (NodeKind other : requireNonNull(families.get(best.family()))) {
                if (tally.compareTurns(other, best) < 0
                        && Charge.fit(other.charges(), room)
                        && mix.holds(other.number(), node.items())) {
                    best = other;
                }
            }
            count.accept(best, 1);
            even.add(new NodeLoad(best.number(), node.items()));
        }
        return even;
    }
}
