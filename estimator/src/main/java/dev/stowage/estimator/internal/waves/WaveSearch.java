package dev.stowage.estimator.internal.waves;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.waves.WavePlan.Need;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Seeks the cheapest few waves after which no trial has a pod that a further node would help.
 *
 * <p>The scheduler spreads pods over whatever room it sees, and so strands large ones. With less room than pods it has
 * no such choice, and fills each node to the brim. So every wave but the last is only a part of a packing of what is
 * still pending, and only the last gets spare nodes.
 *
 * <p>A greedy pass always ends in a plan. The search then tries other nodes for each wave in turn, and at last drops the
 * nodes that prove needless. Each of these steps gets a fixed {@link Effort}, so a large plan skips the dear ones.
 */
public final class WaveSearch {

    /** More come only if spare nodes in the last of these do not help. */
    private static final int MOST_WAVES = 4;

    private static final long EFFORT_PER_WAVE = 15_000;
    private static final long EFFORT_FOR_DROPPING = 3_000;

    /** A search that has spent so much tries no other waves. They would save little of so large a plan. */
    private static final long EFFORT_OF_A_LARGE_PLAN = 50_000;

    private static final int FEW_SIZES = 10;

    /** A plan within this multiple of a packing's cost stands. Squeezing it would fit it to the trials' luck. */
    private static final double CHEAP_ENOUGH = 1.08;

    /** How often spare nodes are added to a wave. */
    private static final int MOST_ENLARGEMENTS = 12;

    /** New nodes for a trial's stranded pods, and how many of those the packing leaves without a node. */
    public record Packing(Vector<NewNode> nodes, int podsLeft) {}

    private final Effort effort;

    /** A packing of the pods that are stranded at first, in one wave. */
    private final WavePlan perfect;

    private final int podsLeftByPerfect;
    private final int trials;
    private WavePlan best;

    private WaveSearch(WavePlan start, Need need, int trials, Effort effort) {
        this.effort = effort;
        this.trials = trials;
        perfect = start.then(need.offerings());
        podsLeftByPerfect = need.packing().podsLeft();
        best = completed(start, plan -> true).orElseThrow();
    }

    /**
     * Plays the pods on the cluster, and adds nodes for those that are stranded.
     *
     * @param expectedNodes about how many nodes will be added
     * @param packer gives no nodes if none would help; it counts those in the trial's cluster against the limits
     */
    public static WavePlan run(
            SchedulerRun scheduler,
            SchedulerPluginRunner runner,
            FrozenSnapshot cluster,
            List<PodInfo> pods,
            int expectedNodes,
            Function<Trial, Packing> packer) {
        Effort effort = new Effort();
        Vector<Lazy<Trial>> trials =
                Trials.of(scheduler, runner, cluster, pods, cluster.nodes().size() + expectedNodes);
        WavePlan start = WavePlan.empty(cluster, trials, packer, effort);
        return start.need()
                .map(need -> new WaveSearch(start, need, trials.size(), effort).improved())
                .orElse(start);
    }

    /** Adds waves until the plan holds. Empty as soon as the nodes that it is sure to need are not worth having. */
    private Optional<WavePlan> completed(WavePlan start, Predicate<WavePlan> isWorthwhile) {
        Need need = start.need().orElse(null);
        if (need == null) {
            return Optional.of(start);
        }
        WavePlan atOnce = start.then(need.offerings());
        if (!isWorthwhile.test(atOnce)) {
            return Optional.empty();
        }
        if (atOnce.waves().size() < MOST_WAVES && isLargeAndMixed(need)) {
            return completed(
                    start.then(EarlyNodes.of(need.packing().nodes(), List.of()).head()), isWorthwhile);
        }
        Need further = atOnce.needFrom(need.position()).orElse(null);
        if (further == null) {
            return Optional.of(atOnce);
        }
        if (atOnce.waves().size() < MOST_WAVES) {
            Vector<Offering> early = EarlyNodes.of(
                            need.packing().nodes(), further.trial().pending())
                    .head();
            return completed(early.size() == need.offerings().size() ? atOnce : start.then(early), isWorthwhile);
        }
        // Stopping at a wave that binds nothing makes sure that the recursion ends.
        return enlarged(start, need, isWorthwhile)
                .or(() -> atOnce.helps(need) ? completed(atOnce, isWorthwhile) : Optional.of(start));
    }

