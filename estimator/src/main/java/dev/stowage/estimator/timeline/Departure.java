package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.model.PodInfo;
import java.util.Optional;

/** A pod that has left the cluster, and whose controller is yet to hear of it. */
record Departure(PodInfo pod, Optional<String> node, Cause cause) {
    enum Cause {
        /** A Timeline deleted it, or it was terminating already. */
        DELETED,
        /** It was preempted, or its node was drained, tainted or deleted. */
        EVICTED,
        FINISHED,
        /** Its own controller took it away. */
        RETIRED
    }
}
