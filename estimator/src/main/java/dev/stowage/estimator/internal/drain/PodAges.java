package dev.stowage.estimator.internal.drain;

import dev.stowage.snapshot.internal.convert.Timestamps;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** How old pods are at the time of the question. Without a clock or a timestamp, a pod is not old. */
record PodAges(Optional<Instant> now) {
    boolean hasExistedFor(PodInfo pod, Duration span) {
        try {
            return hasPassed(span, Timestamps.parse(pod.createdAt()));
        } catch (InputException problem) {
            throw new InputException("Pod " + pod + ": metadata.creationTimestamp: " + problem.getMessage());
        }
    }

    boolean hasRunFor(PodInfo pod, Duration span) {
        return hasPassed(span, Optional.ofNullable(pod.state().startedAt()));
    }

    private boolean hasPassed(Duration span, Optional<Instant> since) {
        return now.isPresent()
                && since.isPresent()
                && !now.get().isBefore(since.get().plus(span));
    }
}
