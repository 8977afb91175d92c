package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.workloads.PodFactory;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;

/** A controller of pods, such as a Deployment, a DaemonSet, a Job or an Argo Rollout. Immutable. */
public final class Workload {
    private final WorkloadSpec spec;
    private final PodFactory pods;

    Workload(PodFactory pods) {
        this.pods = pods;
        spec = pods.spec();
    }

    public String kind() {
        return spec.id().kind();
    }

    public ObjectKey key() {
        return spec.id().key();
    }

    public Selector selector() {
        return spec.selector();
    }

    /** How many pods it wants at once. Of no meaning for a DaemonSet. */
    public int replicas() {
        return spec.wanted();
    }

    /** Whether it is a Job or a CronJob that is to run no pod. */
    public boolean isSuspended() {
        return spec.job() != null && spec.wanted() == 0;
    }

    /** A pod as this workload would create it now: after admission, and with what that has added to its running pods. The name ends in the number. */
    public PodInfo newPod(int number) {
        return pods.numbered(number);
    }

    /** The pod that this workload would create under a name of the caller's choice. */
    public PodInfo newPod(String name) {
        return pods.named(name);
    }

    @Override
    public String toString() {
        return spec.id().toString();
    }
}
