package dev.stowage.controller.autoscaler;

import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.simulator.SchedulerPluginRunner;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How the autoscaler decides. */
record Policy(
        SchedulerPluginRunner runner, Planner planner, Drainer drainer, Duration unneededTime, Duration provisionTime) {
    private static final Duration LONGEST_BETWEEN_REVIEWS = Duration.ofMinutes(1);

    /** Looking for nodes to remove costs a pass over the cluster, so not every loop does it. */
    Duration betweenReviews() {
        return Collections.min(List.of(unneededTime.dividedBy(10), LONGEST_BETWEEN_REVIEWS));
    }
}
