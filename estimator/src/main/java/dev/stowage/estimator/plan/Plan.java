package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * The answer to "which groups should grow, and by how much?".
 *
 * @param scaleUps by group name
 * @param costLowerBound no nodes that hold the pods on the new nodes cost less in an hour; only with the tight strategy, and if all groups have prices
 * @param fitOnExisting the pods that go to a node which exists or is on its way
 * @param placements every placement, on old nodes and new, in an order in which each passes the filters when a new node is added just before its first pod
 * @param upcomingNodes the members that are still starting, and were counted as their template
 * @param alone what each group would need if it were the only one; empty if no pod asks for a new node
 * @param gated the pods that a scheduling gate holds back, which ask for no node
 */
public record Plan(
        Vector<ScaleUp> scaleUps,
        Optional<BigDecimal> costLowerBound,
        Vector<Assignment> fitOnExisting,
        Vector<Assignment> placements,
        Vector<Unplaced> unplaced,
        Vector<String> upcomingNodes,
        Vector<GroupEstimate> alone,
        Vector<PodInfo> gated,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {

    /** How many nodes are added in all. */
    public int nodes() {
        return scaleUps.map(ScaleUp::nodes).sum().intValue();
    }

    /** Empty if a group that grows has no price. */
    public Optional<BigDecimal> costPerHour() {
        return scaleUps.foldLeft(
                Optional.of(BigDecimal.ZERO),
                (sum, step) -> sum.flatMap(known -> step.costPerHour().map(known::add)));
    }
}
