package dev.stowage.simulator.queue;

import java.time.Duration;
import java.util.Optional;

/**
 * The queue's times and switches.
 *
 * @param initialBackoff the wait after a first failure; it doubles with each further one, up to {@code maxBackoff}
 * @param flushAfter how long a pod stays parked if no event wakes it; empty for ever
 */
public record QueueSettings(Duration initialBackoff, Duration maxBackoff, Optional<Duration> flushAfter, Hints hints) {
    /** kube-scheduler's: backoff from 1 to 10 seconds, a flush after 5 minutes, and hints. */
    public static final QueueSettings DEFAULT = new QueueSettings(
            Duration.ofSeconds(1), Duration.ofSeconds(10), Optional.of(Duration.ofMinutes(5)), Hints.ON);

    /** Whether hints are asked. When they are not, an event wakes all the pods of the plugins that subscribe to it. */
    public enum Hints {
        ON,
        OFF
    }

    public QueueSettings {
        if (initialBackoff.compareTo(Duration.ZERO) <= 0 || maxBackoff.compareTo(initialBackoff) < 0) {
            throw new IllegalArgumentException("backoff must start above zero and not shrink, but goes from "
                    + initialBackoff + " to " + maxBackoff);
        }
        if (flushAfter.filter(after -> after.compareTo(Duration.ZERO) <= 0).isPresent()) {
            throw new IllegalArgumentException("the flush must come after more than " + flushAfter.get());
        }
    }

    public QueueSettings withBackoff(Duration initial, Duration max) {
        return new QueueSettings(initial, max, flushAfter, hints);
    }

    public QueueSettings withoutFlush() {
        return new QueueSettings(initialBackoff, maxBackoff, Optional.empty(), hints);
    }

    public QueueSettings withHints(Hints changed) {
        return new QueueSettings(initialBackoff, maxBackoff, flushAfter, changed);
    }

    Duration backoffAfter(int attempts) {
        Duration backoff = initialBackoff;
        for (int i = 1; i < attempts && backoff.compareTo(maxBackoff) < 0; i++) {
            backoff = backoff.plus(backoff);
        }
        return backoff.compareTo(maxBackoff) < 0 ? backoff : maxBackoff;
    }
}
