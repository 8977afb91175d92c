package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.Optional;

/** What a NodePool's {@code disruption} settings mean for removing its nodes. Other groups have none. */
public final class NodePoolRules {
    private static final String EMPTY = "Empty";
    private static final String UNDERUTILIZED = "Underutilized";

    private NodePoolRules() {}

    /** Why the pool does not let this node go at all. */
    public static Optional<Obstacle> against(NodeGroup pool, NodeInfo node, Settings settings) {
        boolean empty = EvictionRules.evictedFrom(node).isEmpty();
        Optional<String> policy = pool.whyNotConsolidated(empty);
        if (policy.isPresent()) {
            return Optional.of(Obstacle.of(Obstacle.Reason.CONSOLIDATION_DISABLED, policy.get())
                    .liftedBy("let NodePool " + pool.name() + " consolidate"));
        }
        return pool.disruptableAtOnce(empty ? EMPTY : UNDERUTILIZED, settings.now(), 0)
                                .orElse(1)
                        > 0
                ? Optional.empty()
                : Optional.of(Obstacle.of(
                                Obstacle.Reason.NODE_POOL_BUDGET,
                                "the budgets of NodePool " + pool.name() + " let no node go now")
                        .liftedBy("raise the budget, or ask about another time with --now"));
    }

    /** How many nodes one step may remove from the pool when it has so many. At least 1, since a node that may not go is never tried. */
    public static int mostAtOnce(NodeGroup pool, int size, Settings settings) {
        int gained = size - pool.members().size();
        int underutilized =
                pool.disruptableAtOnce(UNDERUTILIZED, settings.now(), gained).orElse(Integer.MAX_VALUE);
        int empty = pool.disruptableAtOnce(EMPTY, settings.now(), gained).orElse(Integer.MAX_VALUE);
        return Math.max(1, Math.min(underutilized, empty));
    }
}
