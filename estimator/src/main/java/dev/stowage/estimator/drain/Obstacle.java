package dev.stowage.estimator.drain;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * One reason why a node cannot go.
 *
 * @param pod the pod that blocks it or has nowhere to go; empty when the node itself is the reason
 * @param details the figures and objects at fault
 * @param remedy the flag or change that lifts it, in words; empty where none should
 */
public record Obstacle(Reason reason, Optional<PodInfo> pod, Vector<String> details, Optional<String> remedy) {
    /** The Cluster Autoscaler's reasons, and some for what it has no word for. */
    public enum Reason {
        /** No other node takes the pod, or none is left for it after the scheduler's own choices for the others. */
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
        /** Karpenter runs the node, and it or one of its pods has {@code karpenter.sh/do-not-disrupt}. */
        DO_NOT_DISRUPT_ANNOTATION,
        /** Karpenter has registered the node, and still waits for it to start. */
        NOT_INITIALIZED,

        /** The node runs the control plane or etcd. */
        CONTROL_PLANE_NODE,
        NODE_GROUP_MIN_SIZE_REACHED,
        /** The node is in no group. */
        NOT_AUTOSCALED,
        NOT_UNDERUTILIZED,
        /** The node takes pods from others that go. */
        RECEIVES_PODS,
        /** The node's pods fit neither the other nodes nor cheaper new ones. */
        NO_SAVING,
        /** The pods can be packed more cheaply, but the scheduler's own choices leave one of them no node. */
        STRANDED_BY_SCHEDULER,
        /** Pods that are pending today would take the room on the node's replacement. */
        PENDING_PODS,
        /** A workload that has two nodes or zones would be left with one. */
        LOSES_REDUNDANCY,
        MOVE_LIMIT,
        /** The budgets of the node's NodePool let no node go now. */
        NODE_POOL_BUDGET,
        /** The node's NodePool does not consolidate such a node. */
        CONSOLIDATION_DISABLED,
        NO_PRICE,
        /** There is no answer on whether the pod can move, or the node's pods are not in the input. */
        NOT_EVALUATED
    }

    public static Obstacle of(Reason reason, PodInfo pod, String detail) {
        return new Obstacle(reason, Optional.of(pod), Vector.of(detail), Optional.empty());
    }

    public static Obstacle of(Reason reason, String detail) {
        return new Obstacle(reason, Optional.empty(), Vector.of(detail), Optional.empty());
    }

    public Obstacle liftedBy(String change) {
        return new Obstacle(reason, pod, details, Optional.of(change));
    }
}
