package dev.stowage.estimator.upgrade;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.internal.NewNodeNames;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The new node that takes each old one's place. */
final class Replacements {
    private record Successor(String name, String group, NodeTemplate template) {}

    private final Map<String, Successor> byOldName = new LinkedHashMap<>();

    Replacements(Cluster cluster, NodeGroups groups, List<String> oldNames) {
        ClusterSnapshot snapshot = cluster.snapshot();
        NewNodeNames names = new NewNodeNames(name -> snapshot.getNodeInfo(name).isPresent());
        for (String oldName : oldNames) {
            NodeInfo old = snapshot.nodeInfo(oldName);
            String group = groups.groupOf(old.spec()).map(NodeGroup::name).orElse(oldName);
            byOldName.put(oldName, new Successor(names.next(group), group, groups.templateFor(old)));
        }
    }

    /** In the order in which they are replaced. */
    List<String> oldNames() {
        return List.copyOf(byOldName.keySet());
    }

    String nameFor(String oldName) {
        return requireNonNull(byOldName.get(oldName)).name();
    }

    /** Adds the old node's replacement, with its DaemonSet pods. */
    NodeInfo add(ClusterSnapshot snapshot, SchedulerPluginRunner runner, String oldName) {
        Successor successor = requireNonNull(byOldName.get(oldName));
        return successor.template().addTo(snapshot, runner, successor.name());
    }

    /** Adds one further node of each kind and zone that the upgrade brings to the old node's group. */
    Vector<NodeInfo> addSpares(ClusterSnapshot snapshot, SchedulerPluginRunner runner, String oldName) {
        String group = requireNonNull(byOldName.get(oldName)).group();
        return Vector.ofAll(byOldName.values())
                .filter(successor -> successor.group().equals(group))
                .distinctBy(Successor::template)
                .map(successor -> successor.template().addTo(snapshot, runner, successor.name() + "-spare"));
    }
}
