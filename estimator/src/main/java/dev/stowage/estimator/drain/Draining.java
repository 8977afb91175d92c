package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.packing.ExistingNodes;
import dev.stowage.estimator.internal.packing.Refusal;
import dev.stowage.estimator.internal.packing.StepBudget;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of a {@link Drainer}, on a snapshot of its own. */
final class Draining {
    private static final Taint DRAINING = new Taint("ToBeDeletedByClusterAutoscaler", "", Taint.NO_SCHEDULE);
    /** A pod that finds no place may have lost it to an earlier one, so it goes first in the next attempt. */
    private static final int ATTEMPTS = 4;

    private static final Comparator<PodInfo> HARDEST_FIRST = Comparator.<PodInfo>comparingInt(
                    pod -> pod.claims().size() + pod.volumes().size())
            .thenComparingLong(pod -> pod.shape().requests().milliCpu())
            .thenComparingLong(pod -> pod.shape().requests().memory())
            .reversed();

    /** Whether a drain that succeeds is left in the snapshot. */
    private enum Effect {
        KEPT,
        UNDONE
    }

    private final Cluster cluster;
    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final Settings settings;
    private final Budgets budgets;
    private final EvictionRules rules;
    private final ExistingNodes.Outcome pending;
    private final Set<ObjectKey> notYetRunning;
    private final DraSnapshot devicesBefore;
    private final List<NotEvaluated> unknown = new ArrayList<>();

    /** The leaving nodes are tainted from the start. */
    Draining(Cluster cluster, Settings settings, Vector<PodInfo> disrupted, Collection<String> leaving) {
        this.cluster = cluster;
        runner = settings.runner();
        this.settings = settings;
        snapshot = cluster.snapshot();
        budgets = new Budgets(cluster.budgets(), disrupted);
        rules = new EvictionRules(cluster, settings, budgets);
        leaving.forEach(this::taint);
        pending = cluster.pendingPods().isEmpty()
                ? new ExistingNodes.Outcome(List.of(), List.of())
                : ExistingNodes.fill(
                        snapshot,
                        PodClass.of(cluster.pendingPods(), List.of(), snapshot, runner),
                        runner,
                        new StepBudget(Long.MAX_VALUE));
        notYetRunning = pending.placed().stream()
                .map(placement -> placement.pod().key())
                .collect(Collectors.toSet());
        devicesBefore = snapshot.objects().dra();
    }

    /** The nodes as they are now, by name. */
    List<NodeInfo> nodes() {
        return snapshot.listNodeInfos().stream()
                .sorted(Comparator.comparing(NodeInfo::name))
                .toList();
    }

    Destinations destinations(List<NodeInfo> staying, List<NodeInfo> mightGo) {
        return new Destinations(snapshot, runner, staying, mightGo);
    }

    Utilisation utilisationOf(NodeInfo node) {
        return Utilisation.of(node, devicesBefore);
    }

    /** The first pod, by name, that may not be evicted after the drains so far. */
    Optional<Obstacle> blockerOn(NodeInfo node) {
        return blockerAmong(evictedFrom(node), new HashMap<>());
    }

    /** Drains the node if it can be, and otherwise changes nothing. */
    NodeDrain drain(NodeInfo node, Destinations destinations) {
        return drain(node, destinations, Effect.KEPT);
    }

    /** As {@link #drain}, but nothing changes either way. */
    NodeDrain rehearse(NodeInfo node, Destinations destinations) {
        return drain(node, destinations, Effect.UNDONE);
    }

    NodeDrain stays(NodeInfo node, Obstacle obstacle) {
        return new NodeDrain(
                node, utilisationOf(node), DeviceCount.on(node, devicesBefore), Vector.empty(), Optional.of(obstacle));
    }

