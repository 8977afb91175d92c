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
import dev.stowage.snapshot.internal.Parallel;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Packs a backlog for each group alone. */
public final class GroupEstimates {
    /** So many groups are packed before the next are judged. It is fixed, so that the cores do not change the answer. */
    private static final int BATCH = 32;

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
        return best(groups.size(), state, backlog, groups, settings, siblings);
    }

    /** The same, less groups that are proven to rank below so many others. The rest keep their order. */
    public static Vector<GroupEstimate> best(
            int count,
            FrozenSnapshot state,
            Backlog backlog,
            Seq<NodeGroup> groups,
            Settings settings,
            Supplier<Siblings> siblings) {
        Map<NodeGroup, GroupEstimate> packed = new ConcurrentHashMap<>();
        Function<NodeGroup, GroupEstimate> pack = group -> {
            settings.progress().report("Packing groups", packed.size(), groups.size());
            GroupEstimate estimate = estimate(
                    PackingProblem.of(state.open(), backlog, List.of(group), Shortlist.Scope.GROUP, settings),
                    siblings);
            packed.put(group, estimate);
            return estimate;
        };
        if (groups.size() <= Math.max(count, BATCH)) {
            Parallel.map(groups.toJavaList(), pack);
        } else {
            Seq<Prospect> waiting = groups.map(group -> Prospect.of(group, backlog, settings.runner()))
                    .sorted(Prospect.BEST_FIRST);
            while (!waiting.isEmpty()) {
                Parallel.map(waiting.take(BATCH).map(Prospect::group).toJavaList(), pack);
                Seq<GroupEstimate> leaders = Vector.ofAll(packed.values())
                        .sorted(GroupEstimate.BEST_FIRST)
                        .take(count);
                waiting =
                        waiting.drop(BATCH).filter(next -> leaders.size() < count || !next.isBeatenBy(leaders.last()));
            }
        }
        return Vector.ofAll(groups.toJavaStream().map(packed::get).filter(Objects::nonNull));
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
