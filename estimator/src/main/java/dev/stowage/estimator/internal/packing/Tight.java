package dev.stowage.estimator.internal.packing;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.internal.patterns.NodeKind;
import dev.stowage.estimator.internal.patterns.Pattern;
import dev.stowage.estimator.internal.patterns.PatternSearch;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Starts from first-fit, asks a {@link PatternSearch} for fewer nodes, and places its patterns through the filters. Pods
 * that the filters refuse there are placed first-fit. It never ends worse than it began.
 */
public final class Tight implements PackingStrategy {
    /** What every answer that relies on a tight packing must say. */
    public static final String CAVEAT =
            "a tight packing shows what is possible. The default scheduler spreads pods and may need more nodes: see estimate --strategy scheduler";

    /** Rounding in the solver must not lift a bound of exactly 925 to 926. */
    private static final double SLACK = 1e-4;

    @Override
    public Packed pack(PackingProblem problem) {
        Packed start = new FirstFit().pack(problem);
        if (start.nodes() == 0 || problem.dimensions().width() == 0) {
            return start;
        }
        Packed best = start.nodes() == start.lowerBound() ? start : improve(start, start.placedByClass(), problem);
        int[] all = problem.classes().stream().mapToInt(PodClass::size).toArray();
        // Where a limit has left pods out, a better packing of them all may fit within it.
        boolean cutShort = problem.limitAt(best.nodes()).isPresent()
                && best.placed() < IntStream.of(all).sum();
        return cutShort && problem.limitAt(problem.lowerBound(all) - 1).isEmpty() ? improve(best, all, problem) : best;
    }

    private static Packed improve(Packed start, int[] wanted, PackingProblem problem) {
        PatternSearch.Result found = PatternSearch.search(
                List.of(new Kind(problem)), wanted, patternsOf(start, problem), problem.lowerBound(wanted));
        Packed tight = problem.snapshot().tryOut(() -> place(found.nodes(), problem));
        Packed best = Packed.bestFirst(problem.classes()).compare(tight, start) < 0 ? tight : start;
        int[] placed = best.placedByClass();
        boolean coversWanted = IntStream.range(0, wanted.length).allMatch(i -> placed[i] >= wanted[i]);
        return coversWanted ? best.withLowerBound((int) Math.ceil(found.lowerBound() - SLACK)) : best;
    }

    private static List<Pattern> patternsOf(Packed packed, PackingProblem problem) {
        Map<ObjectKey, Integer> classOf = new HashMap<>();
        IntStream.range(0, problem.classes().size())
                .forEach(i -> problem.classes().get(i).pods().forEach(pod -> classOf.put(pod.key(), i)));
        return packed.newNodes()
                .map(node -> {
                    int[] counts = new int[problem.classes().size()];
                    node.pods().forEach(pod -> counts[requireNonNull(classOf.get(pod.key()))]++);
                    return new Pattern(0, counts);
                })
                .toJavaList();
    }

    private static Packed place(List<Pattern> nodes, PackingProblem problem) {
        Packing packing = new Packing(problem);
        List<Integer> order = FirstFit.firstOrder(problem);
        for (Pattern pattern : nodes) {
            int position = packing.nodes();
            for (int podClass : order) {
                boolean fits = true;
                for (int pod = 0; fits && pod < pattern.count(podClass); pod++) {
                    fits = packing.nodes() > position
                            ? packing.placeOn(podClass, position)
                            : packing.placeOnAnotherNode(podClass);
                }
            }
        }
        FirstFit.fill(packing, order);
        return packing.finish();
    }

    private record Kind(PackingProblem problem) implements NodeKind {
        @Override
        public double cost() {
            return 1;
        }

        @Override
        public OptionalInt limit() {
            return OptionalInt.empty();
        }

        @Override
        public long[] capacity() {
            return problem.dimensions().capacity();
        }

        @Override
        public long[] demandOf(int podClass) {
            return problem.dimensions().demandOf(podClass);
        }

        @Override
        public int perNode(int podClass) {
            return problem.perNode(podClass);
        }
    }
}
