package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Strategy;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.Siblings;
import java.util.function.Supplier;

/** A way to pack one group's nodes. It leaves the problem's snapshot as it found it. */
public interface PackingStrategy {
    Packed pack(PackingProblem problem);

    /** The scheduler and the siblings matter only to {@link Strategy#SCHEDULER}. */
    static PackingStrategy of(Strategy strategy, SchedulerConfiguration scheduler, Supplier<Siblings> siblings) {
        return switch (strategy) {
            case FIRST_FIT -> new FirstFit();
            case TIGHT -> new Tight();
            case SCHEDULER -> new ByScheduler(scheduler, siblings.get());
        };
    }
}
