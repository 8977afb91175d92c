package dev.stowage.simulator.queue;

import dev.stowage.snapshot.model.PodInfo;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A pod's record in the queue. Guarded by the queue's lock. What a heap orders by changes only outside that heap. */
final class QueueEntry {
    static final Comparator<QueueEntry> BY_PRIORITY = (a, b) -> a.pod.priority() != b.pod.priority()
            ? Integer.compare(b.pod.priority(), a.pod.priority())
            : Long.compare(a.turn, b.turn);

    /** Ties need no order: such pods become active together. */
    static final Comparator<QueueEntry> BY_BACKOFF = (a, b) -> a.compareReadyTo(b.readySecond, b.readyNano);

    PodInfo pod;
    SchedulingQueue.Stage stage = SchedulingQueue.Stage.GATED;

    /** Rises with the time at which the pod came or last failed. */
    long turn;

    /** Its shelf, while it is parked. */
    ParkedPods.@Nullable Shelf shelf;

    /** Where it is on its shelf or in its heap. */
    int position;

    int attempts;
    Instant failedAt = Instant.MIN;

    // When its backoff ends. Not an Instant, which would cost a second cache miss for every pod that an event wakes.
    private long readySecond = Instant.MIN.getEpochSecond();
    private int readyNano;

    QueueEntry(PodInfo pod, long turn) {
        this.pod = pod;
        this.turn = turn;
    }

    Instant readyAt() {
        return Instant.ofEpochSecond(readySecond, readyNano);
    }

    void backOffUntil(Instant end) {
        readySecond = end.getEpochSecond();
        readyNano = end.getNano();
    }

    boolean isReadyAt(Instant now) {
        return compareReadyTo(now.getEpochSecond(), now.getNano()) <= 0;
    }

    private int compareReadyTo(long second, int nano) {
        return readySecond != second ? Long.compare(readySecond, second) : Integer.compare(readyNano, nano);
    }
}
