package dev.stowage.controller.autoscaler;

import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;

/** What the autoscaler writes to the API server, and what it reads from there when the snapshot's lag could do harm. */
interface ApiServer {
    Optional<Node> node(String name);

    /** Finished pods included. */
    List<Pod> podsOn(String node);

    /** Adds a taint, in place of any with its key. */
    void taint(String node, Taint taint);

    void untaint(String node, String key);

    /** Gives the scheduler time to see new taints, and to finish the bindings that it had begun before. */
    void awaitScheduler();

    /** Asks the eviction API, and says whether it agreed. */
    boolean evict(Pod pod);

    /** Records an Event about a pod, if it can. */
    void tell(ObjectKey pod, String reason, String message);
}
