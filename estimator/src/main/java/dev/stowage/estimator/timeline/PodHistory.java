package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.util.Optional;

/**
 * One pod's wait for a node. A StatefulSet's replacement has the name of its predecessor and a history of its own. Immutable.
 *
 * @param createdAt zero for a pod of the input
 * @param pendingFrom its creation, or the time at which it lost its last scheduling gate
 * @param pendingUntil its binding, its deletion or the end of the run
 * @param lastRejection for a pod that got no node, the plugins that rejected its last attempt, with the reasons if there was only one
 */
public record PodHistory(
        PodInfo pod,
        Outcome outcome,
        Optional<String> node,
        Duration createdAt,
        Duration pendingFrom,
        Duration pendingUntil,
        int attempts,
        Optional<String> lastRejection) {
    /** How the wait ended. */
    public enum Outcome {
        BOUND,
        /** It was deleted before it got a node. */
        DELETED,
        /** It still had no node when the run ended. */
        WAITING
    }

    public Optional<Duration> boundAt() {
        return node.map(unused -> pendingUntil);
    }

    public Duration waited() {
        return pendingUntil.minus(pendingFrom);
    }
}
