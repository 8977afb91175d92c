package dev.stowage.estimator.changes;

import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Comparator;

/** What people know some pods by: their Deployment rather than its ReplicaSet, or a pod itself if nothing controls it. */
public record WorkloadName(String kind, ObjectKey key) implements Comparable<WorkloadName> {
    private static final Comparator<WorkloadName> ORDER =
            Comparator.comparing(WorkloadName::key).thenComparing(WorkloadName::kind);

    public static WorkloadName of(PodInfo pod) {
        Owner workload = pod.workload();
        return new WorkloadName(workload.kind(), new ObjectKey(pod.namespace(), workload.name()));
    }

    static WorkloadName of(Workload workload) {
        return new WorkloadName(workload.kind(), workload.key());
    }

    @Override
    public int compareTo(WorkloadName other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return kind + " " + key;
    }
}
