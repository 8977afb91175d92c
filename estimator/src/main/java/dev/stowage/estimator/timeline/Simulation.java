package dev.stowage.estimator.timeline;

import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.Optional;

/**
 * The answer to "what happens over time?". Times count from the start of the run. Immutable.
 *
 * @param pods every pod that was ever pending and could be evaluated, in the order of creation
 * @param unplaced why the autoscaler bought no node for pods that still wait, as of its last look
 * @param gated the pods that a scheduling gate still held back at the end
 * @param notEvaluated the pods for which there is no answer; they are in no other list and no figure
 * @param refused the pods that a quota or LimitRange still kept from being created at the end
 * @param objectsNotEvaluated those of the input and of the Timeline
 */
public record Simulation(
        Duration length,
        Ending ending,
        Vector<PodHistory> pods,
        Vector<NodeHistory> nodes,
        Vector<Unplaced> unplaced,
        Vector<PodInfo> gated,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings,
        Vector<Rollout> rollouts,
        Vector<RefusedPods> refused,
        Vector<UnevaluatedObject> objectsNotEvaluated) {
    /** Why a run ended. */
    public enum Ending {
        /** Nothing more could happen. */
        SETTLED,
        /** It reached the time that it was to run until. */
        TIME_REACHED,
        /** It was stopped, since it would not have ended or grew too large. A warning says which. */
        BOUND_HIT
    }

    /** How many nodes the autoscaler ordered. */
    public int nodesAdded() {
        return nodes.count(node -> node.origin() == NodeHistory.Origin.AUTOSCALER);
    }

    /** Empty if no pod was bound. */
    public Optional<Waits> waits() {
        return Waits.of(pods);
    }

    /** Nodes and waiting pods over time. */
    public Vector<Sample> samples() {
        return Sample.series(nodes, pods);
    }

    /** Of all nodes, in a group or not. */
    public Usage usage() {
        return Usage.of(nodes);
    }

    /** The names of the groups that had a node, sorted. */
    public Vector<String> groups() {
        return Vector.ofAll(nodes.toJavaStream()
                .flatMap(node -> node.group().stream())
                .distinct()
                .sorted());
    }

    /** Of one group's nodes, or of those in no group. */
    public Usage usageOf(Optional<String> group) {
        return Usage.of(nodes.filter(node -> node.group().equals(group)));
    }
}
