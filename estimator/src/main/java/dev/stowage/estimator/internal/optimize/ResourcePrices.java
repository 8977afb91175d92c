package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.mix.LinearProgram;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * For each group, a price for each unit of CPU, memory, pod slots and accelerators, so low that no node which the group
 * has or may buy is worth more than it costs. A pod is then worth at least what it requests at the prices of the cheapest
 * group that admits it, and no nodes that hold some pods cost less than those pods are worth.
 *
 * <p>That gives the proven bound, and tells the search which nodes waste the most. Unlike a plan's bound, it covers the
 * nodes that exist, which may be of types that can no longer be bought.
 */
final class ResourcePrices {
    /** Rounding must not lift the bound above the optimum. */
    private static final double SLACK = 1e-9;

    private static final int DECIMALS = 4;

    /** The share of a node's free room that other pods can be expected to fill. */
    private static final double FILLED = 0.85;

    /** A node's room for pods that can move, in each dimension. */
    private record Room(List<Long> amounts, double price) {}

    private final Baseline baseline;
    private final AllowedOfferings allowed;
    private final List<String> dimensions;
    private final Vector<NodeInfo> removable;
    private final Vector<NodeInfo> pinned;
    private final Map<NodeRules, Vector<NodeGroup>> admitting = new ConcurrentHashMap<>();
    private final Map<String, double[]> unitPrices = new HashMap<>();
    private final Map<String, Vector<NodeInfo>> removableByGroup;
    private final BigDecimal lowerBound;

    ResourcePrices(Baseline baseline, AllowedOfferings allowed) {
        this.baseline = baseline;
        this.allowed = allowed;
        Vector<NodeInfo> nodes = Vector.ofAll(baseline.state().nodes()).sortBy(NodeInfo::name);
        removable = nodes.filter(node -> baseline.isRemovable(node.name()));
        pinned = nodes.filter(node -> !baseline.isRemovable(node.name()));
        removableByGroup =
                removable.groupBy(node -> baseline.groupOf(node.name()).name()).toJavaMap();
        dimensions = Vector.of(Resources.CPU, Resources.MEMORY, Resources.PODS)
                .appendAll(removable
                        .flatMap(node -> Accelerators.in(node.requested()).keySet())
                        .distinct()
                        .sorted())
                .toJavaList();
        Map<String, double[]> demands = new HashMap<>();
        for (PodInfo pod : movable()) {
            for (NodeGroup group : groupsAdmitting(pod)) {
                double[] demand = demands.computeIfAbsent(group.name(), unused -> new double[dimensions.size()]);
                Arrays.setAll(
                        demand, i -> demand[i] + (double) pod.shape().requests().get(dimensions.get(i)));
            }
        }
        for (NodeGroup group : baseline.groups().all()) {
            double[] demand = demands.get(group.name());
            if (demand != null) {
                unitPrices.put(group.name(), highestPrices(roomsOf(group), demand));
            }
        }
        lowerBound = leastCost();
    }

    private List<PodInfo> movable() {
        return removable
                .toJavaStream()
                .flatMap(node -> podsToPlace(node).stream())
                .toList();
    }

    private List<PodInfo> podsToPlace(NodeInfo node) {
        return node.pods().toJavaStream().filter(this::needsPlace).toList();
    }

    private boolean needsPlace(PodInfo pod) {
        return EvictionRules.keepsItsNode(pod)
                && !pod.state().terminating()
                && pod.priority() >= baseline.settings().expendablePodsPriorityCutoff();
    }

    /** A pod may stay on a node that no longer admits it, so a member's own pods count as admitted. */
    private Vector<NodeGroup> groupsAdmitting(PodInfo pod) {
        return admitting.computeIfAbsent(
                pod.shape().nodeRules(),
                rules -> baseline.groups()
                        .all()
                        .filter(group -> allowed.offeringsOf(group).exists(offering -> offering.admits(rules))
                                || removableByGroup
                                        .getOrDefault(group.name(), Vector.empty())
                                        .exists(node -> takes(node, rules))));
    }

    private static boolean takes(NodeInfo node, NodeRules rules) {
        return (rules.selects(node.spec()) && rules.tolerates(node.spec()))
                || node.pods().exists(pod -> pod.shape().nodeRules().equals(rules));
    }

    private List<Room> roomsOf(NodeGroup group) {
        Map<List<Long>, Double> cheapest = new LinkedHashMap<>();
        for (Offering offering : allowed.offeringsOf(group)) {
            Resources daemons = offering.daemonRequests();
            cheapest.merge(
                    dimensions.stream()
                            .map(name -> Math.max(0, offering.allocatable().get(name) - daemons.get(name)))
                            .toList(),
                    offering.pricePerHour().orElseThrow().doubleValue(),
                    Math::min);
        }
        for (NodeInfo node : removableByGroup.getOrDefault(group.name(), Vector.empty())) {
            cheapest.merge(roomOn(node, true), priceOf(node), Math::min);
        }
        return cheapest.entrySet().stream()
                .map(room -> new Room(room.getKey(), room.getValue()))
                .toList();
    }

