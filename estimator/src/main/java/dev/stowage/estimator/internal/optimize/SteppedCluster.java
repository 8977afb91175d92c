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
import java.util.stream.Collectors;

/**
 * The cluster as the steps so far leave it. A replacement becomes steps only by being carried out here.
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
    private final Settings settings;
    private final ClusterSnapshot snapshot;
    private final List<OptimizationStep> steps = new ArrayList<>();
    private List<PodInfo> waiting;

    SteppedCluster(Baseline baseline) {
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

    /** Takes the steps, or else changes nothing and says why not. */
    Optional<Obstacle> take(Replacement replacement) {
        try (Fork fork = snapshot.fork()) {
            Either<Obstacle, Outcome> outcome = carryOut(replacement);
            if (outcome.isLeft()) {
                return Optional.of(outcome.getLeft());
            }
            fork.commit();
            steps.addAll(outcome.get().steps());
            waiting = outcome.get().waiting();
            return Optional.empty();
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
        Vector<Vector<String>> batches = withinBudgets(replacement.leaving());
        Vector<PricedNode> added = replacement.bought().map(this::add);
        Vector<String> notes = aboveMaxSize(replacement);
        if (batches.size() > 1) {
            notes = notes.append("a NodePool's budget spreads this replacement over " + batches.size()
                    + " steps, and its saving comes with the last");
        }
        Either<Obstacle, ScheduledStep> scheduled = settings.assumesPacked()
                ? Either.right(new ScheduledStep(replacement.packing(), Vector.empty()))
                : ScheduledStep.of(replacement.leaving(), added.isEmpty() ? List.of() : waiting, snapshot, baseline);
        if (scheduled.isLeft()) {
            return Either.left(scheduled.getLeft());
        }
        replacement.leaving().forEach(name -> Cordon.put(snapshot, name));
        List<OptimizationStep> taken = new ArrayList<>();
        for (Vector<String> batch : batches) {
            Vector<Vector<PodInfo>> rounds = batch.flatMap(this::roundsOn);
            Either<Obstacle, Vector<Assignment>> made =
                    move(batch, scheduled.get().moves());
            if (made.isLeft()) {
                return Either.left(made.getLeft());
            }
            batch.forEach(snapshot::removeNodeInfo);
            boolean isFirst = taken.isEmpty();
            taken.add(new TakenStep(
                    isFirst ? added : Vector.empty(),
                    made.get()
                            .flatMap(move ->
                                    baseline.running(move.pod()).map(pod -> new Assignment(pod, move.node())).stream()
                                            .toList()),
                    batch.map(baseline::node),
                    replacement.leaving().dropUntil(batch.head()::equals),
                    rounds,
                    isFirst ? notes : Vector.empty()));
        }
        return Either.right(new Outcome(taken, seat(scheduled.get().seated())));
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

    private Vector<String> aboveMaxSize(Replacement replacement) {
        return replacement
                .bought()
                .map(Purchase::group)
                .distinctBy(NodeGroup::name)
                .flatMap(group -> ReplacementPlanner.limitsExceededBy(group, snapshot.listNodeInfos()))
                .map(limit -> limit + ", which must be raised until the old nodes are gone");
    }

    /** How many of the group's nodes one step may remove now. */
    int mostAtOnce(NodeGroup group) {
        return NodePoolRules.mostAtOnce(group, sizeOf(group), settings);
    }

    private int sizeOf(NodeGroup group) {
        return (int) snapshot.listNodeInfos().stream()
                .filter(node -> group.contains(node.spec()))
                .count();
    }

    /** A budget in percent shrinks with its pool, so each batch is held to the size that the earlier ones leave. */
    private Vector<Vector<String>> withinBudgets(Vector<String> leaving) {
        Vector<NodeGroup> groups = baseline.groupsOf(leaving);
        Vector<Vector<String>> batches = Vector.empty();
        for (Vector<String> left = leaving;
                !left.isEmpty();
                left = left.drop(batches.last().size())) {
            int gone = leaving.size() - left.size();
            batches = batches.append(left.take(groups.map(
                            group -> NodePoolRules.mostAtOnce(group, Math.max(1, sizeOf(group) - gone), settings))
                    .min()
                    .get()));
        }
        return batches;
    }

    private Vector<Vector<PodInfo>> roundsOn(String node) {
        return baseline.rules()
                .budgets()
                .roundsFor(EvictionRules.evictedFrom(snapshot.nodeInfo(node))
                        .flatMap(pod -> baseline.running(pod).stream().toList()))
                .rounds();
    }

    /** Makes those of the moves that are off these nodes. One that the filters refuse waits for the others, as under a spread. */
    private Either<Obstacle, Vector<Assignment>> move(Vector<String> batch, Vector<Assignment> planned) {
        Set<ObjectKey> onBatch = batch.toJavaStream()
                .flatMap(name -> snapshot.nodeInfo(name).pods().toJavaStream())
                .map(PodInfo::key)
                .collect(Collectors.toSet());
        Vector<Assignment> own =
                planned.filter(move -> onBatch.contains(move.pod().key()));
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
