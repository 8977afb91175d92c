package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.offerings.Shortlist;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.packing.Leftovers;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.internal.packing.Shortfall;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.FrozenSnapshot;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Packs a backlog for each group alone. */
public final class GroupEstimates {
    private GroupEstimates() {}

    /**
     * In parallel, each on a snapshot of its own.
     *
     * @param state the cluster with the backlog's placed pods in it
     * @param siblings what the scheduler spreads a pod by; only {@link Strategy#SCHEDULER} asks
     */
    public static Vector<GroupEstimate> of(
            FrozenSnapshot state,
            Backlog backlog,
            Seq<NodeGroup> groups,
            Settings settings,
            Supplier<Siblings> siblings) {
        AtomicInteger done = new AtomicInteger();
        return Vector.ofAll(groups.toJavaList().parallelStream()
                .map(group -> {
                    settings.progress().report("Packing groups", done.getAndIncrement(), groups.size());
                    return estimate(
                            PackingProblem.of(state.open(), backlog, List.of(group), Shortlist.Scope.GROUP, settings),
                            siblings);
                })
                .toList());
    }

    private static GroupEstimate estimate(PackingProblem problem, Supplier<Siblings> siblings) {
        Strategy strategy = problem.settings().strategy();
        Packed packed = PlanSearch.forOneGroup(problem);
        if (strategy == Strategy.SCHEDULER && packed.nodes() > 0) {
            packed = new ByScheduler(problem, packed, siblings.get()).pack();
        }
        GroupSizes sizes = new GroupSizes(problem, problem.kinds());
        int lowerBound = sizes.lowerBound(packed);
        if (strategy == Strategy.TIGHT && lowerBound < packed.nodes()) {
            lowerBound = Math.max(lowerBound, Tight.fewestNodes(problem, packed, sizes.needingNewNodes(packed)));
        }
        Leftovers left = Shortfall.of(packed, problem, Shortfall.Subject.ONE_GROUP);
        problem.backlog().hopeless().forEach(left::add);
        return new GroupEstimate(
                problem.groups().get(0),
                lowerBound,
                packed.newNodes(),
                packed.assignments(),
                left.unplaced(),
                left.notEvaluated());
    }
}
