package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.PodScheduler;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Lets the scheduler choose among the few emptiest nodes, for drains so large that looking at every node for every pod
 * would take minutes.
 *
 * <ul>
 *   <li>The list grows until a node on it takes the pod, so a pod is stranded only if no node does.
 *   <li>It errs on the safe side. What strands a large pod is that the others were spread evenly, and the emptiest nodes of
 *       the whole cluster spread them at least as evenly as the sample that the real scheduler looks at.
 *   <li>A node's rank is read again only when it comes up, so others may change the snapshot. They must only tell of a node
 *       that has {@link #opened}.
 * </ul>
 */
final class EmptiestNodes {
    private static final int FIRST_LENGTH = 8;
    private static final int GROWTH = 4;
    private static final int LONGEST_BY_RANK = 32;

    /**
     * A node is as full as its fuller resource. That is the mean share plus half the difference, as the scheduler's scores
     * for room and for balance add up. By the mean alone, nodes without any free CPU would head the list.
     */
    private record Ranked(String name, double used) implements Comparable<Ranked> {
        static Ranked of(NodeInfo node) {
            Resources size = node.spec().allocatable();
            return new Ranked(
                    node.name(),
                    Math.max(
                            (double) node.nonZeroMilliCpu() / (double) Math.max(1, size.milliCpu()),
                            (double) node.nonZeroMemory() / (double) Math.max(1, size.memory())));
        }

        @Override
        public int compareTo(Ranked other) {
            return used != other.used ? Double.compare(used, other.used) : name.compareTo(other.name);
        }
    }

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final PodScheduler scheduler;

    /** The open nodes whose labels and taints admit a pod with these rules, emptiest first. */
    private final Map<NodeRules, PriorityQueue<Ranked>> rankings = new HashMap<>();

    EmptiestNodes(ClusterSnapshot snapshot, SchedulerPluginRunner runner, PodScheduler scheduler) {
        this.runner = runner;
        this.snapshot = snapshot;
        this.scheduler = scheduler;
    }

    /** Takes note of a node that is new, or no longer cordoned. */
    void opened(NodeInfo node) {
        rankings.forEach((rules, ranking) -> offer(node, rules, ranking));
    }

    private static void offer(NodeInfo node, NodeRules rules, PriorityQueue<Ranked> ranking) {
        if (admits(node, rules)) {
            ranking.add(Ranked.of(node));
        }
    }

    private static boolean admits(NodeInfo node, NodeRules rules) {
        return Cordon.isOpen(node) && rules.selects(node.spec()) && rules.tolerates(node.spec());
    }

    /** Binds the pods in this order, tries those that fail again while others are bound, and returns those that are left. */
    List<PodInfo> bind(List<PodInfo> queue, List<Assignment> bound) {
        List<PodInfo> left = new ArrayList<>();
        Set<Object> failed = new HashSet<>();
        for (PodInfo pod : queue) {
            Optional<String> node =
                    !failed.isEmpty() && failed.contains(Twins.kindOf(pod)) ? Optional.empty() : bind(pod);
            if (node.isPresent()) {
                bound.add(new Assignment(pod, node.get()));
            } else {
                left.add(pod);
                failed.add(Twins.kindOf(pod));
            }
        }
        return left.size() == queue.size() || left.stream().noneMatch(PackedMoves::canBeHelped)
                ? left
                : bind(left, bound);
    }

    private Optional<String> bind(PodInfo pod) {
        PriorityQueue<Ranked> ranking = rankings.computeIfAbsent(pod.shape().nodeRules(), this::rank);
        List<NodeInfo> taken = new ArrayList<>();
        Optional<String> chosen = Optional.empty();
        for (int length = FIRST_LENGTH; chosen.isEmpty() && length <= LONGEST_BY_RANK; length *= GROWTH) {
            List<NodeInfo> next = take(ranking, length);
            taken.addAll(next);
            chosen = scheduler.schedule(snapshot, pod, next).node();
        }
        taken.forEach(node -> ranking.add(Ranked.of(node)));
        return chosen.or(() -> bindWhereThereIsRoom(pod));
    }

    /** When the emptiest nodes refuse a pod, most are too full for it. One pass drops those far faster than the ranking would. */
    private Optional<String> bindWhereThereIsRoom(PodInfo pod) {
        long[] needed = FreeRoom.neededBy(pod, runner);
        List<NodeInfo> roomy = snapshot.listNodeInfos().stream()
                .filter(node ->
                        hasRoom(node, needed) && admits(node, pod.shape().nodeRules()))
                .sorted(Comparator.comparing(Ranked::of))
                .toList();
        Optional<String> chosen = Optional.empty();
        for (int from = 0, length = FIRST_LENGTH;
                chosen.isEmpty() && from < roomy.size();
                from += length, length *= GROWTH) {
            chosen = scheduler
                    .schedule(snapshot, pod, roomy.subList(from, Math.min(roomy.size(), from + length)))
                    .node();
        }
        return chosen;
    }

    private static boolean hasRoom(NodeInfo node, long[] needed) {
        long[] free = FreeRoom.on(node);
        for (int i = 0; i < free.length; i++) {
            if (free[i] < needed[i]) {
                return false;
            }
        }
        return true;
    }

    private PriorityQueue<Ranked> rank(NodeRules rules) {
        PriorityQueue<Ranked> ranking = new PriorityQueue<>();
        snapshot.listNodeInfos().forEach(node -> offer(node, rules, ranking));
        return ranking;
    }

    private List<NodeInfo> take(PriorityQueue<Ranked> ranking, int count) {
        List<NodeInfo> nodes = new ArrayList<>();
        while (nodes.size() < count && !ranking.isEmpty()) {
            Ranked head = ranking.remove();
            snapshot.getNodeInfo(head.name()).filter(Cordon::isOpen).ifPresent(node -> {
                Ranked now = Ranked.of(node);
                if (now.used() > head.used()) {
                    ranking.add(now);
                } else {
                    nodes.add(node);
                }
            });
        }
        return nodes;
    }
}
