package dev.stowage.estimator.drain;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.drain.BudgetBalance;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Footprints;
import dev.stowage.estimator.internal.drain.Moves;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.estimator.internal.drain.Rehearsed;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** One run of a {@link Drainer}, on a snapshot of its own in which the pending pods have their room. No drain is left in it. */
final class Draining {
    /** What keeps a node apart from room, and what became of its pods. */
    record Judgement(Vector<Obstacle> blockers, Moves moves) {
        static Judgement blocked(Vector<Obstacle> blockers) {
            return new Judgement(blockers, Moves.NONE);
        }

        boolean letsGo() {
            return blockers.isEmpty() && moves.hold();
        }
    }

    private final Settings settings;
    private final ClusterSnapshot snapshot;
    private final EvictionRules rules;
    private final Rehearsal rehearsal;
    private final PendingRoom pending;
    private final List<NotEvaluated> doubts = new ArrayList<>();

    /** The leaving nodes are cordoned from the start, so they take no pending pod. */
    Draining(Cluster cluster, Settings settings, Collection<String> leaving) {
        this.settings = settings;
        snapshot = cluster.snapshot();
        rules = new EvictionRules(cluster, settings);
        rehearsal = new Rehearsal(cluster, settings, rules);
        leaving.forEach(name -> Cordon.put(snapshot, name));
        pending = PendingRoom.give(cluster.pendingPods(), snapshot, settings, rehearsal);
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    EvictionRules rules() {
        return rules;
    }

    Rehearsal rehearsal() {
        return rehearsal;
    }

    /** By name. */
    List<NodeInfo> nodes() {
        return snapshot.listNodeInfos().stream()
                .sorted(Comparator.comparing(NodeInfo::name))
                .toList();
    }

    Drain each(Predicate<NodeInfo> which) {
        Function<NodeInfo, Moves> alone = rehearsal.eachAlone(snapshot);
        List<NodeInfo> nodes = nodes().stream().filter(which).toList();
        List<NodeDrain> drains = new ArrayList<>();
        for (NodeInfo node : nodes) {
            settings.progress().report("Draining each node", drains.size(), nodes.size());
            Judgement judgement = new Judgement(rules.blockersOn(node, rules.budgets()), alone.apply(node));
            drains.add(drainsOf(Map.of(node.name(), judgement)).head());
        }
        return answer(Vector.ofAll(drains));
    }

    Drain together(Collection<String> leaving) {
        Map<String, Judgement> judged = settle(leaving, names -> rehearsal.together(snapshot, names));
        if (judged.values().stream().anyMatch(one -> !one.moves().hold()) && !settings.assumesPacked()) {
            Map<String, Judgement> packed = settle(leaving, names -> rehearsal.packed(snapshot, names));
            judged.replaceAll((name, one) ->
                    !one.moves().hold() && requireNonNull(packed.get(name)).letsGo()
                            ? new Judgement(one.blockers(), one.moves().despiteAPacking())
                            : one);
        }
        Function<NodeInfo, Moves> alone = rehearsal.eachAlone(snapshot);
        judged.replaceAll(
                (name, one) -> one.blockers().isEmpty() || !one.moves().hold()
                        ? one
                        : new Judgement(one.blockers(), alone.apply(snapshot.nodeInfo(name))));
        return answer(drainsOf(judged));
    }

    /** Leaves out the nodes that are blocked or strand a pod, until the rest hold. One that is left out spends no budget. */
    private Map<String, Judgement> settle(Collection<String> leaving, Function<List<String>, Rehearsed> rehearse) {
        Map<String, Moves> failed = new HashMap<>();
        while (true) {
            Map<String, Judgement> judged = new LinkedHashMap<>();
            List<String> going = new ArrayList<>();
            BudgetBalance balance = rules.budgets();
            for (String name : leaving) {
                NodeInfo node = snapshot.nodeInfo(name);
                Judgement judgement =
                        new Judgement(rules.blockersOn(node, balance), failed.getOrDefault(name, Moves.NONE));
                judged.put(name, judgement);
                if (judgement.letsGo()) {
                    going.add(name);
                    balance = balance.afterEvicting(EvictionRules.evictedFrom(node));
                }
            }
            Rehearsed rehearsed = rehearse.apply(going);
            if (rehearsed.holds()) {
                rehearsed.byNode().forEach((name, moves) -> judged.put(name, new Judgement(Vector.empty(), moves)));
                return judged;
            }
            failed.putAll(rehearsed.failures());
        }
    }

    /** The answers for nodes of which those that can go do so together. */
    Vector<NodeDrain> drainsOf(Map<String, Judgement> judged) {
        Map<String, Judgement> going = new LinkedHashMap<>(judged);
        going.values().removeIf(judgement -> !judgement.letsGo());
        Vector<Assignment> allMoves = Vector.ofAll(going.values())
                .flatMap(judgement -> judgement.moves().placed());
        Vector<Concentration> gathered =
                allMoves.isEmpty() ? Vector.empty() : Footprints.concentratedBy(allMoves, going.keySet(), snapshot);
        List<NodeDrain> drains = new ArrayList<>();
        judged.forEach((name, judgement) -> {
            Vector<Assignment> moves = judgement.letsGo() ? judgement.moves().placed() : Vector.empty();
            judgement.moves().doubts().forEach(doubts::add);
            drains.add(new NodeDrain(
                    snapshot.nodeInfo(name),
                    snapshot.objects().dra(),
                    moves,
                    judgement.blockers().appendAll(judgement.moves().stranded()),
                    gathered.filter(
                            one -> moves.exists(move -> move.pod().namespace().equals(one.namespace())
                                    && move.pod().workload().equals(one.workload())))));
        });
        return Vector.ofAll(drains);
    }

    /** A warning if pods move to nodes whose own pods are not all in the input. */
    private Optional<String> doubtedRoom(Vector<NodeDrain> nodes) {
        List<String> doubted = nodes.toJavaStream()
                .flatMap(node -> node.moves().toJavaStream().map(Assignment::node))
                .distinct()
                .filter(name -> rules.missingPodsOn(snapshot.nodeInfo(name)).isPresent())
                .sorted()
                .toList();
        return doubted.isEmpty()
                ? Optional.empty()
                : Optional.of("pods move to " + Phrases.some(doubted.stream())
                        + ", which may have less room than it seems: the input lacks a DaemonSet's pod there");
    }

    Drain answer(Vector<NodeDrain> nodes) {
        Vector<NotEvaluated> notEvaluated =
                pending.doubts().appendAll(doubts).sortBy(entry -> entry.pod().key());
        return new Drain(
                nodes,
                pending,
                notEvaluated,
                rules.warnings(notEvaluated)
                        .appendAll(doubtedRoom(nodes).stream().toList()),
                rules.budgetDoubt().isPresent());
    }
}
