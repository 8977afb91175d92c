package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.drain.ScheduledMoves.Play;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.SchedulerRun.Settled;
import dev.stowage.simulator.loop.SchedulerRun.Stranded;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Tuple2;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Tries whether the pods of some nodes find other nodes. What forbids their eviction is not judged here; see
 * {@link EvictionRules}.
 *
 * <ul>
 *   <li>A drain holds if the scheduler's own choices place every pod by name, in reverse and smallest first, or, when the settings
 *       assume a packing, if there is one.
 *   <li>Nodes that go together are all cordoned first, so no pod moves twice. Their pods may return node by node, or all at once.
 *   <li>Unless a method says otherwise, it leaves the snapshot as it found it.
 * </ul>
 */
public final class Rehearsal {
    private static final List<ReturnOrder> ORDERS =
            List.of(ReturnOrder.BY_NAME, ReturnOrder.IN_REVERSE, ReturnOrder.SMALLEST_FIRST);

    /** Chance decides more among few nodes, where further plays are also cheap. */
    private static final int FEW_NODES = 200;

    /** A set of nodes that a search has fitted to a few plays may fail in the next, so it gets up to so many shuffled ones too. */
    private static final int SHUFFLES = 32;

    /** The pods times the nodes, over all the shuffled plays. */
    private static final int SHUFFLED_WORK = 200_000;

    private final Settings settings;
    private final EvictionRules rules;
    private final Siblings siblings;
    private final SchedulerRun run;
    private final List<Play> plays;

    public Rehearsal(Cluster cluster, Settings settings, EvictionRules rules) {
        this.settings = settings;
        this.rules = rules;
        siblings = Siblings.of(cluster);
        run = new SchedulerRun(settings.scheduler(), siblings);
        plays = IntStream.range(0, ORDERS.size() * (cluster.state().nodes().size() <= FEW_NODES ? 2 : 1))
                .mapToObj(seed -> new Play(ORDERS.get(seed % ORDERS.size()), seed))
                .toList();
    }

    /** The orders and ways of breaking ties under which a drain must hold. */
    public List<Play> plays() {
        return plays;
    }

    /** Starts a play in which the pods of these nodes will move. It changes the snapshot. */
    public ScheduledMoves start(Play play, ClusterSnapshot snapshot, List<String> nodes) {
        return new ScheduledMoves(snapshot, settings.scheduler(), siblings, rules, play, podsOn(snapshot, nodes));
    }

    private static int podsOn(ClusterSnapshot snapshot, List<String> nodes) {
        return nodes.stream()
                .mapToInt(name -> snapshot.nodeInfo(name).pods().size())
                .sum();
    }

    /** Lets the scheduler bind what it can of some pending pods, without preempting, and leaves them in the snapshot. */
    public Settled bindPending(ClusterSnapshot snapshot, List<PodInfo> pods) {
        return run.play(snapshot, queueOf(pods), Cordon::isOpen);
    }

    /**
     * The same for pods that every node refused before the new ones came. Of the old nodes, only a rule that reaches
     * across nodes can have opened one.
     */
    public Settled bindRefused(ClusterSnapshot snapshot, List<PodInfo> pods, List<String> newNodes) {
        Settled onNew = run.playAmong(snapshot, queueOf(pods), newNodes);
        Tuple2<Vector<Stranded>, Vector<Stranded>> byHope = Vector.ofAll(onNew.stranded())
                .partition(one -> one.pod().shape().podRules().reachAcrossNodes());
        Settled onAny = bindPending(snapshot, byHope._1.map(Stranded::pod).asJava());
        return new Settled(
                Vector.ofAll(onNew.bound()).appendAll(onAny.bound()).asJava(),
                byHope._2.appendAll(onAny.stranded()).asJava());
    }

    private static List<PodInfo> queueOf(List<PodInfo> pods) {
        return pods.stream().sorted(SchedulerRun.QUEUE_ORDER).toList();
    }

    /** See {@link PackedMoves}, which changes the snapshot. */
    public PackedMoves packing(ClusterSnapshot snapshot, List<NodeInfo> stay, List<NodeInfo> mightGo) {
        return new PackedMoves(snapshot, settings.runner(), rules, stay, mightGo);
    }

