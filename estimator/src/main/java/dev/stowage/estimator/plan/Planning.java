package dev.stowage.estimator.plan;

import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.GrowthWarnings;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.search.GroupEstimates;
import dev.stowage.estimator.internal.search.Tight;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * A plan in which pods land where they are packed: on nodes that exist or are on their way, and then on new ones.
 * Planned nodes that are in the snapshot already count against the limits, and keep their names.
 */
final class Planning {
    private static final int MOST_GROUPS_COMPARED = 32;

    private Planning() {}

    /** The groups are sorted by name. The snapshot is left as it was found. */
    static Plan packed(
            ClusterSnapshot snapshot, Collection<PodInfo> pods, Vector<NodeGroup> groups, Settings settings) {
        return pods.isEmpty() ? Plan.EMPTY : snapshot.tryOut(() -> plan(snapshot, pods, groups, settings));
    }

    private static Plan plan(
            ClusterSnapshot snapshot, Collection<PodInfo> pods, Vector<NodeGroup> groups, Settings settings) {
        Backlog backlog = Backlog.afterExistingNodes(snapshot, pods, groups, settings);
        Growth growth = Growth.of(backlog, snapshot, groups, settings);
        if (settings.isAllOrNothing()) {
            growth = new WholeWorkloads(
                            backlog,
                            some -> Growth.of(backlog.of(some, snapshot, groups, settings), snapshot, groups, settings))
                    .from(growth);
        }
        Growth whole = growth.after(backlog);
        return new Plan(
                whole,
                backlog.upcoming(),
                alone(backlog, snapshot, groups, settings),
                backlog.warnings().appendAll(warnings(whole, groups, settings)));
    }

    private static Lazy<Vector<GroupEstimate>> alone(
            Backlog backlog, ClusterSnapshot snapshot, Vector<NodeGroup> groups, Settings settings) {
        if (backlog.classes().isEmpty() || groups.size() < 2 || groups.size() > MOST_GROUPS_COMPARED) {
            return Lazy.of(Vector::empty);
        }
        FrozenSnapshot state = snapshot.freeze();
        return Lazy.of(() -> GroupEstimates.of(
                state, backlog, groups, settings.withStrategy(Strategy.FIRST_FIT), Siblings::byLabels));
    }

    static List<String> warnings(Growth growth, Vector<NodeGroup> groups, Settings settings) {
        List<String> warnings = new ArrayList<>();
        NotEvaluated.partialDumpWarning(growth.notEvaluated()).ifPresent(warnings::add);
        Vector<NewNode> added = growth.newNodes();
        if (added.isEmpty()) {
            return warnings;
        }
        if (settings.strategy() == Strategy.TIGHT && settings.assumesPacked()) {
            warnings.add(Tight.CAVEAT);
        }
        Vector<NodeGroup> unpriced = groups.filter(group ->
                group.offerings().exists(offering -> offering.pricePerHour().isEmpty()));
        if (!unpriced.isEmpty() && unpriced.size() < groups.size()) {
            warnings.add("no pricePerHour for " + Phrases.some(unpriced.toJavaStream())
                    + "; the plan assumes the other groups' price for a node of that size");
        } else if (!unpriced.isEmpty() && settings.expanders().contains(Expander.PRICE)) {
            warnings.add("no group has a pricePerHour, so the price expander goes by the size of the nodes");
        }
        warnings.addAll(GrowthWarnings.of(added.map(node -> node.offering().group())));
        return warnings;
    }
}