    /** What is free, and if asked for, also what the pods hold that need a place. */
    private List<Long> roomOn(NodeInfo node, boolean withMovable) {
        Resources held = Resources.NONE;
        for (PodInfo pod : node.pods()) {
            held = withMovable && needsPlace(pod) ? held.plus(pod.shape().requests()) : held;
        }
        Resources given = held;
        return dimensions.stream()
                .map(name -> Math.max(0, node.free(name)) + given.get(name))
                .toList();
    }

    private double priceOf(NodeInfo node) {
        return baseline.node(node.name()).pricePerHour().orElseThrow().doubleValue();
    }

    /** The prices under which the demand is worth the most. They are scaled down afterwards, so the solver need not be exact. */
    private double[] highestPrices(List<Room> rooms, double[] demand) {
        int width = dimensions.size();
        double[] scale = IntStream.range(0, width)
                .mapToDouble(i -> rooms.stream()
                        .mapToLong(room -> room.amounts().get(i))
                        .max()
                        .orElse(0))
                .toArray();
        double[] wanted = IntStream.range(0, width)
                .mapToDouble(i -> scale[i] == 0 ? 0 : demand[i] / scale[i])
                .toArray();
        // They are the row prices of the cheapest fractions of nodes that cover the demand.
        double dearest = rooms.stream().mapToDouble(Room::price).max().orElse(0);
        LinearProgram program = new LinearProgram(wanted, 2 * dearest + 1);
        for (Room room : rooms) {
            program.add(
                    room.price(),
                    IntStream.range(0, width)
                            .mapToDouble(i ->
                                    scale[i] == 0 ? 0 : (double) room.amounts().get(i) / scale[i])
                            .toArray());
        }
        program.solve();
        double[] prices = IntStream.range(0, width)
                .mapToDouble(i -> scale[i] == 0 ? 0 : program.priceOf(i) / scale[i])
                .toArray();
        double excess = rooms.stream()
                .filter(room -> worth(prices, room.amounts()) > room.price())
                .mapToDouble(room -> worth(prices, room.amounts()) / room.price())
                .max()
                .orElse(1);
        Arrays.setAll(prices, i -> prices[i] / excess);
        return prices;
    }

    private static double worth(double[] prices, List<Long> amounts) {
        double sum = 0;
        for (int i = 0; i < prices.length; i++) {
            sum += prices[i] * (double) amounts.get(i);
        }
        return sum;
    }

    /** The least that the pod adds to the price of any cluster. */
    private double worthOf(PodInfo pod) {
        double least = Double.POSITIVE_INFINITY;
        for (NodeGroup group : groupsAdmitting(pod)) {
            double[] prices = pricesIn(group);
            double sum = 0;
            for (int i = 0; i < prices.length; i++) {
                sum += prices[i] * (double) pod.shape().requests().get(dimensions.get(i));
            }
            least = Math.min(least, sum);
        }
        return Double.isFinite(least) ? least : 0;
    }

    /** What removing the node is expected to save. */
    double savingOn(NodeInfo node, Recipe.Ranking ranking) {
        return switch (ranking) {
            case PRICE -> priceOf(node);
            case WASTE -> wasteOn(node);
            case WRONG_TYPE ->
                wasteOn(node) - FILLED * worth(pricesIn(baseline.groupOf(node.name())), roomOn(node, false));
        };
    }

    private double wasteOn(NodeInfo node) {
        return priceOf(node)
                - podsToPlace(node).stream().mapToDouble(this::worthOf).sum();
    }

    private double[] pricesIn(NodeGroup group) {
        return unitPrices.getOrDefault(group.name(), new double[dimensions.size()]);
    }

    /** No cluster that keeps the nodes which must stay costs less. */
    BigDecimal lowerBound() {
        return lowerBound;
    }

    /** What the nodes that must stay cost, and what the other pods are worth beyond the room that is free on those. */
    private BigDecimal leastCost() {
        List<PodInfo> pods = movable();
        double worth = pods.stream().mapToDouble(this::worthOf).sum();
        List<PodInfo> kinds =
                Vector.ofAll(pods).distinctBy(pod -> pod.shape().nodeRules()).toJavaList();
        for (NodeInfo node : pinned) {
            worth -= worthOfRoom(node, kinds);
        }
        return PricedNode.costOf(baseline.nodes().filter(node -> !baseline.isRemovable(node.name())))
                .add(BigDecimal.valueOf(Math.max(0, worth) * (1 - SLACK)).setScale(DECIMALS, RoundingMode.FLOOR));
    }

    /** No pods that fit the free room are worth more: it is valued at the highest prices that any of them could have. */
    private double worthOfRoom(NodeInfo node, List<PodInfo> kinds) {
        double[] highest = new double[dimensions.size()];
        for (PodInfo pod : kinds) {
            NodeRules rules = pod.shape().nodeRules();
            if (rules.selects(node.spec()) && rules.tolerates(node.spec())) {
                double[] prices = groupsAdmitting(pod)
                        .map(this::pricesIn)
                        .minBy(own -> worth(own, roomOn(node, false)))
                        .getOrElse(highest);
                Arrays.setAll(highest, i -> Math.max(highest[i], prices[i]));
            }
        }
        return worth(highest, roomOn(node, false));
    }
}
