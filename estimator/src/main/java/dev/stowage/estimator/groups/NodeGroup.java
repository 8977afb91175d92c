package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Nodes that a cloud creates from one description. Immutable. */
public final class NodeGroup {
    /** The annotation that names the group of a node that Stowage has planned. */
    static final String ANNOTATION = "stowage.dev/node-group";

    private final String name;
    private final GroupSettings settings;
    private final SortedSet<String> members;
    private final Vector<NodeTemplate> templates;

    NodeGroup(String name, GroupSettings settings, List<NodeInfo> members, List<NodeTemplate> templates) {
        this.name = name;
        this.settings = settings;
        this.members = members.stream().map(NodeInfo::name).collect(Collectors.toCollection(TreeSet::new));
        this.templates = Vector.ofAll(templates);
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

    public Optional<BigDecimal> pricePerHour() {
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
        return Vector.ofAll(members);
    }

    /** Whether the node is one of the members, or was made from one of the templates. */
    public boolean contains(NodeSpec node) {
        return node.planned() ? name.equals(node.annotations().get(ANNOTATION)) : members.contains(node.name());
    }

    /** One for each zone that the group spans, sorted by zone. Never empty. */
    public Vector<NodeTemplate> templates() {
        return templates;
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
