package dev.stowage.controller.autoscaler;

import dev.stowage.controller.live.LiveView;
import dev.stowage.controller.provider.Machine;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One loop's view of the cluster, with the provider's machines in its groups. The provider is asked only if that is needed. */
final class Fleet {
    private final LiveView view;
    private final Lazy<SortedMap<String, Machine>> machines;
    private final Lazy<ClusterSnapshot> snapshot;

    Fleet(LiveView view, NodeProvider provider) {
        this.view = view;
        snapshot = Lazy.of(view.cluster()::snapshot);
        machines = Lazy.of(() -> {
            SortedMap<String, Machine> byName = new TreeMap<>();
            provider.machines().stream()
                    .filter(this::isInItsGroup)
                    .forEach(machine -> byName.put(machine.nodeName(), machine));
            return byName;
        });
    }

    private boolean isInItsGroup(Machine machine) {
        return groupOf(machine)
                .filter(group -> node(machine.nodeName())
                        .map(node -> group.contains(node.spec()))
                        .orElse(true))
                .isPresent();
    }

    private Optional<NodeGroup> groupOf(Machine machine) {
        return groups().all()
                .find(group -> group.name().equals(machine.group()))
                .toJavaOptional();
    }

    Cluster cluster() {
        return view.cluster();
    }

    NodeGroups groups() {
        return view.groups();
    }

    /** By the names of their nodes. These are the only nodes that the autoscaler may touch. */
    SortedMap<String, Machine> machines() {
        return machines.get();
    }

    Optional<NodeInfo> node(String name) {
        return snapshot.get().getNodeInfo(name);
    }

    /** A new snapshot, in which each machine whose Node has not been seen yet stands as its template. */
    ClusterSnapshot withMachinesOnTheirWay(SchedulerPluginRunner runner) {
        ClusterSnapshot expected = cluster().snapshot();
        for (Machine machine : machines().values()) {
            if (node(machine.nodeName()).isEmpty()) {
                Vector<NodeTemplate> templates = groupOf(machine).orElseThrow().templates();
                templates
                        .find(template -> template.zone().equals(machine.zone()))
                        .getOrElse(templates.head())
                        .addTo(expected, runner, machine.nodeName());
            }
        }
        return expected;
    }
}
