package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.workloads.PodFactory;
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The DaemonSets that the input lacks, and that are known only by their pods. Such a pod's node affinity names just its own
 * node, so the DaemonSet is taken to run on a new node if it runs on every recorded one that its other rules admit.
 */
final class InferredDaemonSets {
    private InferredDaemonSets() {}

    static void startOn(Set<String> newNodes, List<NodeSpec> recorded, ClusterState state, PodWriter writer) {
        if (recorded.isEmpty() || newNodes.isEmpty()) {
            return;
        }
        List<ObjectId> unknown = state.controllers().stream()
                .filter(id -> id.kind().equals("DaemonSet")
                        && state.objects().workload(id).isEmpty()
                        && state.countPodsOf(id) > 0)
                .sorted()
                .toList();
        for (ObjectId id : unknown) {
            List<PodInfo> pods = state.podsOf(id);
            Set<String> served = pods.stream()
                    .flatMap(pod -> PodFactory.nodeOf(pod).stream())
                    .collect(Collectors.toSet());
            PodInfo sample = Collections.min(pods, Comparator.comparing(PodInfo::key));
            NodeRules rules = sample.shape().nodeRules().requiring(null);
            Predicate<NodeSpec> admits = node -> rules.selects(node) && rules.tolerates(node);
            if (recorded.stream().filter(admits).allMatch(node -> served.contains(node.name()))) {
                newNodes.stream()
                        .sorted()
                        .filter(name -> !served.contains(name)
                                && admits.test(state.snapshot().nodeInfo(name).spec()))
                        .forEach(name ->
                                writer.seat(PodFactory.pinned(sample.replacement(id.name() + "-" + name), name), name));
            }
        }
    }
}
