package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.internal.drain.ScheduledMoves.Play;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Rehearsed firstFit = inTurn(snapshot, nodes, packing::drain, node -> {});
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

    private static List<NodeInfo> staying(ClusterSnapshot snapshot, List<String> nodes) {
        Set<String> leaving = Set.copyOf(nodes);
        return snapshot.listNodeInfos().stream()
                .filter(node -> !leaving.contains(node.name()))
                .toList();
    }

    private static Rehearsed byNode(ClusterSnapshot snapshot, List<String> nodes, Moves all) {
        Map<String, Moves> byNode = new LinkedHashMap<>();
        nodes.forEach(name -> byNode.put(name, all.from(snapshot.nodeInfo(name))));
        return new Rehearsed(byNode);
    }

    /**
     * As {@link #together}, by the scheduler's own choices: the first play that fails, or else the first of all. Evictions
     * outrun the scheduler, so the nodes' pods may also mingle.
     *
     * @param outcomes is given the moves of each play that holds
     */
    public Rehearsed played(ClusterSnapshot snapshot, List<String> nodes, Consumer<Vector<Assignment>> outcomes) {
        for (int i = plays.size() - 1; i >= 0 && nodes.size() > 1; i--) {
            Moves mingled = start(plays.get(i), snapshot, nodes).drainAtOnce(nodes);
            if (!mingled.hold()) {
                return blame(snapshot, nodes, mingled);
            }
            outcomes.accept(mingled.placed());
        }
        Optional<Rehearsed> first = Optional.empty();
        for (Play play : Vector.ofAll(plays).appendAll(shuffles(snapshot, nodes))) {
            ScheduledMoves moves = start(play, snapshot, nodes);
            Rehearsed rehearsed = inTurn(snapshot, nodes, moves::drain, moves::opened);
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

    /**
     * Names some of the nodes with a stranded pod. One that stays makes about a node's worth of room for the others' pods, so
     * as many are named as the stranded pods would fill; and at least one node in a hundred, which bounds the further tries.
     */
    private static Rehearsed blame(ClusterSnapshot snapshot, List<String> nodes, Moves mingled) {
        Moves stranded = new Moves(Vector.empty(), mingled.stranded(), mingled.doubts(), mingled.order());
        Map<String, Moves> failures = byNode(snapshot, nodes, stranded).failures();
        List<String> failing = List.copyOf(failures.keySet());
        double lacking = 0;
        for (Map.Entry<String, Moves> failure : failures.entrySet()) {
            Resources size = snapshot.nodeInfo(failure.getKey()).spec().allocatable();
            for (Obstacle obstacle : failure.getValue().stranded()) {
                lacking += ReturnOrder.shareOf(obstacle.pod().orElseThrow(), size);
            }
        }
        int count = Math.min(failing.size(), Math.max((int) lacking, nodes.size() / 100) + 1);
        List<String> named = IntStream.rangeClosed(1, count)
                .mapToObj(i -> failing.get(i * failing.size() / count - 1))
                .toList();
        return byNode(snapshot, named, stranded);
    }

    /** A node that cannot be emptied is put back as it was found, and the rest go on. */
    private static Rehearsed inTurn(
            ClusterSnapshot snapshot, List<String> nodes, Function<String, Moves> drain, Consumer<NodeInfo> reopened) {
        return snapshot.tryOut(() -> {
            Map<String, NodeSpec> found = new HashMap<>();
            for (String name : nodes) {
                found.put(name, snapshot.nodeInfo(name).spec());
                Cordon.put(snapshot, name);
            }
            Map<String, Moves> byNode = new LinkedHashMap<>();
            for (String name : nodes) {
                Moves moves = drain.apply(name);
                byNode.put(name, moves);
                if (!moves.hold()) {
                    Optional.ofNullable(found.get(name)).ifPresent(snapshot::updateNode);
                    reopened.accept(snapshot.nodeInfo(name));
                }
            }
            return new Rehearsed(Collections.unmodifiableMap(byNode));
        });
    }
}
