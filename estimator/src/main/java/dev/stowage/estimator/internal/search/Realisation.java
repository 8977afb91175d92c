package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.internal.mix.NodeLoad;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.simulator.framework.Verdict;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Takes nodes that arithmetic has loaded through the filters. A pod that they refuse is left waiting. */
final class Realisation {
    private final PackingProblem problem;
    private final Packer packer;
    private final List<NodeLoad> nodes;

    /** The packer's position of each node, or -1 while it has no pod. */
    private final int[] positions;

    /** The pods of one item that are still to be seated, each as the number of its node. */
    private record Seats(int podClass, Deque<Integer> nodes) {}

    private Realisation(PackingProblem problem, Packer packer, List<NodeLoad> nodes) {
        this.problem = problem;
        this.packer = packer;
        this.nodes = nodes;
        positions = new int[nodes.size()];
        Arrays.fill(positions, -1);
    }

    /** Changes the packer. {@code order} has the classes in the order in which to seat them. */
    static void seat(
            List<NodeLoad> nodes,
            IntUnaryOperator classOfItem,
            List<Integer> order,
            Packer packer,
            PackingProblem problem) {
        int[] rank = new int[problem.classes().size()];
        IntStream.range(0, order.size()).forEach(i -> rank[order.get(i)] = i);
        SortedMap<Integer, Seats> byItem = new TreeMap<>();
        for (int node = 0; node < nodes.size(); node++) {
            for (int item : nodes.get(node).items()) {
                byItem.computeIfAbsent(item, key -> new Seats(classOfItem.applyAsInt(key), new ArrayDeque<>()))
                        .nodes()
                        .add(node);
            }
        }
        List<Seats> seats = new ArrayList<>(byItem.values());
        seats.sort(Comparator.comparingInt(some -> rank[some.podClass()]));
        new Realisation(problem, packer, nodes).takeTurns(seats);
    }

    /** Items take turns, since a spread lets a zone go on only when the others have caught up. */
    private void takeTurns(List<Seats> seats) {
        while (!seats.isEmpty()) {
            int before = packer.placed();
            seats.forEach(some -> seat(some.podClass(), some.nodes()));
            if (packer.placed() == before) {
                seats.forEach(some -> some.nodes().pollFirst());
            }
            seats.removeIf(some -> some.nodes().isEmpty());
        }
    }

    private void seat(int podClass, Deque<Integer> queue) {
        while (!queue.isEmpty() && packer.waiting(podClass) > 0) {
            Verdict verdict = place(podClass, queue.getFirst());
            if (verdict.fits() || verdict.isLasting()) {
                queue.removeFirst();
            } else if (problem.backlog().roomOnExisting(podClass) == 0 || !packer.placeOnExisting(podClass)) {
                return;
            }
        }
        queue.clear();
    }

    private Verdict place(int podClass, int node) {
        if (positions[node] >= 0) {
            return packer.placeOnNew(podClass, positions[node]);
        }
        Verdict verdict =
                packer.addNodeFor(podClass, problem.kinds().get(nodes.get(node).kind()));
        if (verdict.fits()) {
            positions[node] = packer.newNodes().size() - 1;
        }
        return verdict;
    }
}
