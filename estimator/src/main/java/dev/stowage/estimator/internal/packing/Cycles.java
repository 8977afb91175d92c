package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import org.jspecify.annotations.Nullable;

/** Starts the scheduling cycles of pods that are numbered by class, each from the last one of its class. */
final class Cycles {
    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final @Nullable SchedulingCycle[] last;

    Cycles(ClusterSnapshot snapshot, SchedulerPluginRunner runner, int classes) {
        this.snapshot = snapshot;
        this.runner = runner;
        last = new SchedulingCycle[classes];
    }

    SchedulingCycle latest(int podClass) {
        return requireNonNull(last[podClass]);
    }

    SchedulingCycle start(int podClass, PodInfo pod) {
        SchedulingCycle before = last[podClass];
        SchedulingCycle cycle = before == null ? runner.startCycle(snapshot, pod) : before.nextInClass(pod);
        last[podClass] = cycle;
        return cycle;
    }
}
