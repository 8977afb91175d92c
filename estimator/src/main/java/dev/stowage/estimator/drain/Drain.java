package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** The answer to "can these nodes go?". Get it from a {@link Drainer}. Immutable. */
public final class Drain {
    private final Vector<NodeDrain> nodes;
    private final PendingRoom pending;
    private final Vector<NotEvaluated> notEvaluated;
    private final Vector<String> warnings;
    private final boolean assumesNoBudgets;

    Drain(
            Vector<NodeDrain> nodes,
            PendingRoom pending,
            Vector<NotEvaluated> notEvaluated,
            Vector<String> warnings,
            boolean assumesNoBudgets) {
        this.nodes = nodes;
        this.pending = pending;
        this.notEvaluated = notEvaluated;
        this.warnings = warnings;
        this.assumesNoBudgets = assumesNoBudgets;
    }

    /** Nodes that go together are in the order in which to drain them, once all of them are cordoned. */
    public Vector<NodeDrain> nodes() {
        return nodes;
    }

    public Vector<NodeDrain> removable() {
        return nodes.filter(NodeDrain::removable);
    }

    public Optional<NodeDrain> node(String name) {
        return nodes.find(node -> node.name().equals(name)).toJavaOptional();
    }

    /** The pending pods that were given room before any node was drained. */
    public Vector<Assignment> pendingPlaced() {
        return pending.placed();
    }

    /** The pending pods that have no room even then. */
    public Vector<PodInfo> stillPending() {
        return pending.left();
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

    /** What the removable nodes cost. Empty if one has no price. It is a saving only if they can go together. */
    public Optional<BigDecimal> savingPerHour(NodeGroups groups) {
        return removable()
                .foldLeft(
                        Optional.of(BigDecimal.ZERO),
                        (sum, node) -> sum.flatMap(
                                known -> groups.priceOf(node.info().spec()).map(known::add)));
    }
}
