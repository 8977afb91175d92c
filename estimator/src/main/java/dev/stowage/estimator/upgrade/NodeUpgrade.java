package dev.stowage.estimator.upgrade;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** The replacement of one node. Get it from an {@link Upgrade}. Immutable. */
public final class NodeUpgrade {
    private final String name;
    private final String replacement;
    private final Vector<Vector<PodInfo>> rounds;
    private final Vector<Assignment> moves;
    private final Vector<PodInfo> waiting;
    private final Vector<Obstacle> blockers;

    NodeUpgrade(
            String name,
            String replacement,
            Vector<Vector<PodInfo>> rounds,
            Vector<Assignment> moves,
            Vector<PodInfo> waiting,
            Vector<Obstacle> blockers) {
        this.name = name;
        this.replacement = replacement;
        this.rounds = rounds;
        this.moves = moves;
        this.waiting = waiting;
        this.blockers = blockers;
    }

    public String name() {
        return name;
    }

    /** The name that Stowage gives the new node. */
    public String replacement() {
        return replacement;
    }

    /** The pods evicted in each round. A round starts once the replacements of the one before are ready. */
    public Vector<Vector<PodInfo>> rounds() {
        return rounds;
    }

    /** Where the evicted pods go. One that goes to an old node is evicted again with it. */
    public Vector<Assignment> moves() {
        return moves;
    }

    /** The evicted pods that are still pending when the node is empty. They are down until a later node has room. */
    public Vector<PodInfo> waiting() {
        return waiting;
    }

    /** What hangs the drain for good, and the evicted pods that no new node would ever take. */
    public Vector<Obstacle> blockers() {
        return blockers;
    }

    @Override
    public String toString() {
        return name + ": " + rounds + (blockers.isEmpty() ? "" : ", blocked by " + blockers);
    }
}
