package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.packing.Leftovers;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.internal.packing.Shortfall;
import dev.stowage.estimator.internal.search.PlanSearch;
import dev.stowage.estimator.internal.search.Tight;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.ClusterSnapshot;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** New nodes, and what becomes of the pods that they were sought for. */
record Growth(
        Vector<NewNode> newNodes,
        Vector<Assignment> placements,
        Vector<Unplaced> unplaced,
        Vector<NotEvaluated> notEvaluated,
        Optional<BigDecimal> costLowerBound) {
    static final Growth NONE =
            new Growth(Vector.empty(), Vector.empty(), Vector.empty(), Vector.empty(), Optional.empty());

    /** The snapshot has the backlog's placed pods in it, and is left as it was found. */
    static Growth of(Backlog backlog, ClusterSnapshot snapshot, Vector<NodeGroup> groups, Settings settings) {
        if (backlog.classes().isEmpty()) {
            return NONE;
        }
        PackingProblem problem = PackingProblem.of(
                snapshot,
                backlog,
                groups.toJavaList(),
                PlanSearch.scopeFor(backlog, groups.size(), settings),
                settings);
        Packed packed = PlanSearch.acrossGroups(problem);
        Leftovers left = Shortfall.of(packed, problem, Shortfall.Subject.ALL_GROUPS);
        return new Growth(
                packed.newNodes(),
                packed.assignments(),
                left.unplaced(),
                left.notEvaluated(),
                settings.strategy() == Strategy.TIGHT ? Tight.lowestCost(problem, packed) : Optional.empty());
    }

    /** With the pods that asked for no new node too. */
    Growth after(Backlog backlog) {
        return new Growth(
                newNodes,
                backlog.placed().appendAll(placements),
                Unplaced.merged(backlog.hopeless().appendAll(unplaced)),
                backlog.notEvaluated()
                        .appendAll(notEvaluated)
                        .sortBy(entry -> entry.pod().key()),
                costLowerBound);
    }
}
