package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.HashMap;
import io.vavr.collection.Vector;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tries every node for every evicted pod, for a small drain that first-fit could not pack. The nodes are emptied one
 * after another. It gives up after a fixed number of steps.
 */
final class ExhaustiveMoves {
    private static final int MOST_PODS = 12;
    private static final int MOST_NODES = 32;
    private static final int STEPS = 20_000;

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final EvictionRules rules;
    private final List<String> leaving;
    private final List<String> targets;

    /** Where the pods were in each dead end, which other orders of the same moves would only reach again. */
    private final Set<HashMap<ObjectKey, String>> deadEnds = new HashSet<>();

    private int steps;

    private ExhaustiveMoves(
            ClusterSnapshot snapshot, SchedulerPluginRunner runner, EvictionRules rules, List<String> leaving) {
        this.snapshot = snapshot;
        this.runner = runner;
        this.rules = rules;
        this.leaving = leaving;
        targets = snapshot.listNodeInfos().stream()
                .filter(node -> Cordon.isOpen(node) && !leaving.contains(node.name()))
                .map(NodeInfo::name)
                .toList();
    }

    /** Moves for some pods that have been evicted, and then for those of each further node. The snapshot is left as it was. */
    static Optional<Vector<Assignment>> find(
            ClusterSnapshot snapshot,
            SchedulerPluginRunner runner,
            EvictionRules rules,
            List<PodInfo> evicted,
            List<String> further) {
        int later = further.stream()
                .mapToInt(name ->
                        EvictionRules.evictedFrom(snapshot.nodeInfo(name)).size())
                .sum();
        return snapshot.nodeCount() > MOST_NODES || evicted.size() + later > MOST_PODS
                ? Optional.empty()
                : new ExhaustiveMoves(snapshot, runner, rules, further).place(Vector.ofAll(evicted), 0, Vector.empty());
    }

    private Optional<Vector<Assignment>> fromNode(int index, Vector<Assignment> moves) {
        return index == leaving.size()
                ? Optional.of(moves)
                : snapshot.tryOut(() -> place(
                        Vector.ofAll(rules.evictAll(snapshot, leaving.get(index)))
                                .sorted(PackedMoves.HARDEST_FIRST),
                        index + 1,
                        moves));
    }

    private Optional<Vector<Assignment>> place(Vector<PodInfo> pods, int nextNode, Vector<Assignment> moves) {
        if (pods.isEmpty()) {
            return fromNode(nextNode, moves);
        }
        if (!deadEnds.add(HashMap.ofAll(moves.toJavaStream(), move -> move.pod().key(), Assignment::node))) {
            return Optional.empty();
        }
        for (PodInfo pod : pods.exists(ExhaustiveMoves::mindsOrder) ? pods : pods.take(1)) {
            for (String target : targets) {
                if (++steps > STEPS) {
                    return Optional.empty();
                }
                Fork fork = snapshot.fork();
                try (fork) {
                    Optional<Vector<Assignment>> found =
                            runner.schedulePod(snapshot, pod, target).fits()
                                    ? place(pods.remove(pod), nextNode, moves.append(new Assignment(pod, target)))
                                    : Optional.empty();
                    if (found.isPresent()) {
                        return found;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static boolean mindsOrder(PodInfo pod) {
        return PackedMoves.canBeHelped(pod)
                || !pod.claims().isEmpty()
                || !pod.volumes().isEmpty();
    }
}