    /** A function that drains one node while all others stay. The snapshot must not change between its calls. */
    public Function<NodeInfo, Moves> eachAlone(ClusterSnapshot snapshot) {
        PackedMoves packing = packing(snapshot, snapshot.listNodeInfos(), List.of());
        if (settings.assumesPacked()) {
            return node -> packing.tryOut(node.name());
        }
        AmpleRoom ample = new AmpleRoom(snapshot, settings, siblings, rules);
        return node -> ample.movesFrom(node).orElseGet(() -> {
            // A packing costs far less than the plays, most of all when it fails.
            Moves packed = packing.tryOut(node.name());
            if (!packed.hold()) {
                return packed;
            }
            Moves played = played(snapshot, List.of(node.name()), moves -> {})
                    .byNode()
                    .values()
                    .iterator()
                    .next();
            return played.hold() ? played : played.despiteAPacking();
        });
    }

    /**
     * Drains the nodes together, in this order. If that does not hold, the result names the nodes to leave out of the next
     * try, and its moves cannot be relied on.
     */
    public Rehearsed together(ClusterSnapshot snapshot, List<String> nodes) {
        return settings.assumesPacked() ? packed(snapshot, nodes) : played(snapshot, nodes, moves -> {});
    }

    /** As {@link #together}, as if the settings assumed a packing. */
    public Rehearsed packed(ClusterSnapshot snapshot, List<String> nodes) {
        PackedMoves packing = packing(snapshot, staying(snapshot, nodes), List.of());
        Rehearsed firstFit = Rehearsed.inTurn(snapshot, nodes, packing::drain, node -> {});
        if (firstFit.holds() || nodes.size() == 1) {
            return firstFit;
        }
        Optional<Vector<Assignment>> found = snapshot.tryOut(() -> {
            nodes.forEach(name -> Cordon.put(snapshot, name));
            return ExhaustiveMoves.find(snapshot, settings.runner(), rules, List.of(), nodes);
        });
        return found.map(moves -> Rehearsed.of(snapshot, nodes, Moves.packed(moves.toJavaList())))
                .orElse(firstFit);
    }

    private static List<NodeInfo> staying(ClusterSnapshot snapshot, List<String> nodes) {
        Set<String> leaving = Set.copyOf(nodes);
        return snapshot.listNodeInfos().stream()
                .filter(node -> !leaving.contains(node.name()))
                .toList();
    }

    /**
     * As {@link #together}, by the scheduler's own choices: the first play that fails, or else the first of all. Evictions
     * outrun the scheduler, so the nodes' pods may also mingle.
     *
     * @param outcomes is given the moves of each play that holds
     */
    public Rehearsed played(ClusterSnapshot snapshot, List<String> nodes, Consumer<Vector<Assignment>> outcomes) {
        Vector<Play> usual = Vector.ofAll(plays);
        return played(
                snapshot,
                nodes,
                nodes.size() > 1 ? usual.reverse() : Vector.empty(),
                usual.appendAll(shuffles(snapshot, nodes)),
                outcomes);
    }

    /** The same for these plays: some with all the nodes' pods at once, and at least one node by node. */
    public Rehearsed played(
            ClusterSnapshot snapshot,
            List<String> nodes,
            Vector<Play> atOnce,
            Vector<Play> nodeByNode,
            Consumer<Vector<Assignment>> outcomes) {
        for (Play play : atOnce) {
            Moves mingled = start(play, snapshot, nodes).drainAtOnce(nodes);
            if (!mingled.hold()) {
                return Rehearsed.blaming(snapshot, nodes, mingled);
            }
            outcomes.accept(mingled.placed());
        }
        Optional<Rehearsed> first = Optional.empty();
        for (Play play : nodeByNode) {
            ScheduledMoves moves = start(play, snapshot, nodes);
            Rehearsed rehearsed = Rehearsed.inTurn(snapshot, nodes, moves::drain, moves::opened);
            if (!rehearsed.holds()) {
                return rehearsed;
            }
            outcomes.accept(rehearsed.placed());
            first = first.or(() -> Optional.of(rehearsed));
        }
        return first.orElseThrow();
    }

    private List<Play> shuffles(ClusterSnapshot snapshot, List<String> nodes) {
        if (nodes.size() < 2 || snapshot.nodeCount() > FEW_NODES) {
            return List.of();
        }
        int pods = podsOn(snapshot, nodes);
        return IntStream.rangeClosed(1, Math.min(SHUFFLES, SHUFFLED_WORK / Math.max(1, pods * snapshot.nodeCount())))
                .mapToObj(seed -> new Play(ReturnOrder.SHUFFLED, plays.size() + seed))
                .toList();
    }
}
