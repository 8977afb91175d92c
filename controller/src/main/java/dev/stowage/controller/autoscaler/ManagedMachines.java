package dev.stowage.controller.autoscaler;

import static java.util.Objects.requireNonNull;

import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.autoscaler.ScalingView.Order;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The provider's machines in the managed groups, at one look. These are the only nodes that the autoscaler may touch. */
final class ManagedMachines {
    private final ClusterSnapshot snapshot;
    private final Map<String, NodeGroup> groups = new HashMap<>();
    private final SortedMap<String, Machine> byNode = new TreeMap<>();

    ManagedMachines(List<Machine> all, Cluster cluster, NodeGroups managed) {
        snapshot = cluster.snapshot();
        managed.all().forEach(group -> groups.put(group.name(), group));
        for (Machine machine : all) {
            NodeGroup group = groups.get(machine.group());
            if (group != null && nodeOf(machine.nodeName()).map(group::contains).orElse(true)) {
                byNode.put(machine.nodeName(), machine);
            }
        }
    }

    private Optional<NodeSpec> nodeOf(String name) {
        return snapshot.getNodeInfo(name).map(NodeInfo::spec);
    }

    boolean has(String node) {
        return byNode.containsKey(node);
    }

    Machine named(String node) {
        return requireNonNull(byNode.get(node));
    }

    /** Empty if the Node has not been seen. */
    Optional<Boolean> readinessOf(String node) {
        return nodeOf(node).map(NodeSpec::ready);
    }

    Vector<Order> orders(NodeProvider provider) {
        return Vector.ofAll(byNode.values())
                .map(machine -> new Order(
                        machine.nodeName(), offeringOf(machine), machine.requestedAt(), provider.hasFailed(machine)));
    }

    private Offering offeringOf(Machine machine) {
        NodeGroup group = requireNonNull(groups.get(machine.group()));
        return nodeOf(machine.nodeName())
                .map(group::offeringLike)
                .orElseGet(() -> group.offerings()
                        .find(offering -> offering.zone().equals(machine.zone()))
                        .getOrElse(group.offerings().head()));
    }
}
