package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.PodOrderer;
import dev.stowage.simulator.SchedulerPluginRunner;

/** What an estimator was configured with. {@code steps} is the budget for each pass over existing nodes and for each group. */
public record PackingSettings(SchedulerPluginRunner runner, PodOrderer orderer, Limiter limiter, long steps) {
    public static final long DEFAULT_STEPS = 200_000_000;
}
