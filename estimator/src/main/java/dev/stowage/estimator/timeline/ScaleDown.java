package dev.stowage.estimator.timeline;

import java.time.Duration;

/**
 * When the autoscaler removes a node. Immutable.
 *
 * @param unneededTime how long a node must have been unneeded
 * @param utilizationThreshold a node is needed while its pods request this share of it, or more
 */
public record ScaleDown(Duration unneededTime, double utilizationThreshold) {
    /** The Cluster Autoscaler's: ten minutes, and half of a node. */
    public static final ScaleDown DEFAULT = new ScaleDown(Duration.ofMinutes(10), 0.5);

    public ScaleDown {
        if (unneededTime.isNegative() || !(utilizationThreshold >= 0 && utilizationThreshold <= 1)) {
            throw new IllegalArgumentException(
                    "scale-down needs a time of zero or more and a threshold from 0 to 1, not " + unneededTime + " and "
                            + utilizationThreshold);
        }
    }
}
