package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cluster's node groups: those of NodeGroup objects and NodePools, and one for each other pool that its nodes name. Immutable. */
public final class NodeGroups {
    private final Vector<NodeGroup> groups;
    private final Vector<String> warnings;
    private final MachineMaker machines;
    /** The groups that state a price, which holds for their nodes even where the group is left out. */
    private final Vector<NodeGroup> priced;

    private final Map<String, NodeGroup> byName = new HashMap<>();
    private final Map<String, NodeGroup> byMember = new HashMap<>();

    NodeGroups(Vector<NodeGroup> groups, MachineMaker machines) {
        this(
                groups,
                Vector.empty(),
                machines,
                groups.filter(group -> group.statedPrice().isPresent()));
    }

    private NodeGroups(
            Vector<NodeGroup> groups, Vector<String> warnings, MachineMaker machines, Vector<NodeGroup> priced) {
        this.groups = groups;
        this.warnings = warnings;
        this.machines = machines;
        this.priced = priced;
        for (NodeGroup group : groups) {
            byName.put(group.name(), group);
            group.members().forEach(member -> byMember.putIfAbsent(member, group));
            group.launched().forEach(node -> byMember.putIfAbsent(node.name(), group));
        }
    }

    /**
     * Finds pools by the labels of the well-known providers, and prices them from the built-in table.
     *
     * @throws InputException for a NodeGroup, NodePool or EC2NodeClass that is not valid
     */
    public static NodeGroups of(Cluster cluster) {
        return finder().find(cluster);
    }

    /** As {@link #of}, with a label of the caller's choice. */
    public static NodeGroups byLabel(Cluster cluster, String key) {
        return finder().withLabel(key).find(cluster);
    }

    /** A finder with the options of {@link #of}. */
    public static GroupFinder finder() {
        return GroupFinder.DEFAULT;
    }

    /** Sorted by name. */
    public Vector<NodeGroup> all() {
        return groups;
    }

    /** What an answer about these groups must say, such as where its prices come from. */
    public Vector<String> warnings() {
        return warnings;
    }

    /** The group that a node belongs to. */
    public Optional<NodeGroup> groupOf(NodeSpec node) {
        return Optional.ofNullable(
                node.planned() ? byName.get(node.annotations().get(NodeGroup.ANNOTATION)) : byMember.get(node.name()));
    }

    /** What a node costs, whether it exists or is planned. Empty if that is not known, which never means that it is free. */
    public Optional<BigDecimal> priceOf(NodeSpec node) {
        return statedPriceOf(node)
                .or(() -> typeOf(node).flatMap(type -> NodePrices.of(type, node.labels()::get, node)));
    }

    private Optional<BigDecimal> statedPriceOf(NodeSpec node) {
        return groupOf(node)
                .or(() -> priced.find(group -> group.contains(node)).toJavaOptional())
                .flatMap(NodeGroup::statedPrice);
    }

    /** The node that would replace this one: its group's offering that is most like it or, for a node in no group, a fresh copy. */
    public NodeTemplate templateFor(NodeInfo node) {
        NodeGroup group = groupOf(node.spec()).orElseGet(() -> {
            Cluster cluster = machines.cluster();
            Blueprint copy = new TypicalMember(List.of(node), LifeCycleTaints.KNOWN, cluster)
                    .blueprints()
                    .get(0);
            return new NodeGroup(
                    "",
                    GroupSettings.derived(false, LifeCycleTaints.KNOWN),
                    new Members(List.of(), List.of()),
                    new DaemonSets(cluster),
                    List.of(machines.listing(copy, Labels.NONE)));
        });
        return group.offeringLike(node.spec()).template();
    }

    /** The catalogue's entry for the instance type that a node's labels name. */
    public Optional<InstanceType> typeOf(NodeSpec node) {
        return machines.typeOf(node.labels());
    }

