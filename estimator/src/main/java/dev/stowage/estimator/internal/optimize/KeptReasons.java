package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.internal.optimize.Recipe.Care;
import dev.stowage.estimator.internal.optimize.ReplacementPlanner.Waiver;
import dev.stowage.estimator.optimize.KeptNode;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** Says why each node stays, and what lifting that would save, by planning one more step for it after the last. */
final class KeptReasons {
    /** The dearest so many nodes get a plan of their own. The others have the reason that the search met. */
    private static final int MOST_PLANNED = 60;

    private static final Set<Obstacle.Reason> NEVER_LIFTED = Set.of(
            Obstacle.Reason.CONTROL_PLANE_NODE,
            Obstacle.Reason.NO_PRICE,
            Obstacle.Reason.NOT_AUTOSCALED,
            Obstacle.Reason.NOT_INITIALIZED,
            Obstacle.Reason.NOT_EVALUATED);

    private record Kept(
            PricedNode node, Vector<Obstacle> reasons, boolean isBlocked, Optional<BigDecimal> savingIfLifted)
            implements KeptNode {}

    private final Baseline baseline;
    private final StepSearch search;

    KeptReasons(Baseline baseline, StepSearch search) {
        this.baseline = baseline;
        this.search = search;
    }

    Vector<KeptNode> all() {
        Vector<PricedNode> kept = baseline.nodes()
                .filter(node ->
                        search.cluster().snapshot().getNodeInfo(node.name()).isPresent());
        Set<String> planned = kept.filter(node -> !blockersOf(node).exists(one -> NEVER_LIFTED.contains(one.reason())))
                .sorted(Comparator.comparing(
                                (PricedNode node) -> blockersOf(node).isEmpty())
                        .thenComparing(node -> node.pricePerHour().orElseThrow(), Comparator.reverseOrder()))
                .take(MOST_PLANNED)
                .map(PricedNode::name)
                .toJavaSet();
        return kept.map(node -> planned.contains(node.name()) ? withPlan(node) : withoutPlan(node));
    }

    private Vector<Obstacle> blockersOf(PricedNode node) {
        return baseline.blockersOf(node.name());
    }

    private KeptNode blocked(PricedNode node, Optional<BigDecimal> saving) {
        return new Kept(node, blockersOf(node), true, saving);
    }

    private static KeptNode held(PricedNode node, Vector<Obstacle> reasons, Optional<BigDecimal> saving) {
        return new Kept(node, reasons, false, saving);
    }

    private KeptNode withoutPlan(PricedNode node) {
        if (!blockersOf(node).isEmpty()) {
            return blocked(node, Optional.empty());
        }
        Obstacle reason = moveLimitOn(node)
                .or(() -> search.setbackOf(node.name())
                        .map(met -> new Obstacle(
                                met.reason(),
                                met.pod(),
                                met.details().append("found for a set of nodes that has this one"),
                                met.remedy())))
                .orElseGet(KeptReasons::notReached);
        return held(node, Vector.of(reason), Optional.empty());
    }

    private KeptNode withPlan(PricedNode node) {
        Either<Obstacle, Replacement> planned = plan(node, Set.of());
        if (!blockersOf(node).isEmpty()) {
            return blocked(node, Optional.of(planned.fold(none -> BigDecimal.ZERO, Replacement::saving)));
        }
        if (planned.isRight()) {
            Vector<Obstacle> reasons = Vector.ofAll(moveLimitOn(node).stream());
            return held(
                    node,
                    reasons.isEmpty()
                            ? Vector.of(search.courses().rehearse(planned.get()).orElseGet(KeptReasons::notReached))
                            : reasons,
                    Optional.of(planned.get().saving()));
        }
        return waiving(node, Set.of(Waiver.MIN_SIZE))
                .or(() -> waiving(node, Set.of(Waiver.REDUNDANCY)))
                .or(() -> waiving(node, Set.of(Waiver.MIN_SIZE, Waiver.REDUNDANCY)))
                .orElseGet(() -> held(node, Vector.of(withLimitsNamed(planned.getLeft())), Optional.empty()));
    }

    private Either<Obstacle, Replacement> plan(PricedNode node, Set<Waiver> waived) {
        return search.planner().replace(Vector.of(node.name()), Care.NONE, waived);
    }

    /** Empty unless the node could go without these rules. */
    private Optional<KeptNode> waiving(PricedNode node, Set<Waiver> waived) {
        if (waived.contains(Waiver.MIN_SIZE) && baseline.groupOf(node.name()).minSize() == 0) {
            return Optional.empty();
        }
        return plan(node, waived)
                .map(replacement -> held(
                        node,
                        Vector.ofAll(waived).sorted().map(waiver -> reasonFor(waiver, node)),
                        Optional.of(replacement.saving())))
                .toJavaOptional();
    }

    private Obstacle reasonFor(Waiver waiver, PricedNode node) {
        return switch (waiver) {
            case MIN_SIZE -> ReplacementPlanner.minSizeOf(baseline.groupOf(node.name()));
            case REDUNDANCY ->
                Obstacle.of(
                        Obstacle.Reason.LOSES_REDUNDANCY, "without it, a workload would be on one node or in one zone");
        };
    }

    private Optional<Obstacle> moveLimitOn(PricedNode node) {
        int moves = search.planner().movesOff(Vector.of(node.name()));
        return moves <= search.movesLeft()
                ? Optional.empty()
                : Optional.of(Obstacle.of(
                                Obstacle.Reason.MOVE_LIMIT,
                                "it takes more moves than the " + Phrases.count(search.movesLeft(), "move") + " left")
                        .liftedBy("raise --max-moves"));
    }

    /** What the user asked to hold back may be why nothing is cheaper. */
    private Obstacle withLimitsNamed(Obstacle obstacle) {
        Vector<String> flags = Vector.<String>empty()
                .appendAll(baseline.settings().headroom() > 0 ? Vector.of("--headroom") : Vector.empty())
                .appendAll(baseline.settings().keepsTypes() ? Vector.of("--keep-types") : Vector.empty())
                .appendAll(
                        baseline.settings().instanceTypes().isEmpty() ? Vector.empty() : Vector.of("--instance-types"));
        return flags.isEmpty() || obstacle.remedy().isPresent()
                ? obstacle
                : obstacle.liftedBy("try without " + flags.mkString(" or "));
    }

    private static Obstacle notReached() {
        return Obstacle.of(Obstacle.Reason.NOT_EVALUATED, "the search used up its budget before it came to this node")
                .liftedBy("take these steps, and ask again");
    }
}
