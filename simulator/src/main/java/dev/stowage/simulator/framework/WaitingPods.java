package dev.stowage.simulator.framework;

import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/** The pods that hold a node while they wait for a {@link PermitPlugin}. A decision about any other pod is ignored. */
public interface WaitingPods {
    /** In the order in which they began to wait. */
    List<PodInfo> list();

    /** Ends the pod's wait for this plugin. It is bound once it waits for none. */
    void allow(ObjectKey pod, String plugin);

    /** Takes the pod's node away, and parks it under this plugin. */
    void reject(ObjectKey pod, String plugin, String reason);
}
