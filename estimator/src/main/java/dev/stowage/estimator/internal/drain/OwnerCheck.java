package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks that a pod's controller exists and wants enough replicas, as far as the input can tell. */
final class OwnerCheck {
    private record Name(String namespace, Owner owner) {}

    private final Map<Name, Workload> workloads = new HashMap<>();
    /** The kinds of which the input has most of the running pods' controllers. A dump without the others proves nothing. */
    private final Lazy<Set<String>> dumpedKinds;

    OwnerCheck(Cluster cluster) {
        cluster.workloads()
                .forEach(workload -> workloads.put(
                        new Name(
                                workload.key().namespace(),
                                new Owner(workload.kind(), workload.key().name())),
                        workload));
        dumpedKinds = Lazy.of(() -> {
            Map<String, Integer> lead = new HashMap<>();
            cluster.state().nodes().stream()
                    .flatMap(node -> node.pods().toJavaStream())
                    .flatMap(pod -> Stream.ofNullable(pod.owner())
                            .filter(Owner::isBuiltIn)
                            .map(owner -> new Name(pod.namespace(), owner)))
                    .distinct()
                    .forEach(name ->
                            lead.merge(name.owner().kind(), workloads.containsKey(name) ? 1 : -1, Integer::sum));
            lead.values().removeIf(found -> found <= 0);
            return lead.keySet();
        });
    }

    Optional<Obstacle> against(PodInfo pod, int minReplicas) {
        Owner owner = pod.owner();
        if (owner == null || !owner.isBuiltIn() || workloads.isEmpty()) {
            return Optional.empty();
        }
        Workload workload = workloads.get(new Name(pod.namespace(), owner));
        if (workload == null) {
            return !workloads.containsKey(new Name(pod.namespace(), pod.workload()))
                            && dumpedKinds.get().contains(owner.kind())
                    ? Optional.of(Obstacle.of(
                                    Obstacle.Reason.CONTROLLER_NOT_FOUND,
                                    pod,
                                    "its " + owner.kind() + " " + owner.name() + " is not in the input")
                            .liftedBy(
                                    "save the controller too, or give --skip-nodes-with-custom-controller-pods=false"))
                    : Optional.empty();
        }
        return owner.kind().startsWith("Replica") && workload.replicas() < minReplicas
                ? Optional.of(Obstacle.of(
                                Obstacle.Reason.MIN_REPLICAS_REACHED,
                                pod,
                                workload + " wants " + Phrases.count(workload.replicas(), "replica")
                                        + ", and min-replica-count is " + minReplicas)
                        .liftedBy("lower --min-replica-count"))
                : Optional.empty();
    }
}
