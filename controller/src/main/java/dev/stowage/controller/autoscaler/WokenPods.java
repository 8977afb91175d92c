package dev.stowage.controller.autoscaler;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.autoscaler.ScalingView;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.queue.QueuedPod;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pods that the scheduling queue has woken since the last look. Take them before the view, so that no change falls between
 * the two. Closing parks them again: one that no group can take until an event of the plugins that refuse it, any other until any event.
 */
final class WokenPods implements AutoCloseable {
    private final SchedulingQueue queue;
    private final List<QueuedPod> woken;
    private final Map<ObjectKey, Set<String>> obstacles = new HashMap<>();

    WokenPods(SchedulingQueue queue) {
        this.queue = queue;
        woken = Stream.generate(queue::poll)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    /** The pods that are still parked. */
    Set<ObjectKey> others() {
        return queue.pods(SchedulingQueue.Stage.UNSCHEDULABLE).stream()
                .map(PodInfo::key)
                .collect(Collectors.toSet());
    }

    /** Each offering may refuse a pod by another plugin, and an event of any of them may make it worth a node. */
    void learnObstacles(Plan plan, ScalingView view, SchedulerPluginRunner runner) {
        Vector<PodInfo> hopeless = plan.unplaced()
                .filter(entry -> entry.cause() == Unplaced.Cause.NEVER_FITS)
                .flatMap(Unplaced::pods);
        if (hopeless.isEmpty()) {
            return;
        }
        ClusterSnapshot snapshot = view.cluster().snapshot();
        for (Offering offering : view.groups().all().flatMap(NodeGroup::offerings)) {
            snapshot.tryOut(() -> {
                NodeInfo node = offering.template().addTo(snapshot, runner, "<trial>");
                for (PodInfo pod : hopeless) {
                    Verdict verdict = runner.startCycle(snapshot, pod).filter(node);
                    if (!verdict.fits()) {
                        obstacles
                                .computeIfAbsent(pod.key(), unused -> new HashSet<>())
                                .add(verdict.plugin());
                    }
                }
                return node;
            });
        }
    }

    @Override
    public void close() {
        woken.forEach(attempt ->
                queue.park(attempt, obstacles.getOrDefault(attempt.pod().key(), Set.of())));
    }
}
