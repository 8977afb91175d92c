package dev.stowage.estimator.timeline;

import java.time.Duration;

/**
 * One thing that happened in a run. Immutable.
 *
 * @param subject a pod as {@code namespace/name}, a node, a group, or the kind and name of a Timeline's object
 * @param detail words for people, such as {@code by Node n1 added}; may be empty
 */
public record TraceEntry(Duration at, Kind kind, String subject, String detail) {
    /** What happened to the subject. */
    public enum Kind {
        /** The Timeline applied it. */
        APPLIED,
        /** The Timeline asked for its deletion. */
        DELETED,
        /** A controller made the pod. */
        CREATED,
        REJECTED,
        NOT_EVALUATED,
        /** The parked pod is to be tried again; the detail names the event. */
        WOKEN,
        PREEMPTING,
        BOUND,
        EVICTED,
        FINISHED,
        /** The pod left for another reason than eviction or the end of its run time. */
        REMOVED,
        SCALED_UP,
        NODE_READY,
        /** The node is little used, but cannot be drained. */
        KEPT,
        SCALED_DOWN
    }
}
