package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/**
 * Hears what a {@link SchedulerLoop} does, on the loop's thread. Every method but {@link #woken} comes when its step is
 * complete, and may change the cluster.
 */
public interface SchedulerListener {
    /** An attempt, counted from 1, ended with the pod bound. */
    default void bound(PodInfo pod, String node, int attempt) {}

    /** An attempt, counted from 1, ended without a node. */
    default void failed(PodInfo pod, Placement placement, int attempt) {}

    /** The pod was nominated to the node. The victims, shown as they were before, have begun to terminate. */
    default void preempted(PodInfo pod, String node, List<PodInfo> victims) {}

    /** A victim's grace period is over and it has left its node, so its name is free for a replacement. */
    default void evicted(PodInfo victim, String node) {}

    /** A change to the cluster made a pod that had failed worth another attempt. */
    default void woken(PodInfo pod, ClusterChange<?> cause) {}

    /** A pod was parked for so long that it is tried again without a cause. */
    default void flushed(PodInfo pod) {}
}
