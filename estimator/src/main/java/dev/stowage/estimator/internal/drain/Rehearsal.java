package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    /** What became of each node's pods, in the order of the nodes. */
    public record Rehearsed(Map<String, Moves> byNode) {
        public boolean holds() {
            return byNode.values().stream().allMatch(Moves::hold);
        }

        /** The moves of the nodes that were emptied. */
        public Vector<Assignment> placed() {
            return Vector.ofAll(byNode.values()).filter(Moves::hold).flatMap(Moves::placed);
        }

        public Vector<Obstacle> stranded() {
            return Vector.ofAll(byNode.values()).flatMap(Moves::stranded);
        }

        /** The nodes that could not be emptied. */
        public Map<String, Moves> failures() {
            Map<String, Moves> failures = new LinkedHashMap<>(byNode);
            failures.values().removeIf(Moves::hold);
            return failures;
        }
    }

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
    private final List<ScheduledMoves> plays;

    public Rehearsal(Cluster cluster, Settings settings, EvictionRules rules) {
        this.settings = settings;
        this.rules = rules;
        siblings = Siblings.of(cluster);
        run = new SchedulerRun(settings.scheduler(), siblings);
        plays = IntStream.range(0, ORDERS.size() * (cluster.state().nodes().size() <= FEW_NODES ? 2 : 1))
                .mapToObj(seed -> play(ORDERS.get(seed % ORDERS.size()), seed))
                .toList();
    }

    private ScheduledMoves play(ReturnOrder order, int seed) {
        return new ScheduledMoves(run, settings.runner(), rules, order, seed);
    }

    /** The orders and ways of breaking ties under which a drain must hold. */
    public List<ScheduledMoves> plays() {
        return plays;
    }

    /** Lets the scheduler bind what it can of some pending pods, without preempting, and leaves them in the snapshot. */
    public SchedulerRun.Settled bindPending(ClusterSnapshot snapshot, List<PodInfo> pods) {
        return run.play(snapshot, pods.stream().sorted(SchedulerRun.QUEUE_ORDER).toList(), Cordon::isOpen);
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
            Moves played = played(snapshot, List.of(node.name()))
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
        return settings.assumesPacked() ? packed(snapshot, nodes) : played(snapshot, nodes);
    }

    /** As {@link #together}, as if the settings assumed a packing. */
    public Rehearsed packed(ClusterSnapshot snapshot, List<String> nodes) {
        Rehearsed firstFit =
                inTurn(snapshot, nodes, cordoned -> packing(cordoned, cordoned.listNodeInfos(), List.of())::drain);
        if (firstFit.holds() || nodes.size() == 1) {
            return firstFit;
        }
        Optional<Vector<Assignment>> found = snapshot.tryOut(() -> {
            nodes.forEach(name -> Cordon.put(snapshot, name));
            return ExhaustiveMoves.find(snapshot, settings.runner(), rules, List.of(), nodes);
        });
        return found.map(moves -> byNode(snapshot, nodes, Moves.packed(moves.toJavaList())))
                .orElse(firstFit);
    }

    private static Rehearsed byNode(ClusterSnapshot snapshot, List<String> nodes, Moves all) {
        Map<String, Moves> byNode = new LinkedHashMap<>();
        nodes.forEach(name -> byNode.put(name, all.from(snapshot.nodeInfo(name))));
        return new Rehearsed(byNode);
    }

    /** The first play that fails, or else the first of all. Evictions outrun the scheduler, so the nodes' pods may also mingle. */
    private Rehearsed played(ClusterSnapshot snapshot, List<String> nodes) {
        for (int i = plays.size() - 1; i >= 0 && nodes.size() > 1; i--) {
            Moves mingled = plays.get(i).drainAtOnce(snapshot, nodes);
            if (!mingled.hold()) {
                return blamingHalf(snapshot, nodes, mingled);
            }
        }
        Optional<Rehearsed> first = Optional.empty();
        for (ScheduledMoves play : Vector.ofAll(plays).appendAll(shuffles(snapshot, nodes))) {
            Rehearsed rehearsed = inTurn(snapshot, nodes, cordoned -> name -> play.drain(cordoned, name));
            if (!rehearsed.holds()) {
                return rehearsed;
            }
            first = first.or(() -> Optional.of(rehearsed));
        }
        return first.orElseThrow();
    }

    private List<ScheduledMoves> shuffles(ClusterSnapshot snapshot, List<String> nodes) {
        if (nodes.size() < 2 || snapshot.nodeCount() > FEW_NODES) {
            return List.of();
        }
        int pods = nodes.stream()
                .mapToInt(name -> snapshot.nodeInfo(name).pods().size())
                .sum();
        return IntStream.rangeClosed(1, Math.min(SHUFFLES, SHUFFLED_WORK / Math.max(1, pods * snapshot.nodeCount())))
                .mapToObj(seed -> play(ReturnOrder.SHUFFLED, plays.size() + seed))
                .toList();
    }

    /** A node that stays frees room for the others' pods, so only the later half of the nodes with a stranded pod are named. */
    private static Rehearsed blamingHalf(ClusterSnapshot snapshot, List<String> nodes, Moves mingled) {
        Moves stranded = new Moves(Vector.empty(), mingled.stranded(), mingled.doubts(), mingled.order());
        List<String> failing =
                List.copyOf(byNode(snapshot, nodes, stranded).failures().keySet());
        return byNode(snapshot, failing.subList(failing.size() / 2, failing.size()), stranded);
    }

    /** A node that cannot be emptied is put back as it was found, and the rest go on. */
    private static Rehearsed inTurn(
            ClusterSnapshot snapshot, List<String> nodes, Function<ClusterSnapshot, Function<String, Moves>> mover) {
        return snapshot.tryOut(() -> {
            Map<String, NodeSpec> found = new HashMap<>();
            for (String name : nodes) {
                found.put(name, snapshot.nodeInfo(name).spec());
                Cordon.put(snapshot, name);
            }
            Function<String, Moves> drain = mover.apply(snapshot);
            Map<String, Moves> byNode = new LinkedHashMap<>();
            for (String name : nodes) {
                Moves moves = drain.apply(name);
                byNode.put(name, moves);
                if (!moves.hold()) {
                    Optional.ofNullable(found.get(name)).ifPresent(snapshot::updateNode);
                }
            }
            return new Rehearsed(Collections.unmodifiableMap(byNode));
        });
    }
}
