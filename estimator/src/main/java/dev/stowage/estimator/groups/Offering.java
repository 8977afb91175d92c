package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import io.vavr.Lazy;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node that a group can buy: one kind of machine, in one zone, at one price. Get them from {@link NodeGroup#offerings}.
 *
 * <ul>
 *   <li>Immutable, and equal only to itself.
 *   <li>A group may have thousands, so only {@link #template} builds a node. All else reads what the offerings of one
 *       instance type share, and agrees with the template.
 * </ul>
 */
public final class Offering {
    private final NodeGroup group;
    private final Listing listing;
    private final Lazy<List<PodInfo>> daemons;
    private final Lazy<NodeTemplate> template = Lazy.of(this::buildTemplate);

    Offering(NodeGroup group, Listing listing, DaemonSets daemonSets) {
        this.group = group;
        this.listing = listing;
        daemons = Lazy.of(() -> daemonSets.podsOn(listing.machine(), this::admits));
    }

    public NodeGroup group() {
        return group;
    }

    /** Empty if the price is not known, which never means that the node is free. */
    public Optional<BigDecimal> pricePerHour() {
        return listing.price();
    }

    public Optional<String> instanceType() {
        return NodeLabels.instanceType(this::label);
    }

    public Optional<String> zone() {
        return Optional.ofNullable(label(Labels.ZONE));
    }

    /** {@code on-demand}, {@code spot} or {@code reserved}. Empty for a machine of no known instance type that does not say. */
    public Optional<String> capacityType() {
        return NodeLabels.capacityType(this::label);
    }

    /** Whether the machine may use all its CPU only for a part of the time. */
    public boolean isBurstable() {
        return listing.machine().type().filter(InstanceType::isBurstable).isPresent();
    }

    /** The value that a new node has for a label. One that is the node's own name equals no real value. */
    public @Nullable String label(String key) {
        return listing.label(key);
    }

    public List<Taint> taints() {
        return spec().taints();
    }

    /** What a new node can allocate, before its DaemonSet pods. */
    public Resources allocatable() {
        return spec().allocatable();
    }

    /** A new node's own devices. The offerings of one instance type share the list. */
    public List<SliceInfo> slices() {
        return listing.machine().slices();
    }

    public Map<String, NodeCsiDriver> csiDrivers() {
        return spec().csiDrivers();
    }

    /** The DaemonSet and static pods that each new node gets a copy of. Offerings that run the same pods share the list. */
    public List<PodInfo> daemons() {
        return daemons.get();
    }

    /** What {@link #daemons} take from a new node. */
    public Resources daemonRequests() {
        Resources sum = Resources.NONE;
        for (PodInfo daemon : daemons()) {
            sum = sum.plus(daemon.held());
        }
        return sum;
    }

    /** Whether a new node passes a pod's node selector, required node affinity and tolerations. */
    public boolean admits(NodeRules rules) {
        return listing.admits(rules);
    }

    /** The whole node, which is built on the first call. */
    public NodeTemplate template() {
        return template.get();
    }

    private NodeTemplate buildTemplate() {
        NodeSpec spec = spec().plannedCopy(Blueprint.NAME, NodeLabels.merge(spec().labels(), listing.place()))
                .withAnnotations(Labels.NONE.with(NodeGroup.ANNOTATION, group.name()));
        return new NodeTemplate(spec, slices(), daemons());
    }

    private NodeSpec spec() {
        return listing.machine().spec();
    }

    Listing listing() {
        return listing;
    }

    @Override
    public String toString() {
        return Stream.of(Optional.of(group.name()), instanceType(), zone(), capacityType())
                .flatMap(Optional::stream)
                .collect(Collectors.joining(" "));
    }
}
