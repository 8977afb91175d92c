package dev.stowage.estimator.groups;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A cluster's node groups: those that NodeGroup objects declare or, without any, one for each pool label. Immutable. */
public final class NodeGroups {
    private final Vector<NodeGroup> groups;
    private final Vector<String> warnings;

    NodeGroups(Vector<NodeGroup> groups, Vector<String> warnings) {
        this.groups = groups;
        this.warnings = warnings;
    }

    /**
     * Finds pools by the labels of the well-known providers.
     *
     * @throws InputException for a NodeGroup object that is not valid
     */
    public static NodeGroups of(Cluster cluster) {
        return new GroupFinder(cluster, PoolLabels.known()).find();
    }

    /** As {@link #of}, with a label of the caller's choice. */
    public static NodeGroups byLabel(Cluster cluster, String key) {
        return new GroupFinder(cluster, PoolLabels.only(key)).find();
    }

    /** Sorted by name. */
    public Vector<NodeGroup> all() {
        return groups;
    }

    public Vector<String> warnings() {
        return warnings;
    }

    /** The group that a node belongs to. */
    public Optional<NodeGroup> groupOf(NodeSpec node) {
        return groups.find(group -> group.contains(node)).toJavaOptional();
    }

    /** What a node costs, whether it exists or is planned. Empty if that is not known, which never means that it is free. */
    public Optional<BigDecimal> priceOf(NodeSpec node) {
        return groupOf(node).flatMap(group -> group.offeringLike(node).pricePerHour());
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

    NodeGroups with(Vector<NodeGroup> otherGroups, Vector<String> otherWarnings) {
        return new NodeGroups(otherGroups, otherWarnings);
    }
}
