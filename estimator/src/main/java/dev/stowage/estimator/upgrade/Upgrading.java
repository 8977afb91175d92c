package dev.stowage.estimator.upgrade;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.internal.drain.BudgetBalance;
import dev.stowage.estimator.internal.drain.BudgetBalance.EvictionRound;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Moves;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.estimator.internal.drain.ScheduledMoves;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.WorkloadKey;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One play of an upgrade, on a snapshot of its own.
 *
 * <ul>
 *   <li>A replacement has the evicted pod's name, so a pod is always either on a node, {@code pending} or {@code waiting}.
 *   <li>The budgets lose a pod when it is evicted, and gain it when it has a node again.
 * </ul>
 */
final class Upgrading {

    /** What has happened to one old node. */
    private static final class OldNode {
        final NodeInfo node;
        final List<Vector<PodInfo>> rounds = new ArrayList<>();
        final List<Assignment> moves = new ArrayList<>();
        final List<Obstacle> blockers = new ArrayList<>();
        Vector<PodInfo> waiting = Vector.empty();

        OldNode(NodeInfo node) {
            this.node = node;
        }
    }

    /** An evicted pod's replacement that has no node yet. */
    private record Waiting(PodInfo pod, OldNode from, boolean becomesReady) {}

    private final Cluster cluster;
    private final Settings settings;
    private final EvictionRules rules;
    private final Rehearsal rehearsal;
    private final ScheduledMoves scheduler;
    private final Replacements replacements;
    private final ClusterSnapshot snapshot;

    private final Map<ObjectKey, PodInfo> pending = new LinkedHashMap<>();
    private final Map<ObjectKey, Waiting> waiting = new LinkedHashMap<>();

    /** Whether each pod that this play has bound is ready. The snapshot has them as they were before they started. */
    private final Map<ObjectKey, Boolean> started = new HashMap<>();

    private final Map<ObjectKey, NotEvaluated> doubts = new HashMap<>();
    private BudgetBalance budgets;

    Upgrading(
            Cluster cluster,
            Settings settings,
            EvictionRules rules,
            Rehearsal rehearsal,
            ScheduledMoves.Play play,
            Replacements replacements) {
        this.cluster = cluster;
        this.settings = settings;
        this.rules = rules;
        this.rehearsal = rehearsal;
        this.replacements = replacements;
        snapshot = cluster.snapshot();
        scheduler = rehearsal.start(play, snapshot, replacements.oldNames());
        budgets = rules.budgets();
        cluster.pendingPods().forEach(pod -> pending.put(pod.key(), pod));
    }

    Upgrade replace(int maxSurge, Runnable afterEachNode) {
        List<String> order = replacements.oldNames();
        List<OldNode> nodes =
                order.stream().map(name -> new OldNode(snapshot.nodeInfo(name))).toList();
        int surge = Math.min(maxSurge, order.size());
        order.subList(0, surge).forEach(this::addReplacementOf);
        bindWhatFits();
        for (int i = 0; i < order.size(); i++) {
            drain(nodes.get(i));
            snapshot.removeNodeInfo(order.get(i));
            if (i + surge < order.size()) {
                addReplacementOf(order.get(i + surge));
            }
            bindWhatFits();
            afterEachNode.run();
        }
        return answer(
                nodes,
                surge,
                beyondThePending(Vector.ofAll(waiting.values())
                        .filter(this::lacksOnlyRoom)
                        .map(Waiting::pod)));
    }

    private Vector<PodInfo> pendingPlaced() {
        return Vector.ofAll(cluster.pendingPods()).filter(pod -> started.containsKey(pod.key()));
    }

    /** Replicas are interchangeable, so a workload loses nothing when one that was pending takes an evicted one's place. */
    private Vector<PodInfo> beyondThePending(Vector<PodInfo> left) {

        var gained = pendingPlaced().groupBy(WorkloadKey::of).mapValues(Vector::size);
        return Vector.ofAll(left.groupBy(WorkloadKey::of)).flatMap(same -> same._2.drop(gained.getOrElse(same._1, 0)));
    }

    private void addReplacementOf(String oldName) {
        scheduler.opened(replacements.add(snapshot, settings.runner(), oldName));
    }

    /** Pods that were pending before the upgrade compete for the new nodes too, and are ahead in the queue. */
    private void bindWhatFits() {
        List<PodInfo> queue = Stream.concat(
                        pending.values().stream(), waiting.values().stream().map(Waiting::pod))
                .toList();
        if (!queue.isEmpty()) {
            rehearsal
                    .bindPending(snapshot, queue)
                    .bound()
                    .forEach(bound -> start(new Assignment(bound.pod(), bound.node())));
        }
    }

    private void start(Assignment move) {
        ObjectKey key = move.pod().key();
        Optional<Waiting> evicted = Optional.ofNullable(waiting.remove(key));
        pending.remove(key);
        evicted.ifPresent(one -> one.from().moves.add(move));
        boolean ready = evicted.map(Waiting::becomesReady).orElse(true);
        started.put(key, ready);
        budgets = ready ? budgets.afterStarting(move.pod()) : budgets;
    }

