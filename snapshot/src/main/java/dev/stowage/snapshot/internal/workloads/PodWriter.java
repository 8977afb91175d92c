package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;

/** How the controllers' decisions reach a cluster. Whoever writes to it tells the {@link ControllerManager} of each pod that leaves. */
public interface PodWriter {
    /** Why a pod leaves. */
    enum Cause {
        /** A user deleted it, or it was terminating already. */
        DELETED,
        /** It was preempted, or its node was drained, tainted or deleted. */
        EVICTED,
        FINISHED,
        /** Its own controller took it away. */
        RETIRED
    }

    /** Adds a pod that waits for the scheduler. */
    void create(PodInfo pod, String why);

    /** Adds a DaemonSet's pod, which is pinned to the node. It may take its room there at once, before any other pod does. */
    void seat(PodInfo pod, String node);

    /** Removes a pod, and tells whether it was there. */
    boolean remove(ObjectKey pod, Cause cause);

    /** Whether a numbered replica may not have this name, though no pod has it now. */
    default boolean isReserved(ObjectKey pod) {
        return false;
    }

    /** Hears that a workload which has so many other pods has replaced an evicted one. */
    default void replaced(ObjectId workload, int others) {}
}
