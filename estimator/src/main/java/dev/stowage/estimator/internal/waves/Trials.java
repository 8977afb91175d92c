package dev.stowage.estimator.internal.waves;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Chooses the trials that a plan must hold under. They differ in their tie-breaks, in the order of the queue, and in
 * whether the scheduler has settled on the existing nodes before the first wave comes. The first has the queue's own
 * order, and has settled.
 */
final class Trials {
    private static final int MOST = 12;
    private static final int OTHER = 3;

    /** Pods times nodes, over all trials of one wave. A large plan gets fewer trials, and chance matters less to it. */
    private static final long STEPS = 20_000_000;

    private static final Comparator<PodInfo> BY_PRIORITY =
            Comparator.comparingInt(PodInfo::priority).reversed();

    private Trials() {}

    static Vector<Lazy<Trial>> of(
            SchedulerRun scheduler,
            SchedulerPluginRunner runner,
            FrozenSnapshot cluster,
            List<PodInfo> pods,
            int nodes) {
        int count = (int) Math.max(1, Math.min(MOST, STEPS / Math.max(1, (long) pods.size() * nodes)));
        return Vector.range(0, count).map(number -> {
            Trial trial = Trial.unplayed(
                    new Trial.Habits(scheduler.withSeed(number), orderOf(number), runner), cluster, pods);
            return Lazy.of(() -> number % 2 == 0 ? trial.after(Vector.empty()) : trial);
        });
    }

    /** Every third trial has another order than the queue's own: the first of them the reverse, and the others a shuffle. */
    static Comparator<PodInfo> orderOf(int number) {
        if (number % OTHER != OTHER - 1) {
            return SchedulerRun.QUEUE_ORDER;
        } else if (number == OTHER - 1) {
            return BY_PRIORITY.thenComparing(SchedulerRun.QUEUE_ORDER.reversed());
        }
        return BY_PRIORITY
                .thenComparingLong(pod ->
                        new SplittableRandom(((long) number << 32) + pod.name().hashCode()).nextLong())
                .thenComparing(PodInfo::key);
    }
}
