package dev.stowage.simulator.queue;

import dev.stowage.snapshot.model.PodInfo;

/** A pod that was taken from the queue for one attempt. Hand it back with {@link SchedulingQueue#done} or {@link SchedulingQueue#park}. */
public final class QueuedPod {
    final QueueEntry entry;
    final EventLog.Mark takenAt;
    private final PodInfo pod;
    private final int attempt;

    QueuedPod(QueueEntry entry, EventLog.Mark takenAt) {
        this.entry = entry;
        this.takenAt = takenAt;
        pod = entry.pod;
        attempt = entry.attempts;
    }

    /** The pod as it was when it was taken. */
    public PodInfo pod() {
        return pod;
    }

    /** Which attempt this is, counted from 1. */
    public int attempt() {
        return attempt;
    }

    @Override
    public String toString() {
        return pod + " (attempt " + attempt + ")";
    }
}
