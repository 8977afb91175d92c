package dev.stowage.controller;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares clusters by all that an answer can depend on. */
public final class Clusters {
    private Clusters() {}

    /** A dump does not know the kinds of which it has no object, and a live cluster does; that is left out. */
    public static Map<String, Object> contents(Cluster cluster) {
        return new TreeMap<>(Map.of(
                "nodes",
                        cluster.state().nodes().stream()
                                .sorted(Comparator.comparing(NodeInfo::name))
                                .toList(),
                "objects", cluster.state().objects().withUnknownKinds(List.of()),
                "pending", cluster.pendingPods(),
                "gated", cluster.gatedPods(),
                "budgets", cluster.budgets(),
                "services", cluster.services(),
                "workloads",
                        cluster.workloads().stream()
                                .map(workload -> List.of(workload.toString(), workload.replicas(), workload.newPod(1)))
                                .toList()));
    }

    public static List<Object> contents(NodeGroups groups) {
        return groups.all()
                .<Object>map(group -> List.of(
                        group.name(),
                        group.members(),
                        group.offerings()
                                .map(Offering::template)
                                .map(template -> List.of(template.spec(), template.slices(), template.daemons()))))
                .toJavaList();
    }
}
