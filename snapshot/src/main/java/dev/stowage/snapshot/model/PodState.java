package dev.stowage.snapshot.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a pod is in its life.
 *
 * @param nodeName the {@code spec.nodeName} that the pod came with; placing it in a snapshot does not change this
 * @param resized what a pod that is being resized holds on its node, where that differs from its spec
 * @param startedAt when the kubelet took the pod on. Replicas share their state, so it is kept only where a rule reads
 *     it: for a pod with {@link #DO_NOT_DISRUPT}
 */
public record PodState(
        Phase phase,
        @Nullable String nodeName,
        boolean ready,
        boolean terminating,
        @Nullable String nominatedNode,
        List<String> gates,
        @Nullable Resources resized,
        @Nullable Instant startedAt) {
    /** Karpenter's annotation that protects a pod, for good or for some time from its start. */
    public static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

    /** A pod that its controller is yet to create. */
    public static final PodState PLANNED = planned(List.of());

    /** Kubernetes' phases, and one before them for a pod that does not exist yet. */
    public enum Phase {
        PLANNED,
        PENDING,
        RUNNING,
        FINISHED
    }

    /** A state with no known start. */
    public PodState(
            Phase phase,
            @Nullable String nodeName,
            boolean ready,
            boolean terminating,
            @Nullable String nominatedNode,
            List<String> gates,
            @Nullable Resources resized) {
        this(phase, nodeName, ready, terminating, nominatedNode, gates, resized, null);
    }

    static PodState planned(List<String> gates) {
        return new PodState(Phase.PLANNED, null, false, false, null, gates, null);
    }

    /** The state of a pod whose kubelet no longer answers, and which may have been evicted for that. */
    public PodState unready(boolean evicted) {
        return new PodState(phase, nodeName, false, terminating || evicted, nominatedNode, gates, resized, startedAt);
    }

    public PodState withNominatedNode(@Nullable String node) {
        return new PodState(phase, nodeName, ready, terminating, node, gates, resized, startedAt);
    }

    /** This state for a pod that is on a node. */
    public PodState on(String node) {
        return new PodState(phase, node, ready, terminating, null, gates, resized, startedAt);
    }

    /** This state for a pod that has got ready on a node. */
    public PodState runningOn(String node) {
        return new PodState(Phase.RUNNING, node, true, terminating, null, List.of(), resized, startedAt);
    }
}
