package dev.stowage.simulator.loop;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.internal.QueueFeed;
import dev.stowage.simulator.queue.QueuedPod;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the parts of a loop share. A pod that waits for Permit is in the snapshot, but the cluster's state still has it as pending. */
final class LoopState {
    final ClusterState cluster;
    final ClusterSnapshot snapshot;
    final SchedulingQueue queue;
    final SchedulerListener listener;
    final QueueFeed events;
    final ClaimEvents claims;
    /** When each victim of preemption will be gone, in the order in which they were chosen. */
    final Map<ObjectKey, Instant> victims = new LinkedHashMap<>();

    LoopState(ClusterState cluster, SchedulingQueue queue, SchedulerListener listener) {
        this.cluster = cluster;
        this.queue = queue;
        this.listener = listener;
        snapshot = cluster.snapshot();
        events = new QueueFeed(queue, snapshot, listener::woken);
        claims = new ClaimEvents(snapshot, events);
        cluster.subscribe(change -> change.to(Kinds.RESOURCE_CLAIM)
                .ifPresentOrElse(claim -> claims.confirm(claim.object().key()), () -> events.accept(change)));
    }

    void nominate(PodInfo pod, @Nullable String node) {
        cluster.putPod(pod.withState(pod.state().withNominatedNode(node)), null);
    }

    /** Also for a nominee that the loop was never given. */
    void endNomination(PodInfo pod) {
        if (cluster.pod(pod.key()).isPresent()) {
            nominate(pod, null);
        } else {
            snapshot.update(objects -> objects.withoutNomination(pod));
            events.podLeft(pod, requireNonNull(pod.state().nominatedNode()));
        }
    }

    void park(QueuedPod attempt, Placement placement) {
        queue.park(attempt, placement.rejectedBy()).ifPresent(cause -> listener.woken(attempt.pod(), cause));
    }
}
