package dev.stowage.simulator.framework;

import dev.stowage.snapshot.model.PodInfo;

/** A plugin that has the last word on a pod whose node is reserved, as a gang scheduler does. */
public interface PermitPlugin extends Plugin {
    /** Lets the pod be bound, sends it back to the queue, or holds it on its node for a while. */
    Permit permit(PodInfo pod, String nodeName, WaitingPods waiting);
}
