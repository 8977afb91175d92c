package dev.stowage.estimator.internal.waves;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Chooses the trials that a plan must hold under. Each breaks ties in its own way, and they take turns in three kinds:
 *
 * <ol>
 *   <li>The scheduler has settled on the existing nodes when the first wave comes, and its queue has its own order.
 *   <li>The same with another order: the reverse the first time, and then a shuffle.
 *   <li>The first wave is there before any pod is tried, since a scheduler that has left pods pending may be behind or
 *       down. Pods that do not exist yet always meet it first: no autoscaler adds a node for them before that.
 * </ol>
 */
final class Trials {

    private static final int MOST = 12;
    private static final int KINDS = 3;
    private static final int REORDERED = 1;
    private static final int NODES_FIRST = 2;

    /** Pods times nodes, over all trials of one wave. A large plan gets fewer trials, and chance matters less to it. */
    private static final long STEPS = 3_000_000;

    /** What a pod costs to play whatever the cluster's size, as so many more nodes. */
    private static final int OVERHEAD = 100;

    /** A new DaemonSet pod goes first among its equals, as in a simulation: on a new node it is there before any other. */
    private static final Comparator<PodInfo> BY_PRIORITY = Comparator.comparingInt(PodInfo::priority)
            .thenComparing(pod -> pod.isDaemon() && pod.state().phase() == PodState.Phase.PLANNED)
            .reversed();

    private Trials() {}

    static Vector<Lazy<Trial>> of(
            SchedulerRun scheduler,
            SchedulerPluginRunner runner,
            FrozenSnapshot cluster,
            List<PodInfo> pods,
            int nodes) {
        int count = (int) Math.max(1, Math.min(MOST, STEPS / Math.max(1, (long) pods.size() * (nodes + OVERHEAD))));
        Lazy<FrozenSnapshot> other = Lazy.of(() -> withOlderScoresIfUnsure(cluster));
        boolean podsExist = pods.stream().allMatch(pod -> pod.state().phase() != PodState.Phase.PLANNED);
        return Vector.range(0, count).map(number -> {
            Trial trial = Trial.unplayed(
                    new Trial.Habits(scheduler.withSeed(number), orderOf(number), runner),
                    number % 2 == 0 ? cluster : other.get(),
                    pods);
            return Lazy.of(() -> podsExist && number % KINDS == NODES_FIRST ? trial : trial.after(Vector.empty()));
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

    private static Comparator<PodInfo> orderOf(int number) {
        if (number % KINDS != REORDERED) {
            return BY_PRIORITY.thenComparing(SchedulerRun.QUEUE_ORDER);
        } else if (number == REORDERED) {
            return BY_PRIORITY.thenComparing(SchedulerRun.QUEUE_ORDER.reversed());
        }
        return BY_PRIORITY
                .thenComparingLong(pod ->
                        new SplittableRandom(((long) number << 32) + pod.name().hashCode()).nextLong())
                .thenComparing(PodInfo::key);
    }
}
