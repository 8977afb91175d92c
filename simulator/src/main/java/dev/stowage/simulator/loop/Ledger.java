package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.queue.QueuedPod;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the parts of a loop share: the snapshot, the queue, where each pod is, and the way from a change to its event. */
final class Ledger {
    final ClusterSnapshot snapshot;
    final SchedulingQueue queue;
    final SchedulerListener listener;
    final ClaimEvents claims;

    /** The node of each bound pod. A pod that waits for Permit is in the snapshot, but not here. */
    final Map<ObjectKey, String> nodeOf = new HashMap<>();

    /** When each victim of preemption will be gone, in the order in which they were chosen. */
    final Map<ObjectKey, Instant> victims = new LinkedHashMap<>();

    Ledger(ClusterSnapshot snapshot, SchedulingQueue queue, SchedulerListener listener) {
        this.snapshot = snapshot;
        this.queue = queue;
        this.listener = listener;
        claims = new ClaimEvents(snapshot, change -> announce(change, snapshot, queue, listener));
        snapshot.listNodeInfos().forEach(node -> node.pods().forEach(pod -> nodeOf.put(pod.key(), node.name())));
    }

    private static void announce(
            ClusterChange<?> change, SnapshotView cluster, SchedulingQueue queue, SchedulerListener listener) {
        queue.onEvent(change.in(cluster.objects())).forEach(pod -> listener.woken(pod, change));
    }

    /** Raises the event for a change that the snapshot already shows. Two absences are no change. */
    <T> void raise(EventResource<T> resource, @Nullable T before, @Nullable T after) {
        if (before != null || after != null) {
            announce(ClusterChange.of(resource, before, after), snapshot, queue, listener);
        }
    }

    void raisePod(String node, @Nullable PodInfo before, @Nullable PodInfo after) {
        raise(
                EventResource.BOUND_POD,
                before == null ? null : on(node, before),
                after == null ? null : on(node, after));
    }

    private static PodInfo on(String node, PodInfo pod) {
        PodState was = pod.state();
        return pod.withState(
                new PodState(was.phase(), node, was.ready(), was.terminating(), null, was.gates(), was.resized()));
    }

    /** Queues a new version of a pending pod, which holds its place on its nominated node if it has one. */
    void enqueue(PodInfo pod) {
        Optional<PodInfo> old = queue.get(pod.key()).filter(other -> !other.equals(pod));
        queue.add(pod);
        old.ifPresent(this::endNomination);
        snapshot.update(objects -> objects.withNomination(pod));
    }

    void nominate(PodInfo pod, @Nullable String node) {
        enqueue(pod.withState(pod.state().withNominatedNode(node)));
    }

    /** To the other pods, the end of a nomination is the deletion of a pod from that node. */
    void endNomination(PodInfo pod) {
        String node = pod.state().nominatedNode();
        if (node != null) {
            snapshot.update(objects -> objects.withoutNomination(pod));
            raisePod(node, pod, null);
        }
    }

    void park(QueuedPod attempt, Placement placement) {
        queue.park(attempt, placement.rejectedBy()).ifPresent(cause -> listener.woken(attempt.pod(), cause));
    }
}
