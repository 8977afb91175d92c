package dev.stowage.simulator.internal;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.Change;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells a scheduling queue of the changes to a {@link ClusterState}: it adds and deletes the pending pods, and raises every event. */
public final class QueueFeed implements Consumer<Change<?>> {
    private static final Map<String, EventResource<?>> RESOURCES =
            EventResource.ALL.stream().collect(Collectors.toMap(EventResource::kind, resource -> resource));

    private final SchedulingQueue queue;
    private final SnapshotView cluster;
    private final BiConsumer<PodInfo, ClusterChange<?>> woken;

    /** The last argument hears of each pod that an event wakes. */
    public QueueFeed(SchedulingQueue queue, SnapshotView cluster, BiConsumer<PodInfo, ClusterChange<?>> woken) {
        this.queue = queue;
        this.cluster = cluster;
        this.woken = woken;
    }

    @Override
    public void accept(Change<?> change) {
        if (change.kind().equals(Kinds.POD)) {
            change.to(Kinds.POD).ifPresent(pod -> podChanged(pod.before(), pod.after()));
        } else if (change.object() instanceof StorageConverter.Driver driver) {
            raise(EventResource.CSI_DRIVER, driver.name(), driver.name());
        } else {
            Optional.ofNullable(RESOURCES.get(change.kind().name())).ifPresent(resource -> raiseAs(resource, change));
        }
    }

    @SuppressWarnings("unchecked") // An event is about the same value as its kind's table holds.
    private <T> void raiseAs(EventResource<T> resource, Change<?> change) {
        raise(resource, (T) change.before(), (T) change.after());
    }

    private void podChanged(@Nullable PodInfo before, @Nullable PodInfo after) {
        String from = before == null ? null : before.state().nodeName();
        String to = after == null ? null : after.state().nodeName();
        if (after != null && to == null) {
            queue.add(after);
        } else if (before != null && from == null) {
            queue.delete(before.key());
        }
        if (from != null && from.equals(to)) {
            raise(EventResource.BOUND_POD, before, after);
            return;
        }
        // To the other pods, the end of a nomination is the deletion of a pod from that node.
        String left = before == null || from != null ? from : before.state().nominatedNode();
        if (before != null && left != null && !left.equals(to)) {
            podLeft(before, left);
        }
        if (to != null) {
            raise(EventResource.BOUND_POD, null, after);
        }
    }

    /** Raises the event for a pod that no longer holds room on a node. */
    public void podLeft(PodInfo pod, String node) {
        raise(EventResource.BOUND_POD, pod.withState(pod.state().on(node)), null);
    }

    /** Raises the event for a change that the snapshot already shows. */
    public <T> void raise(EventResource<T> resource, @Nullable T before, @Nullable T after) {
        ClusterChange<T> change = ClusterChange.of(resource, before, after);
        queue.onEvent(change.in(cluster.objects())).forEach(pod -> woken.accept(pod, change));
    }
}
