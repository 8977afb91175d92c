package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Twins;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Binds the pods that were pending before a step, which meet its new nodes before any evicted pod does. Replicas are interchangeable:
 * one that binds while its twin is about to be evicted counts as that twin's move, and the twin's replacement waits in its stead.
 */
final class PendingFirst {
    private final ClusterSnapshot snapshot;
    private final Baseline baseline;

    /** The pods that are still on the leaving nodes, by {@link Twins#kindOf}. */
    private final Lazy<Map<Object, Deque<Assignment>>> twins;

    private final List<Assignment> moves = new ArrayList<>();
    private final List<Assignment> seated = new ArrayList<>();

    /** The leaving nodes are cordoned. */
    PendingFirst(Vector<String> leaving, ClusterSnapshot snapshot, Baseline baseline) {
        this.snapshot = snapshot;
        this.baseline = baseline;
        twins = Lazy.of(() -> evictedFrom(leaving));
    }

    private Map<Object, Deque<Assignment>> evictedFrom(Vector<String> leaving) {
        Map<Object, Deque<Assignment>> byKind = new HashMap<>();
        for (String node : leaving) {
            EvictionRules.evictedFrom(snapshot.nodeInfo(node))
                    .forEach(pod -> byKind.computeIfAbsent(Twins.kindOf(pod), unused -> new ArrayDeque<>())
                            .add(new Assignment(pod, node)));
        }
        return byKind;
    }

    /** Binds what it can in the snapshot, and returns this. A stranded pod may cost a look at every node, so it waits until no twin moves. */
    PendingFirst bind(List<PodInfo> pods, List<String> bought) {
        List<PodInfo> stranded = pods;
        for (int movesBefore = -1; movesBefore < moves.size() && !stranded.isEmpty(); ) {
            movesBefore = moves.size();
            List<PodInfo> queue = stranded;
            stranded = new ArrayList<>();
            while (!queue.isEmpty()) {
                SchedulerRun.Settled settled = baseline.rehearsal().bindRefused(snapshot, queue, bought);
                stranded.addAll(settled.stranded().stream()
                        .map(SchedulerRun.Stranded::pod)
                        .toList());
                queue = swapWithTwins(settled.bound());
            }
        }
        return this;
    }

    /** Returns the pods that have given their places to twins, and wait again. */
    private List<PodInfo> swapWithTwins(List<SchedulerRun.Bound> bound) {
        SchedulerPluginRunner runner = baseline.settings().runner();
        List<PodInfo> again = new ArrayList<>();
        for (SchedulerRun.Bound binding : bound) {
            Deque<Assignment> alike = twins.get().get(Twins.kindOf(binding.pod()));
            if (alike == null || alike.isEmpty()) {
                seated.add(new Assignment(binding.pod(), binding.node()));
            } else {
                Assignment twin = alike.remove();
                PodInfo moved = runner.unschedulePod(snapshot, twin.pod().key(), twin.node());
                runner.unschedulePod(snapshot, binding.pod().key(), binding.node());
                snapshot.forceAddPod(moved, binding.node());
                moves.add(new Assignment(moved, binding.node()));
                again.add(binding.pod());
            }
        }
        return again;
    }

    /** Those of the twins. */
    Vector<Assignment> moves() {
        return Vector.ofAll(moves);
    }

    /** Where pods that were pending go. */
    Vector<Assignment> seated() {
        return Vector.ofAll(seated);
    }
}
