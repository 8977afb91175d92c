package dev.stowage.simulator.framework;

import dev.stowage.snapshot.model.PodInfo;

/** Narrows an event down to the pods that it may help. It runs under the queue's lock: be quick, and do not call the queue. */
@FunctionalInterface
public interface QueueingHint<T> {
    /** The hint of {@link ClusterEvent#wakesAll}. The queue knows its answer without asking. */
    QueueingHint<?> ALWAYS = (pod, change) -> true;

    /**
     * Must be true if the change can turn the plugin's rejection of the pod into a pass on some node, or adds a node that
     * the plugin may pass. A needless yes costs one attempt; a wrong no leaves the pod parked. An exception counts as yes.
     */
    boolean mayHelp(PodInfo pod, ClusterChange<T> change);
}
