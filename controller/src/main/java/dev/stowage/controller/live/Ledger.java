package dev.stowage.controller.live;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.DraSnapshot;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The snapshot and the queue that the parts of a {@link LiveSnapshot} write to, under its lock. */
final class Ledger {
    final ClusterSnapshot snapshot = new ClusterSnapshot();
    final SchedulingQueue queue;

    /** Counts the changes to anything that node groups are derived from. */
    private long groupRevision;

    Ledger(SchedulingQueue queue) {
        this.queue = queue;
    }

    /** Tells the queue of a change that the snapshot already shows. */
    <T> void raise(EventResource<T> resource, @Nullable T before, @Nullable T after) {
        if (!Objects.equals(before, after)) {
            queue.onEvent(ClusterChange.of(resource, before, after).in(snapshot.objects()));
        }
    }

    void changeDevices(UnaryOperator<DraSnapshot> change) {
        snapshot.update(objects -> objects.withDra(change.apply(objects.dra())));
    }

    /**
     * A snapshot frees a pod's claims and drops a node's slices along with them. In a live cluster other controllers do that,
     * later, and their writes arrive as changes of their own.
     */
    void keepingDevices(Runnable change) {
        DraSnapshot devices = snapshot.objects().dra();
        change.run();
        changeDevices(changed -> devices);
    }

    void outdateGroups() {
        groupRevision++;
    }

    long groupRevision() {
        return groupRevision;
    }
}