    /** Such pods are hardly ever all bound at once, so the play that would show it is spared. */
    private static boolean isLargeAndMixed(Need need) {
        return need.effort() > EFFORT_OF_A_LARGE_PLAN
                && need.trial().pending().stream()
                                .map(pod -> pod.shape().requests())
                                .distinct()
                                .count()
                        > FEW_SIZES;
    }

    /** With one last wave, to which nodes are added until it holds. Empty if that takes too long or is not worthwhile. */
    private static Optional<WavePlan> enlarged(WavePlan start, Need first, Predicate<WavePlan> isWorthwhile) {
        Vector<Offering> wave = Vector.empty();
        Need need = first;
        for (int step = 0; step <= MOST_ENLARGEMENTS; step++) {
            wave = wave.appendAll(need.offerings());
            WavePlan plan = start.then(wave);
            if (!isWorthwhile.test(plan)) {
                break;
            }
            Optional<Need> further = plan.needFrom(need.position());
            if (further.isEmpty()) {
                return Optional.of(plan);
            }
            need = further.get();
        }
        return Optional.empty();
    }

    private WavePlan improved() {
        for (int index = 0; index < best.waves().size() && effort.steps() < EFFORT_OF_A_LARGE_PLAN; index++) {
            vary(index);
        }
        return withoutNeedlessNodes(best);
    }

    /** In place of one wave of the best plan, tries other parts of a packing, and then a last wave with spare nodes. */
    private void vary(int index) {
        WavePlan start = best.upTo(index);
        Need need = start.need().orElseThrow();
        long limit = effort.steps() + EFFORT_PER_WAVE - trials * need.effort();
        BooleanSupplier goesOn = () -> effort.steps() <= limit && !isGoodEnough();
        Predicate<WavePlan> isNoWorse = plan -> plan.costRelativeTo(best) <= 1
                && plan.waves().size() <= Math.max(MOST_WAVES, best.waves().size());
        if (goesOn.getAsBoolean() && index + 1 < MOST_WAVES) {
            WavePlan atOnce = start.then(need.offerings());
            Trial failed = atOnce.need().map(Need::trial).orElseGet(atOnce::shown);
            for (Vector<Offering> early :
                    EarlyNodes.of(need.packing().nodes(), failed.pending()).remove(best.offeringsIn(index))) {
                if (goesOn.getAsBoolean()) {
                    completed(start.then(early), isNoWorse).ifPresent(this::offer);
                }
            }
        }
        if (goesOn.getAsBoolean()) {
            enlarged(start, need, isNoWorse).ifPresent(this::offer);
        }
    }

    /** Binding more pods comes first, then costing less, then having fewer waves. */
    private void offer(WavePlan found) {
        int order = Comparator.comparingInt(
                        (WavePlan plan) -> plan.shown().pending().size())
                .thenComparingDouble(plan -> plan.costRelativeTo(best))
                .thenComparingInt(plan -> plan.waves().size())
                .compare(found, best);
        best = order < 0 ? found : best;
    }

    private boolean isGoodEnough() {
        return best.costRelativeTo(perfect) <= CHEAP_ENOUGH
                && best.shown().pending().size() <= podsLeftByPerfect;
    }

    /** A node that was added for one trial's sake may be needless once later ones have come for the others. */
    private WavePlan withoutNeedlessNodes(WavePlan found) {
        long limit = effort.steps() + EFFORT_FOR_DROPPING;
        WavePlan kept = found;
        for (int index = found.waves().size() - 1; index >= 0; index--) {
            Set<Offering> needed = new HashSet<>();
            for (Offering node : found.offeringsIn(index).reverse()) {
                if (effort.steps() > limit || kept.costRelativeTo(perfect) <= CHEAP_ENOUGH) {
                    return kept;
                }
                if (!needed.contains(node)) {
                    WavePlan fewer =
                            kept.replacing(index, kept.offeringsIn(index).removeLast(node::equals));
                    if (fewer.bindsAsManyAs(kept)) {
                        kept = fewer;
                    } else {
                        needed.add(node);
                    }
                }
            }
        }
        return kept;
    }
}
