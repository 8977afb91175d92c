package dev.stowage.estimator.upgrade;

import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** The answer to "if these nodes are replaced one after another, does it finish?". Get it from an {@link Upgrader}. Immutable. */
public final class Upgrade {
    private final Vector<NodeUpgrade> nodes;
    private final int extraNodes;
    private final Vector<PodInfo> pendingPlaced;
    private final Vector<PodInfo> leftPending;
    private final Vector<NotEvaluated> notEvaluated;
    private final Vector<String> warnings;
    private final boolean assumesNoBudgets;

    Upgrade(
            Vector<NodeUpgrade> nodes,
            int extraNodes,
            Vector<PodInfo> pendingPlaced,
            Vector<PodInfo> leftPending,
            Vector<NotEvaluated> notEvaluated,
            Vector<String> warnings,
            boolean assumesNoBudgets) {
        this.nodes = nodes;
        this.extraNodes = extraNodes;
        this.pendingPlaced = pendingPlaced;
        this.leftPending = leftPending;
        this.notEvaluated = notEvaluated;
        this.warnings = warnings;
        this.assumesNoBudgets = assumesNoBudgets;
    }

    /** False if any node has a blocker, even one that only says that there is no answer. */
    public boolean finishes() {
        return nodes.forAll(node -> node.blockers().isEmpty());
    }

    /** In the order of their replacement. Those after a node that hangs are judged as if its pods had been deleted. */
    public Vector<NodeUpgrade> nodes() {
        return nodes;
    }

    /** The most nodes that the cluster has beyond today's at any time. */
    public int extraNodes() {
        return extraNodes;
    }

    /** The pods that are pending today and get a node on the way, which takes room from the evicted ones. */
    public Vector<PodInfo> pendingPlaced() {
        return pendingPlaced;
    }

    /** The pods that their workloads have lost at the end, though a further new node would take them. They hang nothing. */
    public Vector<PodInfo> leftPending() {
        return leftPending;
    }

    public Vector<NotEvaluated> notEvaluated() {
        return notEvaluated;
    }

    public Vector<String> warnings() {
        return warnings;
    }

    /** Whether the input has no disruption budget, and cannot show that the cluster has none. */
    public boolean assumesNoBudgets() {
        return assumesNoBudgets;
    }
}
