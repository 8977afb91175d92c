package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Nodes that a cloud creates from one description: a node pool, a scale set or a Karpenter NodePool. Immutable. */
public final class NodeGroup {
    /** The annotation that names the group of a node that Stowage has planned. */
    static final String ANNOTATION = "stowage.dev/node-group";

    private final String name;
    private final GroupSettings settings;
    private final SortedSet<String> members;
    private final DaemonSets daemonSets;
    private final Lazy<Vector<Offering>> offerings;

    NodeGroup(
            String name,
            GroupSettings settings,
            Collection<String> members,
            DaemonSets daemonSets,
            Supplier<List<Listing>> listings) {
        this.name = name;
        this.settings = settings;
        this.members = new TreeSet<>(members);
        this.daemonSets = daemonSets;
        offerings = Lazy.of(() -> Vector.ofAll(listings.get().stream()
                .map(listing -> new Offering(this, listing, daemonSets))
                .toList()));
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

    /** The price of every offering, if they all have the same. */
    public Optional<BigDecimal> pricePerHour() {
        Optional<BigDecimal> first = offerings().head().pricePerHour();
        return offerings().forAll(offering -> offering.pricePerHour().equals(first)) ? first : Optional.empty();
    }

    /** Whether this is a Karpenter NodePool. Karpenter chooses each node's zone and type, where a cloud's group may not. */
    public boolean isNodePool() {
        return settings.isNodePool();
    }

    /** A NodePool's weight, or else 0. A pod gets a new node from the heaviest group that can take it, whatever the price. */
    public int weight() {
        return settings.weight();
    }

    /** The {@link #maxSize}, or a NodePool's limits. */
    public Vector<GroupLimit> limits() {
        return isNodePool()
                ? Vector.ofAll(settings.limits().entrySet())
                        .map(limit -> GroupLimit.ofPool(name, limit.getKey(), limit.getValue()))
                : Vector.ofAll(maxSize().stream().map(most -> GroupLimit.maxSize(name, most)));
    }

    /** A NodePool's {@code minValues}: for each label, how many values it must have among the offerings that could hold a new node's pods. */
    public SortedMap<String, Integer> minValues() {
        return Collections.unmodifiableSortedMap(settings.minValues());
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
        return Vector.ofAll(members);
    }

    /** Whether the node is one of the members, or was made from one of the templates. */
    public boolean contains(NodeSpec node) {
        return node.planned() ? name.equals(node.annotations().get(ANNOTATION)) : members.contains(node.name());
    }

    /** What the group can buy, in a fixed order. Never empty. They are made on the first call. */
    public Vector<Offering> offerings() {
        return offerings.get();
    }

    /** The offering that is most like a node of this group: by instance type first, then by zone, then by capacity type. */
    public Offering offeringLike(NodeSpec node) {
        Optional<String> type = NodeLabels.instanceType(node.labels()::get);
        Optional<String> capacityType = NodeLabels.capacityType(node.labels()::get);
        String zone = node.labels().get(Labels.ZONE);
        return offerings()
                .toJavaStream()
                .min(Comparator.<Offering, Boolean>comparing(
                                offering -> !offering.instanceType().equals(type))
                        .thenComparing(offering -> !Objects.equals(offering.label(Labels.ZONE), zone))
                        .thenComparing(offering -> !offering.capacityType().equals(capacityType)))
                .orElseThrow();
    }

    /** The template of each offering. */
    public Vector<NodeTemplate> templates() {
        return offerings().map(Offering::template);
    }

    /** This group with only some of its offerings, or empty if none is left. */
    Optional<NodeGroup> retaining(Predicate<Offering> kept) {
        List<Listing> left = offerings().filter(kept).map(Offering::listing).toJavaList();
        return left.isEmpty()
                ? Optional.empty()
                : Optional.of(new NodeGroup(name, settings, members, daemonSets, () -> left));
    }

    /** The name of the group's new node with this number, counted from 1. */
    public String newNodeName(int number) {
        return name + "-new-" + number;
    }

    @Override
    public String toString() {
        return name;
    }
}
