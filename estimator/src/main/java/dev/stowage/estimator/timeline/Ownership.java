package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.input.InputInternals;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which pods each workload has. A Deployment's pods are its own, whatever ReplicaSet stands between. */
final class Ownership {
    private final Map<ObjectKey, Optional<Owner>> replicaSetOwners = new HashMap<>();
    private final Map<ObjectId, Set<ObjectKey>> pods = new HashMap<>();

    /** The ReplicaSets that a Timeline applies stand alone, whatever their names suggest. */
    Ownership(List<Workload> workloads, List<ObjectKey> appliedReplicaSets) {
        appliedReplicaSets.forEach(key -> replicaSetOwners.put(key, Optional.empty()));
        workloads.stream()
                .filter(workload -> workload.kind().equals("ReplicaSet"))
                .forEach(replicaSet -> replicaSetOwners.put(replicaSet.key(), InputInternals.ownerOf(replicaSet)));
    }

    /** Empty for a pod that no controller would replace. */
    Optional<ObjectId> controllerOf(PodInfo pod) {
        Owner owner = pod.owner();
        if (owner == null || pod.isMirror() || owner.kind().equals("Node")) {
            return Optional.empty();
        }
        Optional<Owner> above = owner.kind().equals("ReplicaSet")
                ? replicaSetOwners.get(new ObjectKey(pod.namespace(), owner.name()))
                : null;
        Owner top = above == null
                ? pod.workload()
                : above.filter(parent -> parent.kind().equals("Deployment")).orElse(owner);
        return Optional.of(new ObjectId(top.kind(), new ObjectKey(pod.namespace(), top.name())));
    }

    void add(PodInfo pod) {
        controllerOf(pod)
                .ifPresent(id -> pods.computeIfAbsent(id, unused -> new LinkedHashSet<>())
                        .add(pod.key()));
    }

    void remove(PodInfo pod) {
        controllerOf(pod).map(pods::get).ifPresent(owned -> owned.remove(pod.key()));
    }

    /** A view, with the oldest first. */
    Set<ObjectKey> podsOf(ObjectId controller) {
        return Collections.unmodifiableSet(pods.getOrDefault(controller, Set.of()));
    }
}
