package dev.stowage.estimator.internal.autoscaler;

import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The actions of one look, with their grounds.
 *
 * @param memory for the next look
 * @param nextDue until this time, a look at the same view would do nothing. Empty if it never would
 */
public record ScalingDecision(Growth up, Shrinkage down, ScalingMemory memory, Optional<Instant> nextDue) {
    /**
     * The scale-up.
     *
     * @param plan empty if every pending pod had a place already, or was known to have none
     * @param starting the members that pods are waiting for
     * @param unplacedPods how many pending pods have no place
     */
    public record Growth(
            Vector<Purchase> purchases,
            Vector<Failure> failures,
            Optional<Plan> plan,
            Vector<String> starting,
            int unplacedPods) {}

    /** Order one node, for these pods. */
    public record Purchase(Offering offering, Vector<PodInfo> pods) {}

    /**
     * Delete a machine that did not start, unless it runs pods after all.
     *
     * @param isNew whether to back its group off, which is done once for a machine even if it cannot be deleted
     */
    public record Failure(String node, String group, String cause, boolean isNew) {}

    /**
     * The scale-down.
     *
     * @param unneeded the nodes that could go, each alone, when they were last judged
     * @param kept the little-used nodes that this look found unable to go
     */
    public record Shrinkage(
            Vector<Removal> removals, Vector<Release> releases, Vector<String> unneeded, Vector<NodeDrain> kept) {}

    /**
     * Close a node to new pods, evict its pods if the drain allows it, and delete it once it is empty. It is decided again at each
     * look until the node is gone or released.
     *
     * @param unneededFor empty if the removal began at an earlier look
     */
    public record Removal(NodeDrain drain, String group, Optional<Duration> unneededFor) {}

    /** Call off a node's removal. */
    public record Release(String node, String cause) {}

    /** Why a node stays, for a log or a trace. */
    public static String describe(Obstacle obstacle) {
        return obstacle.pod().map(pod -> pod + ": ").orElse("")
                + obstacle.details().mkString("; ");
    }
}
