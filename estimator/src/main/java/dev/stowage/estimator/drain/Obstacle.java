package dev.stowage.estimator.drain;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * Why a node cannot go.
 *
 * @param pod the pod that blocks it or has nowhere to go; empty when the node itself is the reason
 * @param details the figures and objects at fault
 */
public record Obstacle(Reason reason, Optional<PodInfo> pod, Vector<String> details) {
    /** The Cluster Autoscaler's reasons, and some for what it has no word for. */
    public enum Reason {
        /** No other node takes the pod. */
        NO_PLACE_TO_MOVE_PODS,
        /** No known controller would create the pod again. */
        NOT_REPLICATED,
        CONTROLLER_NOT_FOUND,
        MIN_REPLICAS_REACHED,
        UNMOVABLE_KUBE_SYSTEM_POD,
        NOT_SAFE_TO_EVICT_ANNOTATION,
        LOCAL_STORAGE_REQUESTED,
        NOT_ENOUGH_PDB,
        /** Several budgets select the pod, which the eviction API refuses. */
        MULTIPLE_PDBS,
        SCALE_DOWN_DISABLED_ANNOTATION,
        /** The node runs the control plane or etcd. */
        CONTROL_PLANE_NODE,
        NODE_GROUP_MIN_SIZE_REACHED,
        /** The node is in no group. */
        NOT_AUTOSCALED,
        NOT_UNDERUTILIZED,
        /** The node takes pods from others that go. */
        RECEIVES_PODS,
        /** There is no answer on whether the pod can move. */
        NOT_EVALUATED
    }

    static Obstacle of(Reason reason, PodInfo pod, String detail) {
        return new Obstacle(reason, Optional.of(pod), Vector.of(detail));
    }

    static Obstacle of(Reason reason, String detail) {
        return new Obstacle(reason, Optional.empty(), Vector.of(detail));
    }
}