    private void drain(OldNode old) {
        String name = old.node.name();
        Cordon.put(snapshot, name);
        Vector<PodInfo> pods =
                EvictionRules.evictedFrom(snapshot.nodeInfo(name)).map(this::asItRuns);
        rules.missingPodsOn(old.node).ifPresent(old.blockers::add);
        pods.forEach(pod -> EvictionRules.againstKubectl(pod).ifPresent(old.blockers::add));
        EvictionRound round = budgets.evict(pods);
        while (!round.evicted().isEmpty()) {
            old.rounds.add(round.evicted());
            evict(round.evicted(), old);
            round = budgets.evict(round.refusedPods());
        }
        if (!round.refused().isEmpty()) {
            noteRefusals(round.refused(), old);
            evict(round.refusedPods(), old);
        }
        old.waiting = Vector.ofAll(waiting.values())
                .filter(one -> one.from().equals(old))
                .map(Waiting::pod);
    }

    /** A budget cannot recover while one of its pods has no node. Where that is all it lacks, that pod is the cause. */
    private void noteRefusals(Vector<Obstacle> refusals, OldNode old) {
        Vector<PodInfo> away = Vector.ofAll(waiting.values()).map(Waiting::pod);
        BudgetBalance recovered = Vector.ofAll(waiting.values())
                .filter(Waiting::becomesReady)
                .map(Waiting::pod)
                .foldLeft(budgets, BudgetBalance::afterStarting);
        Set<PodInfo> awaited = new LinkedHashSet<>();
        for (Obstacle refusal : refusals) {
            PodInfo pod = refusal.pod().orElseThrow();
            if (recovered.refusalOf(pod).isPresent()) {
                old.blockers.add(refusal);
            } else {
                Vector<PodInfo> own = away.filter(other -> budgets.share(pod, other));
                own.forEach(awaited::add);
                old.blockers.add(new Obstacle(
                        refusal.reason(),
                        refusal.pod(),
                        refusal.details()
                                .append("it cannot recover without a node for " + Phrases.some(own.toJavaStream())),
                        Optional.of("give the evicted pods a node")));
            }
        }
        block(
                old,
                snapshot.tryOut(() -> scheduler.place(List.copyOf(awaited), old.node)),
                "raise --max-surge, or add nodes first");
    }

    private PodInfo asItRuns(PodInfo pod) {
        Boolean ready = started.get(pod.key());
        return ready == null
                ? pod
                : pod.withState(new PodState(PodState.Phase.RUNNING, null, ready, false, null, List.of(), null));
    }

    /** A pod that is not ready on a healthy node is taken to fail on the next one too. */
    private void evict(Vector<PodInfo> pods, OldNode old) {
        budgets = budgets.afterEvicting(pods);
        for (PodInfo pod : pods) {
            settings.runner().unschedulePod(snapshot, pod.key(), old.node.name());
            boolean becomesReady = pod.state().ready() || !old.node.spec().ready();
            for (PodInfo replacement :
                    pod.owner() == null ? List.<PodInfo>of() : rules.replacementsFor(Vector.of(pod))) {
                waiting.put(pod.key(), new Waiting(replacement, old, becomesReady));
            }
        }
        scheduler
                .placeWithoutReasons(waiting.values().stream().map(Waiting::pod).toList(), old.node)
                .forEach(this::start);
    }

    /** Adds the stranded pods to the node's blockers, in place of any earlier word on them. */
    private void block(OldNode old, Moves moves, String remedy) {
        for (Obstacle obstacle : moves.stranded()) {
            old.blockers.removeIf(
                    known -> known.reason() == obstacle.reason() && known.pod().equals(obstacle.pod()));
            old.blockers.add(
                    obstacle.reason() == Obstacle.Reason.NO_PLACE_TO_MOVE_PODS ? obstacle.liftedBy(remedy) : obstacle);
        }
        moves.doubts().forEach(doubt -> doubts.put(doubt.pod().key(), doubt));
    }

    /** Whether one more new node in its old node's group would take the pod. If not, the pod blocks its old node. */
    private boolean lacksOnlyRoom(Waiting left) {
        Moves moves = snapshot.tryOut(() -> {
            replacements
                    .addSpares(snapshot, settings.runner(), left.from().node.name())
                    .forEach(scheduler::opened);
            return scheduler.place(List.of(left.pod()), left.from().node);
        });
        block(left.from(), moves, "change the pod or its volume, so that a new node takes it");
        return moves.hold();
    }

    private Upgrade answer(List<OldNode> nodes, int surge, Vector<PodInfo> leftPending) {
        Vector<NotEvaluated> notEvaluated =
                Vector.ofAll(doubts.values()).sortBy(doubt -> doubt.pod().key());
        return new Upgrade(
                Vector.ofAll(nodes)
                        .map(one -> new NodeUpgrade(
                                one.node.name(),
                                replacements.nameFor(one.node.name()),
                                Vector.ofAll(one.rounds),
                                Vector.ofAll(one.moves),
                                one.waiting,
                                Vector.ofAll(one.blockers))),
                surge,
                pendingPlaced(),
                leftPending.sortBy(PodInfo::key),
                notEvaluated,
                rules.warnings(notEvaluated)
                        .appendAll(rules.karpenterWouldWait(Vector.ofAll(nodes).map(one -> one.node)).stream()
                                .toList()),
                rules.budgetDoubt().isPresent());
    }
}
