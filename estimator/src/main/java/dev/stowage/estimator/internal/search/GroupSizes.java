package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.PodOrderer;
import dev.stowage.estimator.internal.offerings.Topologies;
import dev.stowage.estimator.internal.packing.Dimensions;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.PackingProblem;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The classes of a problem, measured against the most that a node of one group has in each dimension. */
final class GroupSizes {
    private final PackingProblem problem;
    private final List<NodeKind> kinds;
    private final Dimensions dimensions;
    private final long[] capacity;
    private final int[] perNode;

    GroupSizes(PackingProblem problem, List<NodeKind> kinds) {
        this.problem = problem;
        this.kinds = kinds;
        dimensions = problem.dimensions();
        capacity = new long[dimensions.width()];
        perNode = new int[problem.classes().size()];
        for (NodeKind kind : kinds) {
            Arrays.setAll(capacity, k -> Math.max(capacity[k], kind.capacity()[k]));
            Arrays.setAll(perNode, i -> Math.max(perNode[i], kind.perNode(i)));
        }
    }

    /** Whether the nodes are all of one size, so that fewer are better. */
    boolean areUniform() {
        return kinds.stream()
                        .map(kind -> kind.offering().allocatable())
                        .distinct()
                        .count()
                == 1;
    }

    /** The classes that the group's nodes take, or that existing nodes may take once those are there. */
    List<Integer> placeable() {
        return IntStream.range(0, perNode.length)
                .filter(i -> perNode[i] > 0 || problem.backlog().roomOnExisting(i) > 0)
                .boxed()
                .toList();
    }

    /** For a {@link PodOrderer}, by class. {@code counts} has the pods to place. */
    List<PodOrderer.Size> sizes(int[] counts) {
        double[][] shares = new double[perNode.length][dimensions.sizes()];
        double[] nodesNeeded = new double[dimensions.sizes()];
        for (int i = 0; i < perNode.length; i++) {
            for (int k = 0; k < nodesNeeded.length && perNode[i] > 0; k++) {
                shares[i][k] = (double) dimensions.demandOf(i)[k] / (double) Math.max(1, capacity[k]);
                nodesNeeded[k] += shares[i][k] * counts[i];
            }
        }
        List<PodOrderer.Size> sizes = new ArrayList<>();
        for (int i = 0; i < perNode.length; i++) {
            double total = 0;
            double largest = 0;
            double scarce = 0;
            for (int k = 0; k < nodesNeeded.length; k++) {
                total += shares[i][k];
                largest = Math.max(largest, shares[i][k]);
                scarce += shares[i][k] * nodesNeeded[k];
            }
            boolean limited = perNode[i] > 0 && perNode[i] < dimensions.bySize(i, capacity);
            sizes.add(new PodOrderer.Size(
                    problem.classes().get(i).sample(),
                    total,
                    largest,
                    scarce,
                    limited ? OptionalInt.of(perNode[i]) : OptionalInt.empty()));
        }
        return sizes;
    }

    /** Whether the group spans zones, and the pods need room in particular ones or in all. */
    boolean mindsZone(int podClass) {
        return kinds.size() > 1
                && (kinds.stream().anyMatch(kind -> kind.perNode(podClass) == 0)
                        || !Topologies.beyondHost(
                                        problem.classes().get(podClass).sample())
                                .isEmpty());
    }

    /** Of the pods that a packing places, those that no packing can put on existing nodes. */
    int[] needingNewNodes(Packed packed) {
        return IntStream.range(0, perNode.length)
                .map(i -> Math.max(0, packed.placed(i) - problem.backlog().roomOnExisting(i)))
                .toArray();
    }

    /** No packing of the placed pods has fewer nodes. The existing nodes take no more pods until there is a new one. */
    int lowerBound(Packed packed) {
        return Math.max(Math.min(1, packed.placed()), lowerBound(needingNewNodes(packed)));
    }

    /**
     * No fewer nodes hold so many pods of each class. In each dimension the demands must fit in sum; and, for small k,
     * at most k pods that each take more than a (k+1)th of it share a node.
     */
    int lowerBound(int[] counts) {
        int[] classes = IntStream.range(0, counts.length)
                .filter(i -> counts[i] > 0 && perNode[i] > 0)
                .toArray();
        long bound = IntStream.of(classes)
                .map(i -> (counts[i] - 1) / perNode[i] + 1)
                .max()
                .orElse(0);
        for (int dimension = 0; dimension < capacity.length; dimension++) {
            long room = Math.max(1, capacity[dimension]);
            BigInteger sum = BigInteger.valueOf(room - 1);
            long[] larger = new long[5];
            for (int podClass : classes) {
                long demand = dimensions.demandOf(podClass)[dimension];
                sum = sum.add(BigInteger.valueOf(demand).multiply(BigInteger.valueOf(counts[podClass])));
                for (int k = 1; k < larger.length; k++) {
                    larger[k] += demand > room / (k + 1) ? counts[podClass] : 0;
                }
            }
            bound = Math.max(bound, sum.divide(BigInteger.valueOf(room)).longValue());
            for (int k = 1; k < larger.length; k++) {
                bound = Math.max(bound, (larger[k] + k - 1) / k);
            }
        }
        return Math.toIntExact(bound);
    }
}
