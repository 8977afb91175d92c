package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.optimize.Recipe.Care;
import dev.stowage.estimator.internal.optimize.ReplacementPlanner.Waiver;
import dev.stowage.estimator.optimize.KeptNode;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.internal.Phrases;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says why each node stays, and what lifting that would save, by planning one more step for it after the last. */
final class KeptReasons {
    /** The dearest so many of the blocked nodes get a plan of their own. */
    private static final int MOST_BLOCKED_PLANNED = 500;

    /** Any other node needs several plans or a rehearsal. Those that get none have the reason that the search met. */
    private static final int MOST_OTHERS_PLANNED = 60;

    private static final Set<Obstacle.Reason> NEVER_LIFTED = Set.of(
            Obstacle.Reason.CONTROL_PLANE_NODE,
            Obstacle.Reason.NO_PRICE,
            Obstacle.Reason.NOT_AUTOSCALED,
            Obstacle.Reason.NOT_INITIALIZED,
            Obstacle.Reason.NOT_EVALUATED);

    private record Kept(
            PricedNode node, Vector<Obstacle> reasons, boolean isBlocked, Optional<BigDecimal> savingIfLifted)
            implements KeptNode {
        Kept(PricedNode node, Obstacle reason, Optional<BigDecimal> savingIfLifted) {
            this(node, Vector.of(reason), false, savingIfLifted);
        }
    }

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
        Vector<PricedNode> dearestFirst = kept.filter(node ->
                        !baseline.blockersOf(node.name()).exists(blocker -> NEVER_LIFTED.contains(blocker.reason())))
                .sortBy(
                        Comparator.<BigDecimal>reverseOrder(),
                        node -> node.pricePerHour().orElseThrow());
        Set<String> planned = dearestFirst
                .filter(this::isBlocked)
                .take(MOST_BLOCKED_PLANNED)
                .appendAll(dearestFirst.filter(node -> !isBlocked(node)).take(MOST_OTHERS_PLANNED))
                .map(PricedNode::name)
                .toJavaSet();
        return kept.map(node -> {
            boolean isPlanned = planned.contains(node.name());
            return isBlocked(node) ? blocked(node, isPlanned) : isPlanned ? byAPlan(node) : byTheSearch(node);
        });
    }

    private boolean isBlocked(PricedNode node) {
        return !baseline.isRemovable(node.name());
    }

    private KeptNode blocked(PricedNode node, boolean isPlanned) {
        Optional<BigDecimal> saving = isPlanned
                ? Optional.of(plan(node, Set.of()).fold(none -> BigDecimal.ZERO, Replacement::saving))
                : Optional.empty();
        return new Kept(node, baseline.blockersOf(node.name()), true, saving);
    }

    private KeptNode byTheSearch(PricedNode node) {
        Obstacle reason = moveLimitOn(node)
                .or(() -> search.setbackOf(node.name())
                        .map(met -> new Obstacle(
                                met.reason(),
                                met.pod(),
                                met.details().append("found for a set of nodes that has this one"),
                                met.remedy())))
                .orElseGet(KeptReasons::notReached);
        return new Kept(node, reason, Optional.empty());
    }

    private KeptNode byAPlan(PricedNode node) {
        Either<Obstacle, Replacement> planned = plan(node, Set.of());
        if (planned.isRight()) {
            Obstacle reason = moveLimitOn(node)
                    .or(() -> search.courses().rehearse(planned.get()))
                    .orElseGet(KeptReasons::notReached);
            return new Kept(node, reason, Optional.of(planned.get().saving()));
        }
        return waiving(node, Set.of(Waiver.MIN_SIZE))
                .or(() -> waiving(node, Set.of(Waiver.REDUNDANCY)))
                .or(() -> waiving(node, Set.of(Waiver.MIN_SIZE, Waiver.REDUNDANCY)))
                .orElseGet(() -> new Kept(node, withLimitsNamed(planned.getLeft(), node), Optional.empty()));
    }

    private Either<Obstacle, Replacement> plan(PricedNode node, Set<Waiver> waived) {
        return search.planner().replace(Vector.of(node.name()), Care.NONE, waived);
    }

    /** Empty unless the node could go without these rules. */
    private Optional<KeptNode> waiving(PricedNode node, Set<Waiver> waived) {
        NodeGroup group = baseline.groupOf(node.name());
        if (waived.contains(Waiver.MIN_SIZE) && group.minSize() == 0) {
            return Optional.empty();
        }
        Vector<Obstacle> reasons = Vector.ofAll(waived).sorted().map(waiver -> reasonFor(waiver, group));
        return plan(node, waived)
                .<KeptNode>map(replacement -> new Kept(node, reasons, false, Optional.of(replacement.saving())))
                .toJavaOptional();
    }

    private static Obstacle reasonFor(Waiver waiver, NodeGroup group) {
        return switch (waiver) {
            case MIN_SIZE -> ReplacementPlanner.minSizeOf(group);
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

    /** What narrowed the search may be why nothing is cheaper. */
    private Obstacle withLimitsNamed(Obstacle obstacle, PricedNode node) {
        NodeGroup group = baseline.groupOf(node.name());
        Vector<String> details = AllowedOfferings.mayChangeType(group)
                        && !group.offerings().head().slices().isEmpty()
                ? obstacle.details()
                        .append("group " + group.name()
                                + " keeps its instance type, since no other's devices are known")
                : obstacle.details();
        return new Obstacle(
                obstacle.reason(), obstacle.pod(), details, obstacle.remedy().or(this::flagsToDrop));
    }

    private Optional<String> flagsToDrop() {
        Settings settings = baseline.settings();
        List<String> flags = new ArrayList<>();
        if (settings.headroom() > 0) {
            flags.add("--headroom");
        }
        if (settings.keepsTypes()) {
            flags.add("--keep-types");
        }
        if (!settings.instanceTypes().isEmpty()) {
            flags.add("--instance-types");
        }
        return flags.isEmpty() ? Optional.empty() : Optional.of("try without " + String.join(" or ", flags));
    }

    private static Obstacle notReached() {
        return Obstacle.of(Obstacle.Reason.NOT_EVALUATED, "the search used up its budget before it came to this node")
                .liftedBy("take these steps, and ask again");
    }
}
