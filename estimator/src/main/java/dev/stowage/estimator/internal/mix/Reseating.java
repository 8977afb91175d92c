package dev.stowage.estimator.internal.mix;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Seats some nodes' pods on other nodes that have about enough room in sum. Pods may overflow a node at first; moves and
 * swaps that add no overflow then pass it on, until it reaches free room.
 */
final class Reseating {
    /** It gives up after so many tries in a row, for each pod, that lower no overflow. */
    private static final int FAILURES_PER_POD = 2;

    private static final double TINY = 1e-12;

    private final MixProblem problem;
    private final SplittableRandom random;
    private final int width;
    private final int[] kinds;
    private final double[] weights;
    private final long[][] free;
    private final double[] overflow;

    /** The items on each node, and how many of them are in use. */
    private final int[][] pods;

    private final int[] sizes;
    private final int[][] countsByItem;
    private long work;

    /** The first nodes keep their pods to begin with, and the others are empty. */
    Reseating(MixProblem problem, List<NodeLoad> nodes, long[] demand, SplittableRandom random) {
        this.problem = problem;
        this.random = random;
        width = problem.width();
        kinds = new int[nodes.size()];
        free = new long[kinds.length][];
        overflow = new double[kinds.length];
        pods = new int[kinds.length][];
        sizes = new int[kinds.length];
        countsByItem = new int[kinds.length][problem.items()];
        weights = new double[width];
        Arrays.setAll(weights, k -> 1.0 / (double) Math.max(1, demand[k]));
        for (int node = 0; node < kinds.length; node++) {
            kinds[node] = nodes.get(node).kind();
            free[node] = problem.kind(kinds[node]).capacity().clone();
            pods[node] = new int[nodes.get(node).items().length + 8];
            for (int item : nodes.get(node).items()) {
                put(item, node);
            }
            work += 50 + problem.items() / 4;
        }
    }

    long work() {
        return work;
    }

    /** The nodes with these pods on them too, if it finds a way. Nodes that end up empty are left out. */
    Optional<List<NodeLoad>> with(int[] displaced) {
        for (int item : displaced) {
            if (!seat(item)) {
                return Optional.empty();
            }
        }
        int patience = FAILURES_PER_POD * IntStream.of(sizes).sum();
        int from = overflowing();
        for (int failures = 0; from >= 0 && failures < patience && kinds.length > 1; from = overflowing()) {
            failures = relieve(from) ? 0 : failures + 1;
        }
        return from >= 0
                ? Optional.empty()
                : Optional.of(IntStream.range(0, kinds.length)
                        .filter(node -> sizes[node] > 0)
                        .mapToObj(node -> new NodeLoad(kinds[node], Arrays.copyOf(pods[node], sizes[node])))
                        .toList());
    }

    /** Where it adds the least overflow, and else where the free room is most like the pod. */
    private boolean seat(int item) {
        long[] demand = problem.demandOf(item);
        int best = -1;
        double lowest = Double.POSITIVE_INFINITY;
        for (int node = 0; node < kinds.length; node++) {
            if (admits(node, item)) {
                double score = 1e6 * (overflowAfter(node, demand, problem.nothing()) - overflow[node]);
                for (int k = 0; k < width; k++) {
                    score -= (double) demand[k] * weights[k] * Math.min(1, (double) free[node][k] * weights[k]);
                }
                if (score < lowest) {
                    lowest = score;
                    best = node;
                }
            }
        }
        work += 3L * width * kinds.length;
        if (best >= 0) {
            put(item, best);
        }
        return best >= 0;
    }

    private int overflowing() {
        int start = random.nextInt(kinds.length);
        for (int i = 0; i < kinds.length; i++) {
            int node = start + i < kinds.length ? start + i : start + i - kinds.length;
            if (overflow[node] > 0) {
                return node;
            }
        }
        return -1;
    }

    /** Tries one move or swap at random, and says whether the overflow fell. */
    private boolean relieve(int from) {
        work += 25 + 2L * width;
        int to = random.nextInt(kinds.length - 1);
        to += to >= from ? 1 : 0;
        int leaving = random.nextInt(sizes[from]);
        int coming = random.nextInt(sizes[to] + 1 + sizes[to] / 4);
        int item = pods[from][leaving];
        int other = coming < sizes[to] ? pods[to][coming] : -1;
        if (item == other || !admits(to, item) || (other >= 0 && !admits(from, other))) {
            return false;
        }
        long[] out = problem.demandOf(item);
        long[] in = other >= 0 ? problem.demandOf(other) : problem.nothing();
        double change = overflowAfter(from, in, out) + overflowAfter(to, out, in) - overflow[from] - overflow[to];
        if (change <= TINY) {
            remove(leaving, from);
            if (other >= 0) {
                remove(coming, to);
                put(other, from);
            }
            put(item, to);
        }
        return change < -TINY;
    }

    private boolean admits(int node, int item) {
        return countsByItem[node][item] < problem.kind(kinds[node]).perNode()[item];
    }

    private double overflowAfter(int node, long[] added, long[] removed) {
        double sum = 0;
        for (int k = 0; k < width; k++) {
            sum += weights[k] * (double) Math.max(0, added[k] - removed[k] - free[node][k]);
        }
        return sum;
    }

    private void put(int item, int node) {
        pods[node] = sizes[node] < pods[node].length ? pods[node] : Arrays.copyOf(pods[node], 2 * sizes[node]);
        pods[node][sizes[node]++] = item;
        count(item, node, 1);
    }

    private void remove(int position, int node) {
        count(pods[node][position], node, -1);
        pods[node][position] = pods[node][--sizes[node]];
    }

    private void count(int item, int node, int change) {
        countsByItem[node][item] += change;
        for (int k = 0; k < width; k++) {
            free[node][k] -= change * problem.demandOf(item)[k];
        }
        overflow[node] = overflowAfter(node, problem.nothing(), problem.nothing());
        work += 3L * width;
    }
}
