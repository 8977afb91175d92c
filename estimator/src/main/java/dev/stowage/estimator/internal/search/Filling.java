package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.internal.offerings.Costs;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.framework.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** First-fit across kinds of nodes: higher priorities first, so that a limit stops the lowest, and heavier groups first. */
final class Filling {
    /** How to choose a node for a pod that fits none of those so far. */
    enum Choice {
        /** The lowest cost for each pod of the class. */
        CHEAPEST,
        /** The most pods of the class, which makes the most of a limit on nodes. */
        ROOMIEST,
        /** The largest node, which other classes can share. */
        LARGEST
    }

    /** These plugins look at a node's labels and not at its size, so they refuse a whole set at once. */
    private static final Set<String> TOPOLOGY_PLUGINS = Set.of("PodTopologySpread", "InterPodAffinity");

    private final PackingProblem problem;
    private final Packer packer;
    private final List<NodeKind> kinds;
    private final List<Integer> order;
    private final List<Integer> weights;

    Filling(PackingProblem problem, Packer packer, List<NodeKind> kinds) {
        this.problem = problem;
        this.packer = packer;
        this.kinds = kinds;
        double[] sizes = problem.classes().stream()
                .mapToDouble(pods -> Costs.sizeOf(pods.sample()))
                .toArray();
        order = IntStream.range(0, sizes.length)
                .filter(i -> problem.admits(i) || problem.backlog().roomOnExisting(i) > 0)
                .boxed()
                .sorted(Comparator.comparingInt(this::priorityOf)
                        .thenComparingDouble(i -> sizes[i])
                        .reversed())
                .toList();
        weights = kinds.stream()
                .map(kind -> kind.group().weight())
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    private int priorityOf(int podClass) {
        return problem.classes().get(podClass).sample().priority();
    }

    /** The classes that may find a node: higher priorities first, and then larger pods. */
    List<Integer> order() {
        return order;
    }

    /** Places all that can be placed. */
    void complete(Choice choice) {
        for (int from = 0, to = 1; to <= order.size(); to++) {
            if (to == order.size() || priorityOf(order.get(to)) < priorityOf(order.get(from))) {
                for (int weight : weights) {
                    fill(order.subList(from, to), choice, weight);
                }
                from = to;
            }
        }
        // A pod may have waited for a partner of a lower priority.
        fill(order, choice, Integer.MIN_VALUE);
    }

    /** Places all that can be placed without another node. */
    void usePaidRoom() {
        PaidRoom.repeat(order, packer, podClass -> PaidRoom.place(podClass, packer, problem));
    }

    private void fill(List<Integer> classes, Choice choice, int leastWeight) {
        PaidRoom.repeat(
                classes,
                packer,
                podClass -> PaidRoom.place(podClass, packer, problem) || addNodeFor(podClass, choice, leastWeight));
    }

    private boolean addNodeFor(int podClass, Choice choice, int leastWeight) {
        List<NodeKind> left = new ArrayList<>(kinds.size());
        for (NodeKind kind : kinds) {
            if (kind.perNode(podClass) > 0
                    && kind.group().weight() >= leastWeight
                    && packer.newNodes().haveRoomFor(kind)) {
                left.add(kind);
            }
        }
        while (!left.isEmpty()) {
            NodeKind best = preferred(left, podClass, choice);
            Verdict verdict = packer.addNodeFor(podClass, best);
            if (verdict.fits()) {
                return true;
            }
            boolean wholeSet = TOPOLOGY_PLUGINS.contains(verdict.plugin());
            left.removeIf(kind -> kind.equals(best) || (wholeSet && kind.set() == best.set()));
        }
        return false;
    }

    private NodeKind preferred(List<NodeKind> candidates, int podClass, Choice choice) {
        NodeKind best = candidates.get(0);
        double bestScore = score(best, podClass, choice);
        for (NodeKind kind : candidates) {
            double score = score(kind, podClass, choice);
            int rank = Integer.compare(best.group().weight(), kind.group().weight());
            rank = rank != 0 ? rank : Double.compare(score, bestScore);
            rank = rank != 0 ? rank : Long.compare(kind.cost(), best.cost());
            if (rank < 0 || (rank == 0 && packer.newNodes().tally().compareTurns(kind, best) < 0)) {
                best = kind;
                bestScore = score;
            }
        }
        return best;
    }

    /** Lower is better. */
    private double score(NodeKind kind, int podClass, Choice choice) {
        int pods = Math.min(kind.perNode(podClass), packer.waiting(podClass));
        return switch (choice) {
            case CHEAPEST -> (double) kind.cost() / pods;
            case ROOMIEST -> -pods;
            case LARGEST -> -Costs.sizeOf(kind.offering());
        };
    }
}
