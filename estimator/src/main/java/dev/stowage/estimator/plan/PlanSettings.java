package dev.stowage.estimator.plan;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.PodOrderer;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.internal.packing.PackingSettings;
import dev.stowage.simulator.SchedulerPluginRunner;
import java.util.List;

/** What a {@link Planner} was configured with. The limiter leaves out the groups' sizes. */
record PlanSettings(
        SchedulerPluginRunner runner,
        List<Expander> expanders,
        Limiter limiter,
        Strategy strategy,
        int priorityCutoff,
        Workloads workloads) {

    /** Whether a workload may get nodes for only some of its pods. */
    enum Workloads {
        IN_PART,
        WHOLE
    }

    PackingSettings packing() {
        return new PackingSettings(
                runner,
                PodOrderer.decreasing(),
                Limiter.all(List.of(Limiter.groupSize(), limiter)),
                PackingSettings.DEFAULT_STEPS);
    }
}