    /**
     * Only the groups of these names.
     *
     * @throws InputException if there is no group of one of the names
     */
    public NodeGroups only(Collection<String> names) {
        List<String> known = groups.map(NodeGroup::name).toJavaList();
        for (String name : names) {
            if (!known.contains(name)) {
                String hint = Suggestions.didYouMean(name, known);
                throw new InputException("there is no node group \"" + name + "\""
                        + (hint.isEmpty() && !known.isEmpty() ? "; the groups are " + String.join(", ", known) : hint));
            }
        }
        return with(groups.filter(group -> names.contains(group.name())), warnings);
    }

    /** Only the groups of NodeGroup objects, which are those that an autoscaler is given to manage. */
    public NodeGroups declared() {
        return with(groups.filter(NodeGroup::isDeclared), warnings);
    }

    /** Without the offerings in these zones, as when they are down. A group that has no other is left out, with a warning. */
    public NodeGroups outside(Seq<String> zones) {
        Vector<NodeGroup> left = Vector.empty();
        Vector<String> notes = warnings;
        for (NodeGroup group : groups) {
            Optional<NodeGroup> rest = group.retaining(
                    offering -> offering.zone().filter(zones::contains).isEmpty());
            if (rest.isPresent()) {
                left = left.append(rest.get());
            } else {
                Vector<String> own = group.offerings()
                        .map(offering -> offering.zone().orElseThrow())
                        .distinct();
                notes = notes.append(
                        "group " + group.name() + " is left out, since it is only in " + own.mkString(" and "));
            }
        }
        return with(left, notes);
    }

    /**
     * A group that may also buy every other priced type of its cloud and architecture, in its zones and with its labels
     * and taints. A NodePool stays as it is, and so does a group whose price is not the catalogue's.
     */
    public NodeGroup withOtherTypes(NodeGroup group) {
        Offering first = group.offerings().head();
        Optional<InstanceType> present = first.listing().machine().type();
        if (group.isNodePool()
                || group.statedPrice().isPresent()
                || present.flatMap(InstanceType::cloud).isEmpty()) {
            return group;
        }
        Vector<Optional<String>> offered =
                group.offerings().map(Offering::instanceType).distinct();
        Vector<InstanceType> others = machines.catalogue()
                .typesOf(present.orElseThrow().cloud().orElseThrow())
                .filter(type -> type.architecture().equals(present.orElseThrow().architecture())
                        && type.onDemandPrice().isPresent()
                        && !offered.contains(Optional.of(type.name())));
        List<Blueprint> inZones = group.offerings()
                .filter(offering -> offering.instanceType().equals(first.instanceType()))
                .map(Offering::listing)
                .map(listing -> listing.machine()
                        .withLabels(NodeLabels.merge(listing.machine().labels(), listing.place())))
                .toJavaList();
        List<Listing> listings =
                new ArrayList<>(group.offerings().map(Offering::listing).asJava());
        machines.retyped(inZones, others, node -> group.contains(node.spec())).stream()
                .filter(listing -> listing.machine().spec().allocatable().memory() > 0)
                .forEach(listings::add);
        return group.withListings(listings);
    }

    NodeGroups with(Vector<NodeGroup> otherGroups, Vector<String> otherWarnings) {
        return new NodeGroups(otherGroups, otherWarnings, machines, priced);
    }

    /** What must be said of the catalogue's prices for these nodes and for the offerings. */
    List<String> priceNotes(List<NodeInfo> nodes) {
        NodePrices prices = new NodePrices();
        for (NodeInfo node : nodes) {
            if (statedPriceOf(node.spec()).isEmpty()) {
                prices.see(typeOf(node.spec()), node.labels()::get, node.spec());
            }
        }
        for (NodeGroup group : groups.filter(group -> group.statedPrice().isEmpty())) {
            for (Offering offering : group.offerings()) {
                Blueprint machine = offering.listing().machine();
                prices.see(machine.type(), offering::label, machine.spec());
            }
        }
        return prices.notes();
    }
}
