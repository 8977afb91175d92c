package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.vavr.Lazy;
import java.util.function.Supplier;

/** A controller of pods: a Deployment, ReplicaSet, ReplicationController, StatefulSet, DaemonSet, Job or CronJob. Immutable. */
public final class Workload {
    private final WorkloadSpec spec;
    private final Lazy<PodInfo> prototype;

    Workload(WorkloadSpec spec, Supplier<PodInfo> prototype) {
        this.spec = spec;
        this.prototype = Lazy.of(prototype);
    }

    public String kind() {
        return spec.kind();
    }

    public ObjectKey key() {
        return spec.key();
    }

    public Selector selector() {
        return spec.selector();
    }

    /** How many pods it wants at once. Of no meaning for a DaemonSet. */
    public int replicas() {
        return spec.replicas().orElse(1);
    }

    /** A pod as this workload would create it now, after admission. The name ends in the number. */
    public PodInfo newPod(int number) {
        return spec.numbered(prototype.get(), number);
    }

    /** The pod that this workload would create under a name of the caller's choice. */
    public PodInfo newPod(String name) {
        return prototype.get().replacement(name);
    }

    WorkloadSpec spec() {
        return spec;
    }

    @Override
    public String toString() {
        return kind() + " " + key();
    }
}