    private NodeDrain drain(NodeInfo node, Destinations destinations, Effect effect) {
        List<PodInfo> evicted = evictedFrom(node);
        Map<ObjectKey, Vector<PodInfo>> tab = new HashMap<>();
        Optional<Obstacle> blocker = blockerAmong(evicted, tab);
        if (blocker.isPresent()) {
            return stays(node, blocker.get());
        }
        List<PodInfo> order = evicted.stream()
                .filter(pod -> pod.priority() >= settings.expendablePodsPriorityCutoff())
                .sorted(HARDEST_FIRST)
                .collect(Collectors.toCollection(ArrayList::new));
        for (int attempt = 1; ; attempt++) {
            try (Fork fork = snapshot.fork()) {
                evicted.forEach(pod -> runner.unschedulePod(snapshot, pod.key(), node.name()));
                taint(node.name());
                List<Assignment> moves = new ArrayList<>();
                List<PodInfo> stuck = move(order, node, destinations, moves);
                if (stuck.isEmpty()) {
                    if (effect == Effect.KEPT) {
                        fork.commit();
                        destinations.commit();
                        budgets.settle(tab);
                    }
                    return new NodeDrain(
                            node,
                            utilisationOf(node),
                            DeviceCount.on(node, devicesBefore),
                            Vector.ofAll(moves),
                            Optional.empty());
                }
                PodInfo pod = stuck.get(0);
                if (attempt == ATTEMPTS || pod.key().equals(order.get(0).key())) {
                    return stays(node, noPlaceFor(pod, node, destinations));
                }
                order.remove(pod);
                order.add(0, pod);
            } finally {
                destinations.revert();
            }
        }
    }

    /** Returns the pods that found no place. Only a pod with rules about others can be helped by those that move after it. */
    private static List<PodInfo> move(
            List<PodInfo> pods, NodeInfo from, Destinations destinations, List<Assignment> moves) {
        List<PodInfo> stuck = new ArrayList<>();
        for (PodInfo pod : pods) {
            PodInfo replacement = pod.replacement(pod.name());
            Optional<String> node = destinations.place(replacement, from);
            if (node.isPresent()) {
                moves.add(new Assignment(replacement, node.get()));
            } else if (pod.shape().podRules().affinity().isEmpty()
                    && pod.shape().podRules().spread().isEmpty()) {
                return List.of(pod);
            } else {
                stuck.add(pod);
            }
        }
        return stuck.isEmpty() || stuck.size() == pods.size() ? stuck : move(stuck, from, destinations, moves);
    }

    private Obstacle noPlaceFor(PodInfo pod, NodeInfo from, Destinations destinations) {
        Refusal refusal = destinations.refusalOf(pod.replacement(pod.name()), from);
        if (refusal.verdict().outcome() == Verdict.Outcome.REJECTED) {
            return new Obstacle(
                    Obstacle.Reason.NO_PLACE_TO_MOVE_PODS, Optional.of(pod), Vector.ofAll(refusal.details()));
        }
        NotEvaluated doubt = NotEvaluated.of(pod, refusal.verdict());
        unknown.add(doubt);
        return Obstacle.of(Obstacle.Reason.NOT_EVALUATED, pod, doubt.reason());
    }

    private static List<PodInfo> evictedFrom(NodeInfo node) {
        return node.pods()
                .toJavaStream()
                .filter(pod -> !EvictionRules.goesWithNode(pod))
                .sorted(Comparator.comparing(PodInfo::key))
                .toList();
    }

    private Optional<Obstacle> blockerAmong(List<PodInfo> pods, Map<ObjectKey, Vector<PodInfo>> tab) {
        for (PodInfo pod : pods) {
            Optional<Obstacle> obstacle = notYetRunning.contains(pod.key())
                    ? Optional.empty()
                    : rules.against(pod).or(() -> budgets.charge(pod, tab));
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        return Optional.empty();
    }

    private void taint(String name) {
        NodeSpec spec = snapshot.nodeInfo(name).spec();
        if (!spec.taints().contains(DRAINING)) {
            snapshot.updateNode(
                    spec.withTaints(Vector.ofAll(spec.taints()).append(DRAINING).toJavaList()));
        }
    }

    Drain answer(List<NodeDrain> nodes) {
        List<PodInfo> stillPending = new ArrayList<>();
        for (ExistingNodes.Leftover left : pending.left()) {
            left.pods()
                    .pods()
                    .forEach(pod -> left.doubt()
                            .ifPresentOrElse(
                                    doubt -> unknown.add(NotEvaluated.of(pod, doubt)), () -> stillPending.add(pod)));
        }
        Vector<NotEvaluated> doubts =
                Vector.ofAll(unknown).sortBy(entry -> entry.pod().key());
        return new Drain(
                Vector.ofAll(nodes),
                Vector.ofAll(pending.placed()),
                Vector.ofAll(stillPending).sortBy(PodInfo::key),
                doubts,
                Vector.ofAll(cluster.warnings())
                        .appendAll(
                                NotEvaluated.partialDumpWarning(doubts).stream().toList()));
    }
}
