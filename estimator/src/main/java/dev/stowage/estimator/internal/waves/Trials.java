package dev.stowage.estimator.internal.waves;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.KubernetesVersion;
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

    /** One trial in so many has another order than the queue's own. */
    private static final int REORDERED_ONE_IN = 3;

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
        Lazy<FrozenSnapshot> other = Lazy.of(() -> withOlderScoresIfUnsure(cluster));
        return Vector.range(0, count).map(number -> {
            Trial trial = Trial.unplayed(
                    new Trial.Habits(scheduler.withSeed(number), orderOf(number), runner),
                    number / REORDERED_ONE_IN % 2 == 0 ? cluster : other.get(),
                    pods);
            return Lazy.of(() -> number % 2 == 0 ? trial.after(Vector.empty()) : trial);
        });
    }

    /** Where nothing tells the version, half the trials score a node's balance as the versions before 1.36 do. */
    private static FrozenSnapshot withOlderScoresIfUnsure(FrozenSnapshot cluster) {
        KubernetesVersion version = cluster.objects().version();
        if (!version.equals(KubernetesVersion.NEWEST)) {
            return cluster;
        }
        ClusterSnapshot snapshot = cluster.open();
        snapshot.update(objects -> objects.withVersion(version.without(Behaviour.BALANCE_SCORED_BY_CHANGE)));
        return snapshot.freeze();
    }

    /** Of the trials with another order, the first has the reverse and the others a shuffle. */
    private static Comparator<PodInfo> orderOf(int number) {
        if (number % REORDERED_ONE_IN != REORDERED_ONE_IN - 1) {
            return SchedulerRun.QUEUE_ORDER;
        } else if (number == REORDERED_ONE_IN - 1) {
            return BY_PRIORITY.thenComparing(SchedulerRun.QUEUE_ORDER.reversed());
        }
        return BY_PRIORITY
                .thenComparingLong(pod ->
                        new SplittableRandom(((long) number << 32) + pod.name().hashCode()).nextLong())
                .thenComparing(PodInfo::key);
    }
}
