package dev.stowage.simulator.internal;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.loop.SchedulerLoop;
import dev.stowage.snapshot.internal.state.ClusterState;
import java.lang.invoke.MethodHandles;
import java.time.InstantSource;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Starts a {@link SchedulerLoop} over a state that the caller goes on changing. The loop's own signatures must not show that class. */
public final class LoopBuilders {
    private static @Nullable BiFunction<ClusterState, InstantSource, SchedulerLoop.Builder> factory;

    private LoopBuilders() {}

    /** Called once, by {@link SchedulerLoop}. */
    public static void connect(BiFunction<ClusterState, InstantSource, SchedulerLoop.Builder> constructor) {
        factory = constructor;
    }

    /** Pods and nodes must change through the loop's {@code cluster()}; the loop hears of any other change to the state. */
    public static SchedulerLoop.Builder over(ClusterState state, InstantSource clock) {
        try {
            MethodHandles.lookup().ensureInitialized(SchedulerLoop.class);
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("SchedulerLoop is public", impossible);
        }
        return requireNonNull(factory).apply(state, clock);
    }
}
