package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What became of the replacements of some evicted pods.
 *
 * @param placed in an order in which each passes the filters
 * @param stranded one obstacle for each pod that found no node
 * @param doubts those of the stranded pods about which there is no answer
 * @param order the order in which the pods returned to the scheduler; empty if they were packed
 */
public record Moves(
        Vector<Assignment> placed,
        Vector<Obstacle> stranded,
        Vector<NotEvaluated> doubts,
        Optional<ReturnOrder> order) {
    public static final Moves NONE = packed(List.of());

    static Moves packed(List<Assignment> placed) {
        return new Moves(Vector.ofAll(placed), Vector.empty(), Vector.empty(), Optional.empty());
    }

    public boolean hold() {
        return stranded.isEmpty();
    }

    /** What became of the pods that were on this node. */
    Moves from(NodeInfo node) {
        Set<ObjectKey> keys = node.pods().map(PodInfo::key).toJavaSet();
        return new Moves(
                placed.filter(move -> keys.contains(move.pod().key())),
                stranded.filter(
                        obstacle -> keys.contains(obstacle.pod().orElseThrow().key())),
                doubts.filter(doubt -> keys.contains(doubt.pod().key())),
                order);
    }

    Moves inOrder(ReturnOrder returned) {
        return new Moves(placed, stranded, doubts, Optional.of(returned));
    }

    /** These moves, with obstacles that say that a packing exists, and that only the scheduler misses it. */
    public Moves despiteAPacking() {
        String cause = "the pods can be packed, but when they return "
                + order.orElseThrow().words() + " the scheduler's own choices leave this one no node";
        return new Moves(
                placed,
                stranded.map(obstacle -> obstacle.reason() != Obstacle.Reason.NO_PLACE_TO_MOVE_PODS
                        ? obstacle
                        : new Obstacle(
                                obstacle.reason(),
                                obstacle.pod(),
                                obstacle.details().prepend(cause),
                                Optional.of("add room, or move this pod first; --assume-packed skips this check"))),
                doubts,
                order);
    }
}
