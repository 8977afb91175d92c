package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks that a pod's built-in controller exists and wants enough replicas, as far as the input can tell. */
final class OwnerCheck {
    private final Cluster cluster;
    private final boolean hasWorkloads;

    /** The kinds of which the input has most of the running pods' controllers. A dump without the others proves nothing. */
    private final Lazy<Set<String>> dumpedKinds = Lazy.of(this::findDumpedKinds);

    OwnerCheck(Cluster cluster) {
        this.cluster = cluster;
        hasWorkloads = !cluster.workloads().isEmpty();
    }

    private Set<String> findDumpedKinds() {
        Set<List<Object>> seen = new HashSet<>();
        Map<String, Integer> lead = new HashMap<>();
        cluster.state()
                .nodes()
                .forEach(node -> node.pods().forEach(pod -> {
                    Owner owner = pod.owner();
                    if (owner != null && owner.isBuiltIn() && seen.add(List.of(pod.namespace(), owner))) {
                        boolean found = cluster.controllerOf(pod)
                                .filter(workload -> workload.kind().equals(owner.kind()))
                                .isPresent();
                        lead.merge(owner.kind(), found ? 1 : -1, Integer::sum);
                    }
                }));
        lead.values().removeIf(found -> found <= 0);
        return lead.keySet();
    }

    Optional<Obstacle> against(PodInfo pod, int minReplicas) {
        Owner owner = pod.owner();
        if (owner == null || !owner.isBuiltIn() || !hasWorkloads) {
            return Optional.empty();
        }
        Optional<Workload> controller = cluster.controllerOf(pod);
        if (controller.isEmpty() && dumpedKinds.get().contains(owner.kind())) {
            return Optional.of(Obstacle.of(
                            Obstacle.Reason.CONTROLLER_NOT_FOUND,
                            pod,
                            "its " + owner.kind() + " " + owner.name() + " is not in the input")
                    .liftedBy("save the controller too, or give --skip-nodes-with-custom-controller-pods=false"));
        }
        return controller
                .filter(workload -> workload.kind().startsWith("Replica") && workload.replicas() < minReplicas)
                .map(workload -> Obstacle.of(
                                Obstacle.Reason.MIN_REPLICAS_REACHED,
                                pod,
                                workload + " wants " + Phrases.count(workload.replicas(), "replica")
                                        + ", and min-replica-count is " + minReplicas)
                        .liftedBy("lower --min-replica-count"));
    }
}
