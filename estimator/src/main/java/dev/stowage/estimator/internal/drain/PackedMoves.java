package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Packs the pods of one node after another on the nodes that remain: first-fit in a few orders, and then exhaustively if
 * the case is small. While it is in use, nothing else may move the snapshot's pods.
 */
public final class PackedMoves {
    public static final Comparator<PodInfo> HARDEST_FIRST = Comparator.<PodInfo>comparingInt(
                    pod -> pod.claims().size() + pod.volumes().size())
            .thenComparingLong(pod -> pod.shape().requests().milliCpu())
            .thenComparingLong(pod -> pod.shape().requests().memory())
            .reversed();

    /** A pod that finds no place may have lost it to an earlier one, so it goes first in the next attempt. */
    private static final int ATTEMPTS = 4;

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final EvictionRules rules;
    private final Packer packer;

    /** Pods go to the nodes that stay if they can, and otherwise to the first of those that might go. */
    PackedMoves(
            ClusterSnapshot snapshot,
            SchedulerPluginRunner runner,
            EvictionRules rules,
            List<NodeInfo> stay,
            List<NodeInfo> mightGo) {
        this.snapshot = snapshot;
        this.runner = runner;
        this.rules = rules;
        packer = Packer.onExistingNodes(
                snapshot, runner, stay.stream().filter(Cordon::isOpen).toList());
        mightGo.stream().filter(Cordon::isOpen).forEach(node -> packer.openAsLastResort(node.name()));
    }

    /** A node that might have gone will stay, so it is filled before the others. */
    public void keep(String name) {
        if (Cordon.isOpen(snapshot.nodeInfo(name))) {
            packer.open(name);
        }
    }

    /** Drains the node if all its pods find another, and otherwise changes nothing. */
    public Moves drain(String name) {
        return drain(name, true);
    }

    /** As {@link #drain}, but nothing changes either way. */
    Moves tryOut(String name) {
        return drain(name, false);
    }

    private Moves drain(String name, boolean keep) {
        NodeInfo node = snapshot.nodeInfo(name);
        try (Packer.Trial trial = packer.trial()) {
            packer.close(name);
            List<PodInfo> pods = rules.evictAll(snapshot, name).stream()
                    .sorted(HARDEST_FIRST)
                    .toList();
            Moves moves = firstFit(pods, node)
                    .or(() -> exhaustively(pods))
                    .map(Moves::packed)
                    .orElseGet(() -> explain(pods, node));
            if (keep && moves.hold()) {
                trial.commit();
            }
            return moves;
        }
    }

    private Optional<List<Assignment>> firstFit(List<PodInfo> pods, NodeInfo from) {
        List<PodInfo> order = new ArrayList<>(pods);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try (Packer.Trial trial = packer.trial()) {
                List<Assignment> moves = new ArrayList<>();
                List<PodInfo> stuck = place(order, from, moves, true);
                if (stuck.isEmpty()) {
                    trial.commit();
                    return Optional.of(moves);
                }
                if (stuck.get(0).key().equals(order.get(0).key())) {
                    break;
                }
                order.remove(stuck.get(0));
                order.add(0, stuck.get(0));
            }
        }
        return Optional.empty();
    }

    private Optional<List<Assignment>> exhaustively(List<PodInfo> pods) {
        Optional<Vector<Assignment>> found = ExhaustiveMoves.find(snapshot, runner, rules, pods, List.of());
        found.ifPresent(moves -> moves.forEach(move -> packer.placeOn(move.pod(), move.node())));
        return found.map(Vector::toJavaList);
    }

    private Moves explain(List<PodInfo> pods, NodeInfo from) {
        List<Assignment> moves = new ArrayList<>();
        List<PodInfo> stuck = place(pods, from, moves, false);
        return Objections.explain(snapshot, runner, moves, stuck);
    }

    /** Returns the pods that found no place, after trying them again for as long as others were placed. */
    private List<PodInfo> place(List<PodInfo> pods, NodeInfo from, List<Assignment> moves, boolean stopsEarly) {
        List<PodInfo> stuck = new ArrayList<>();
        for (PodInfo pod : pods) {
            Optional<String> node = packer.place(
                    pod, pod.volumes().isEmpty() ? null : from.labels().get(Labels.ZONE));
            if (node.isPresent()) {
                moves.add(new Assignment(pod, node.get()));
            } else if (stopsEarly && !canBeHelped(pod)) {
                return List.of(pod);
            } else {
                stuck.add(pod);
            }
        }
        return stuck.size() == pods.size() || stuck.stream().noneMatch(PackedMoves::canBeHelped)
                ? stuck
                : place(stuck, from, moves, stopsEarly);
    }

    /** Whether pods that are placed after this one has failed can open a node for it. */
    static boolean canBeHelped(PodInfo pod) {
        return !pod.shape().podRules().affinity().isEmpty()
                || pod.shape().podRules().hasHardSpread();
    }
}
