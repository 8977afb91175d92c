package dev.stowage.estimator.internal.waves;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;

/**
 * One way in which the scheduler may go about a plan, played as far as some wave. Immutable.
 *
 * @param bound all the pods that it has bound so far, in that order
 * @param stranded the others; empty before the first play too
 */
public record Trial(
        Habits habits,
        FrozenSnapshot cluster,
        List<PodInfo> pending,
        Vector<SchedulerRun.Bound> bound,
        List<SchedulerRun.Stranded> stranded) {

    /** How this scheduler breaks ties, and the order of its queue. */
    record Habits(SchedulerRun scheduler, Comparator<PodInfo> order, SchedulerPluginRunner runner) {}

    static Trial unplayed(Habits habits, FrozenSnapshot cluster, List<PodInfo> pods) {
        return new Trial(habits, cluster, pods, Vector.empty(), List.of());
    }

    /** Adds the nodes at once, with their DaemonSet pods, and lets the scheduler settle. */
    Trial after(Seq<WavePlan.Arrival> wave) {
        ClusterSnapshot snapshot = cluster.open();
        wave.forEach(node -> node.offering().template().addTo(snapshot, habits.runner(), node.name()));
        SchedulerRun.Settled settled = habits.scheduler()
                .play(snapshot, pending.stream().sorted(habits.order()).toList());
        return new Trial(
                habits,
                snapshot.freeze(),
                settled.stranded().stream().map(SchedulerRun.Stranded::pod).toList(),
                bound.appendAll(settled.bound()),
                settled.stranded());
    }
}
