package dev.stowage.simulator.queue;

import dev.stowage.snapshot.model.PodInfo;
import java.time.Instant;
import java.util.Comparator;

/** A pod's record in the queue. Guarded by the queue's lock. What a heap orders by changes only outside that heap. */
final class Entry {
    static final Comparator<Entry> BY_PRIORITY = (a, b) -> a.pod.priority() != b.pod.priority()
            ? Integer.compare(b.pod.priority(), a.pod.priority())
            : Long.compare(a.turn, b.turn);

    /** Ties need no order: such pods become active together. */
    static final Comparator<Entry> BY_BACKOFF = (a, b) -> a.readyAt.compareTo(b.readyAt);

    final ParkedPods.Link onShelf = new ParkedPods.Link(this);
    final ParkedPods.Link byAge = new ParkedPods.Link(this);

    PodInfo pod;
    SchedulingQueue.Stage stage = SchedulingQueue.Stage.GATED;

    /** Rises with the time at which the pod came or last failed. */
    long turn;

    int heapPosition;
    int attempts;
    Instant failedAt = Instant.MIN;
    Instant readyAt = Instant.MIN;

    Entry(PodInfo pod, long turn) {
        this.pod = pod;
        this.turn = turn;
    }
}
