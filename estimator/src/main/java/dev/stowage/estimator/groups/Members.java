package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Vector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A group's nodes when it was found, and the machines that were on their way to it. Immutable. */
final class Members {
    final Vector<String> names;
    final Vector<NodeSpec> launched;
    /** The nodes that a disruption budget is a share of. */
    final int initialised;
    /** Those of them that already count against a budget. */
    final int disrupted;

    private final Set<String> all = new HashSet<>();

    Members(List<NodeInfo> nodes, List<NodeSpec> launched) {
        names = Vector.ofAll(nodes.stream().map(NodeInfo::name).sorted());
        this.launched = Vector.ofAll(launched);
        names.forEach(all::add);
        launched.forEach(node -> all.add(node.name()));
        List<NodeSpec> counted = nodes.stream()
                .map(NodeInfo::spec)
                .filter(node -> node.ready() || node.labels().has("karpenter.sh/initialized"))
                .toList();
        initialised = counted.size();
        disrupted = (int) counted.stream()
                .filter(node -> !node.ready() || node.taints().stream().anyMatch(LifeCycleTaints::isLeaving))
                .count();
    }

    boolean contains(String name) {
        return all.contains(name);
    }
}
