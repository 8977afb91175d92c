package dev.stowage.estimator.timeline;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/**
 * One node's time in a run. Immutable.
 *
 * @param createdAt when it was ordered or applied; zero for a node of the input
 * @param readyAt empty if it was still on its way at the end
 * @param lifetime from its creation to its removal or the end of the run: a cloud charges for the start-up too
 * @param cost empty unless it had a price all that time
 */
public record NodeHistory(
        String name,
        Optional<String> group,
        Origin origin,
        Duration createdAt,
        Optional<Duration> readyAt,
        Optional<Duration> removedAt,
        Duration lifetime,
        Optional<BigDecimal> cost) {
    /** Where a node came from. */
    public enum Origin {
        INPUT,
        TIMELINE,
        AUTOSCALER
    }
}
