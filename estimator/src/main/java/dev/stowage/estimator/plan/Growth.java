package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.internal.packing.Leftovers;
import dev.stowage.simulator.NotEvaluated;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** The part of a plan that concerns the pods which asked for a new node. */
record Growth(
        Vector<ScaleUp> scaleUps,
        Vector<Assignment> placements,
        Vector<Unplaced> unplaced,
        Vector<NotEvaluated> notEvaluated,
        Vector<GroupEstimate> alone,
        Optional<BigDecimal> costLowerBound) {
    static final Growth NONE = new Growth(
            Vector.empty(), Vector.empty(), Vector.empty(), Vector.empty(), Vector.empty(), Optional.empty());

    /** The draft must still be in the market's snapshot. */
    static Growth of(Draft draft, Market market, Optional<BigDecimal> costLowerBound) {
        Vector<Assignment> placements = draft.placements();
        var podsByNode = placements.groupBy(Assignment::node);
        Vector<ScaleUp> scaleUps = market.groups()
                .map(group -> new ScaleUp(
                        group,
                        draft.nodesOf(group)
                                .map(node -> new NewNode(
                                        node,
                                        podsByNode.get(node.name()).get().map(Assignment::pod),
                                        DeviceCount.on(
                                                node,
                                                market.snapshot().objects().dra())))))
                .filter(scaleUp -> scaleUp.nodes() > 0);
        Leftovers left = Shortfall.of(draft, market);
        return new Growth(scaleUps, placements, left.unplaced(), left.notEvaluated(), market.alone(), costLowerBound);
    }
}
