package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.estimator.internal.karpenter.NodePoolSpec;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Nodes that a cloud creates from one description: a node pool, a scale set or a Karpenter NodePool. Immutable. */
public final class NodeGroup {
    /** The annotation that names the group of a node that Stowage has planned. */
    static final String ANNOTATION = "stowage.dev/node-group";

    private final String name;
    private final GroupSettings settings;
    private final int weight;
    private final Members members;
    private final DaemonSets daemonSets;
    private final Vector<Offering> offerings;
    private final Lazy<Map<Optional<String>, List<Offering>>> byType;

    NodeGroup(String name, GroupSettings settings, Members members, DaemonSets daemonSets, List<Listing> listings) {
        this.name = name;
        this.settings = settings;
        this.members = members;
        this.daemonSets = daemonSets;
        weight = settings.pool().map(NodePoolSpec::weight).orElse(0);
        offerings = Vector.ofAll(listings.stream()
                .map(listing -> new Offering(this, listing, daemonSets))
                .toList());
        byType = Lazy.of(() -> offerings.toJavaStream().collect(Collectors.groupingBy(Offering::instanceType)));
    }

    public String name() {
        return name;
    }

    public int minSize() {
        return settings.minSize();
    }

    /** The most nodes that the group may have, members included. */
    public Optional<Integer> maxSize() {
        return settings.maxSize();
    }

    /** Whether this is a Karpenter NodePool. Karpenter chooses each node's zone and type, where a cloud's group may not. */
    public boolean isNodePool() {
        return settings.source() == GroupSettings.Source.KARPENTER;
    }

    /** A NodePool's weight, or else 0. A pod gets a new node from the heaviest group that can take it, whatever the price. */
    public int weight() {
        return weight;
    }

    /** The {@link #maxSize}, or a NodePool's limits. */
    public Vector<GroupLimit> limits() {
        return Vector.ofAll(settings.limits());
    }

    /** A NodePool's {@code minValues}: for each label, how many values it must have among the offerings that could hold a new node's pods. */
    public SortedMap<String, Integer> minValues() {
        return settings.pool()
                .map(NodePoolSpec::minValues)
                .map(Collections::unmodifiableSortedMap)
                .orElse(Collections.emptySortedMap());
    }

    /** Why the group's NodePool never consolidates a node that runs pods or, if {@code empty}, one that runs none. */
    public Optional<String> whyNotConsolidated(boolean empty) {
        return settings.pool().flatMap(pool -> pool.whyNotConsolidated(empty));
    }

    /**
     * How many more nodes the budgets of the group's NodePool let go at once. Empty if there is no NodePool in the input.
     *
     * @param reason {@code Underutilized}, {@code Empty} or {@code Drifted}
     * @param now if it is not known, every scheduled budget is in force
     * @param nodesGained by how many nodes the pool has grown since the input; negative if it has shrunk
     */
    public OptionalInt disruptableAtOnce(String reason, Optional<Instant> now, int nodesGained) {
        // A pool that is asked about has a node, though it may have had none in the input.
        return settings.pool().stream()
                .mapToInt(pool -> Math.max(
                        0,
                        pool.disruption().smallestBudget(reason, Math.max(1, members.initialised + nodesGained), now)
                                - members.disrupted))
                .findFirst();
    }

    /** Whether a node of this group has the taint only until it has started. */
    public boolean isStartupTaint(Taint taint) {
        return settings.taints().isStartup(taint);
    }

    boolean isDeclared() {
        return settings.source() == GroupSettings.Source.DECLARATION;
    }

    Optional<BigDecimal> statedPrice() {
        return settings.pricePerHour();
    }

    /** For the priority expander: the highest wins. */
    public int priority() {
        return settings.priority();
    }

    /** From a scale-up to a ready node. */
    public Duration startupTime() {
        return settings.startupTime();
    }

    /** The names of the group's nodes in the input, sorted. */
    public Vector<String> members() {
        return members.names;
    }

    /** The machines of NodeClaims that have been launched and have no Node yet, each as a node that is not ready. */
    public Vector<NodeSpec> launched() {
        return members.launched;
    }

    /** Whether the node is a member, was launched for the group, or was made from one of its offerings. */
    public boolean contains(NodeSpec node) {
        return node.planned() ? name.equals(node.annotations().get(ANNOTATION)) : members.contains(node.name());
    }

    /** What the group can buy, in a fixed order. Never empty. */
    public Vector<Offering> offerings() {
        return offerings;
    }

    /** The offering that is most like a node of this group: by instance type first, then by zone, CPU and capacity type. */
    public Offering offeringLike(NodeSpec node) {
        Optional<String> capacityType = NodeLabels.capacityType(node.labels()::get);
        String zone = node.labels().get(Labels.ZONE);
        return byType.get().getOrDefault(NodeLabels.instanceType(node.labels()::get), offerings.asJava()).stream()
                .min(Comparator.<Offering, Boolean>comparing(
                                offering -> !Objects.equals(offering.label(Labels.ZONE), zone))
                        .thenComparingLong(
                                offering -> Math.abs(offering.allocatable().milliCpu()
                                        - node.allocatable().milliCpu()))
                        .thenComparing(offering -> !offering.capacityType().equals(capacityType)))
                .orElseThrow();
    }

    /** This group with only some of its offerings, or empty if none is left. */
    public Optional<NodeGroup> retaining(Predicate<Offering> kept) {
        List<Listing> left = offerings().filter(kept).map(Offering::listing).toJavaList();
        return left.isEmpty() ? Optional.empty() : Optional.of(withListings(left));
    }

    /** This group with other amounts: what each new node can allocate, and each of its DaemonSet and static pods. */
    public NodeGroup adjusted(UnaryOperator<Resources> allocatable, UnaryOperator<PodInfo> daemon) {
        IdentityHashMap<Blueprint, Blueprint> resized = new IdentityHashMap<>();
        List<Listing> listings = offerings
                .map(Offering::listing)
                .map(listing -> new Listing(
                        resized.computeIfAbsent(
                                listing.machine(),
                                machine -> machine.withSpec(machine.spec().toBuilder()
                                        .allocatable(
                                                allocatable.apply(machine.spec().allocatable()))
                                        .build())),
                        listing.place(),
                        listing.price()))
                .toJavaList();
        return new NodeGroup(name, settings, members, daemonSets.changedBy(daemon), listings);
    }

    NodeGroup withListings(List<Listing> listings) {
        return new NodeGroup(name, settings, members, daemonSets, listings);
    }

    /** The name of the group's new node with this number, counted from 1. */
    public String newNodeName(int number) {
        return NewNodeNames.of(name, number);
    }

    @Override
    public String toString() {
        return name;
    }
}
