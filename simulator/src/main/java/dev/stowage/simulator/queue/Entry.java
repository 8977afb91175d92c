package dev.stowage.simulator.queue;

import dev.stowage.snapshot.model.PodInfo;
import java.time.Instant;
import java.util.Comparator;

/** A pod's record in the queue. Guarded by the queue's lock. What a sorted set orders by changes only outside that set. */
final class Entry {
    static final Comparator<Entry> BY_PRIORITY = (a, b) -> a.pod.priority() != b.pod.priority()
            ? Integer.compare(b.pod.priority(), a.pod.priority())
            : Long.compare(a.turn, b.turn);
    static final Comparator<Entry> BY_BACKOFF = (a, b) -> {
        int order = a.readyAt.compareTo(b.readyAt);
        return order != 0 ? order : Long.compare(a.turn, b.turn);
    };

    final ParkedPods.Link onShelf = new ParkedPods.Link(this);
    final ParkedPods.Link byAge = new ParkedPods.Link(this);

    PodInfo pod;
    SchedulingQueue.Stage stage = SchedulingQueue.Stage.GATED;

    /** Rises with the time at which the pod came or last failed. */
    long turn;

    int attempts;
    Instant failedAt = Instant.MIN;
    Instant readyAt = Instant.MIN;

    Entry(PodInfo pod, long turn) {
        this.pod = pod;
        this.turn = turn;
    }
}
