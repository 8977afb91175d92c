package dev.stowage.snapshot.internal;

import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;

/** Names the workload of which a pod is a replica. */
public record WorkloadKey(String namespace, Owner workload) {

    public static WorkloadKey of(PodInfo pod) {
        return new WorkloadKey(pod.namespace(), pod.workload());
    }
}
