package dev.stowage.estimator.internal.autoscaler;

import java.time.Instant;
import java.util.Set;

/** What one look leaves for the next. All of it may be forgotten, as in a crash: timers and backoffs then start again. Immutable. */
public final class ScalingMemory {
    public static final ScalingMemory EMPTY =
            new ScalingMemory(Growing.Memory.EMPTY, Shrinking.Memory.EMPTY, Backoff.NONE);

    final Growing.Memory growing;
    final Shrinking.Memory shrinking;
    final Backoff backoff;

    ScalingMemory(Growing.Memory growing, Shrinking.Memory shrinking, Backoff backoff) {
        this.growing = growing;
        this.shrinking = shrinking;
        this.backoff = backoff;
    }

    /** After a group has refused an order, or one of its machines has been given up. */
    public ScalingMemory afterFailure(String group, Instant now) {
        return new ScalingMemory(growing, shrinking, backoff.afterFailure(group, now));
    }

    /** The groups that may not grow at this time. */
    public Set<String> backedOffGroups(Instant now) {
        return backoff.groupsAt(now);
    }
}
