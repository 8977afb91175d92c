package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.NodePoolRules;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.estimator.internal.optimize.Replacement.Purchase;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The cluster as the steps so far leave it, in one of the {@link Courses}. A replacement becomes steps only by being carried out here.
 *
 * <ul>
 *   <li>Every move has passed the filters, with the pod's own rules and no others.
 *   <li>Unless the settings assume a packing, the moves are the scheduler's own, and the {@link Rehearsal} holds.
 *   <li>No workload that has two nodes or zones is left with one.
 *   <li>No step removes more of a NodePool's nodes than its budgets allow. A replacement of more becomes several steps.
 * </ul>
 */
final class SteppedCluster {
    private record TakenStep(
            Vector<PricedNode> added,
            Vector<Assignment> moves,
            Vector<PricedNode> removed,
            Vector<String> cordoned,
            Vector<Vector<PodInfo>> rounds,
            Vector<String> notes)
            implements OptimizationStep {}

    private final Baseline baseline;
    private final int course;
    private final Settings settings;
    private final ClusterSnapshot snapshot;
    private final List<OptimizationStep> steps = new ArrayList<>();
    private List<PodInfo> waiting;

    SteppedCluster(Baseline baseline, int course) {
        this.course = course;
        this.baseline = baseline;
        settings = baseline.settings();
        snapshot = baseline.state().open();
        waiting = baseline.waiting();
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    Vector<OptimizationStep> steps() {
        return Vector.ofAll(steps);
    }

    /** Takes the steps if they hold and nobody else objects. Otherwise it changes nothing, and says why not. */
    Optional<Obstacle> take(Replacement replacement, Supplier<Optional<Obstacle>> objection) {
        try (Fork fork = snapshot.fork()) {
            Either<Obstacle, Outcome> outcome = carryOut(replacement);
            Optional<Obstacle> obstacle = outcome.fold(Optional::of, holds -> objection.get());
            if (obstacle.isEmpty()) {
                fork.commit();
                steps.addAll(outcome.get().steps());
                waiting = outcome.get().waiting();
            }
            return obstacle;
        }
    }

    /** As {@link #take}, but nothing changes either way. */
    Optional<Obstacle> rehearse(Replacement replacement) {
        return snapshot.tryOut(() -> carryOut(replacement).swap().toJavaOptional());
    }

    private record Outcome(List<OptimizationStep> steps, List<PodInfo> waiting) {}

    private Either<Obstacle, Outcome> carryOut(Replacement replacement) {
        // An earlier step may have put pods on a node that its NodePool lets go only while it is empty.
        for (String name : replacement.leaving()) {
            Optional<Obstacle> forbidden =
                    NodePoolRules.against(baseline.groupOf(name), snapshot.nodeInfo(name), settings);
            if (forbidden.isPresent()) {
                return Either.left(forbidden.get());
            }
        }
        return snapshot.tryOut(() -> placementsFor(replacement))
                .flatMap(placed ->
                        stepsFor(replacement, placed.moves()).map(taken -> new Outcome(taken, seat(placed.seated()))));
    }

    private Either<Obstacle, ScheduledStep> placementsFor(Replacement replacement) {
        replacement.bought().forEach(this::add);
        return settings.assumesPacked()
                ? Either.right(new ScheduledStep(
                        TwinSeats.keepingZones(replacement.packing(), replacement.leaving(), snapshot), Vector.empty()))
                : ScheduledStep.of(replacement, waiting, snapshot, baseline, course);
    }

    /** Makes the moves, in as many steps as the NodePools' budgets ask for. */
    private Either<Obstacle, List<OptimizationStep>> stepsFor(Replacement replacement, Vector<Assignment> moves) {
        replacement.leaving().forEach(name -> Cordon.put(snapshot, name));
        List<OptimizationStep> taken = new ArrayList<>();
        Vector<Purchase> unbought = replacement.bought();
        for (Vector<String> left = inOrderOfDrains(replacement, moves); !left.isEmpty(); ) {
            Vector<String> batch = left.take(
                    baseline.groupsOf(left).map(this::mostAtOnce).min().get());
            Vector<Assignment> own = movesOff(batch, moves);
            Vector<Purchase> due = dueFor(own, moves, unbought);
            Vector<PricedNode> added = due.map(this::add);
            Vector<String> notes = aboveMaxSize(due);
            if (taken.isEmpty() && batch.size() < left.size()) {
                notes = notes.append("a NodePool's budget leaves " + Phrases.count(left.size() - batch.size(), "node")
                        + " of this replacement to the next steps; uncordon what is left if you stop before");
            }
            Vector<Vector<PodInfo>> rounds = batch.flatMap(this::roundsOn);
            Either<Obstacle, Vector<Assignment>> made = move(batch, own);
            if (made.isLeft()) {
                return Either.left(made.getLeft());
            }
            batch.forEach(snapshot::removeNodeInfo);
            taken.add(new TakenStep(added, ofRunningPods(made.get()), batch.map(baseline::node), left, rounds, notes));
            unbought = unbought.removeAll(due);
            left = left.drop(batch.size());
        }
        return Either.right(taken);
    }

    /** The scheduler was played in the replacement's order. A packing starts with the nodes that need the fewest purchases. */
    private Vector<String> inOrderOfDrains(Replacement replacement, Vector<Assignment> moves) {
        if (!settings.assumesPacked()) {
            return replacement.leaving();
        }
        Set<String> bought = replacement.bought().map(Purchase::name).toJavaSet();
        Vector<Assignment> toNewNodes = moves.filter(move -> bought.contains(move.node()));
        return replacement
                .leaving()
                .map(name -> Map.entry(
                        name,
                        movesOff(Vector.of(name), toNewNodes)
                                .distinctBy(Assignment::node)
                                .size()))
                .sortBy(Map.Entry::getValue)
                .map(Map.Entry::getKey);
    }

    private Vector<Assignment> movesOff(Vector<String> nodes, Vector<Assignment> moves) {
        Set<ObjectKey> pods = nodes.flatMap(name -> snapshot.nodeInfo(name).pods())
                .map(PodInfo::key)
                .toJavaSet();
        return moves.filter(move -> pods.contains(move.pod().key()));
    }

    /** The scheduler was played with all the new nodes there. A packing lets a node wait until a pod moves to it. */
    private Vector<Purchase> dueFor(Vector<Assignment> now, Vector<Assignment> all, Vector<Purchase> unbought) {
        Set<String> usedNow = now.map(Assignment::node).toJavaSet();
        Set<String> usedAtAll = all.map(Assignment::node).toJavaSet();
        return unbought.filter(purchase -> !settings.assumesPacked()
                || purchase.group().minSize() > 0
                || usedNow.contains(purchase.name())
                || !usedAtAll.contains(purchase.name()));
    }

    private Vector<Assignment> ofRunningPods(Vector<Assignment> moves) {
        return moves.flatMap(move -> baseline.running(move.pod()).map(pod -> new Assignment(pod, move.node())).stream()
                .toList());
    }

    private PricedNode add(Purchase purchase) {
        NodeInfo node = purchase.offering().template().addTo(snapshot, settings.runner(), purchase.name());
        return new PricedNode(node.spec(), Optional.of(purchase.group().name()), Optional.of(purchase.price()));
    }

    /** Returns the pods that still wait. */
    private List<PodInfo> seat(Vector<Assignment> pending) {
        Set<ObjectKey> seated = pending.filter(
                        seat -> snapshot.getNodeInfo(seat.node()).isPresent()
                                && settings.runner()
                                        .schedulePod(snapshot, seat.pod(), seat.node())
                                        .fits())
                .map(seat -> seat.pod().key())
                .toJavaSet();
        return waiting.stream().filter(pod -> !seated.contains(pod.key())).toList();
    }

    private Vector<String> aboveMaxSize(Vector<Purchase> bought) {
        return bought.map(Purchase::group)
                .distinctBy(NodeGroup::name)
                .flatMap(group -> ReplacementPlanner.limitsExceededBy(group, snapshot.listNodeInfos()))
                .map(limit -> limit + ", which must be raised until the old nodes are gone");
    }

    /** How many of the group's nodes one step may remove now. A budget in percent follows the size of its pool. */
    private int mostAtOnce(NodeGroup group) {
        int size = (int) snapshot.listNodeInfos().stream()
                .filter(node -> group.contains(node.spec()))
                .count();
        return NodePoolRules.mostAtOnce(group, size, settings);
    }

    private Vector<Vector<PodInfo>> roundsOn(String node) {
        return baseline.rules()
                .budgets()
                .roundsFor(EvictionRules.evictedFrom(snapshot.nodeInfo(node))
                        .flatMap(pod -> baseline.running(pod).stream().toList()))
                .rounds();
    }

    /** Makes the moves off these nodes. One that the filters refuse waits for the others, as under a spread. */
    private Either<Obstacle, Vector<Assignment>> move(Vector<String> batch, Vector<Assignment> own) {
        Optional<Obstacle> loss = baseline.redundancy().lostBy(own, batch, snapshot);
        if (loss.isPresent()) {
            return Either.left(loss.get());
        }
        Map<ObjectKey, PodInfo> replacements = new HashMap<>();
        batch.forEach(
                name -> baseline.rules().evictAll(snapshot, name).forEach(pod -> replacements.put(pod.key(), pod)));
        List<Assignment> made = new ArrayList<>();
        List<Assignment> left = own.map(move ->
                        new Assignment(replacements.getOrDefault(move.pod().key(), move.pod()), move.node()))
                .toJavaList();
        while (!left.isEmpty()) {
            List<Assignment> refused = new ArrayList<>();
            left.forEach(move -> (settings.runner()
                                    .schedulePod(snapshot, move.pod(), move.node())
                                    .fits()
                            ? made
                            : refused)
                    .add(move));
            if (refused.size() == left.size()) {
                return Either.left(Obstacle.of(
                        Obstacle.Reason.NO_PLACE_TO_MOVE_PODS,
                        refused.get(0).pod(),
                        "its place in a cheaper packing cannot be reached by moving one pod at a time"));
            }
            left = refused;
        }
        return Either.right(Vector.ofAll(made));
    }
}
