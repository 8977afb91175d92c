package dev.stowage.estimator.internal.patterns;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Searches for the cheapest nodes that hold the wanted pods. It solves the {@link Relaxation}, buys the whole nodes in it,
 * and starts again on what is left. Its budget counts rounds and matrix cells, so its answers repeat.
 */
public final class PatternSearch {
    private static final int ROUNDS_AT_FIRST = 60;
    private static final int ROUNDS_LATER = 4;
    private static final long CELLS = 12_000_000;

    /**
     * What the search found.
     *
     * @param nodes one pattern for each node; pods that the budget left no time for are in none
     * @param lowerBound no nodes that hold all the pods cost less; zero where nothing was proven
     */
    public record Result(List<Pattern> nodes, double lowerBound) {}

    private final List<PatternKind> kinds;
    private final int[] left;
    private final int[] room;
    private final List<Pattern> bought = new ArrayList<>();

    private PatternSearch(List<PatternKind> kinds, int[] wanted) {
        this.kinds = kinds;
        left = wanted.clone();
        room = kinds.stream()
                .mapToInt(kind -> kind.limit().orElse(Integer.MAX_VALUE))
                .toArray();
    }

    /**
     * Runs a search.
     *
     * @param wanted how many pods of each class to place
     * @param known the nodes of some packing of those pods
     * @param floor a cost that is known to be out of reach of any packing, at which the search may stop
     */
    public static Result search(List<PatternKind> kinds, int[] wanted, List<Pattern> known, double floor) {
        SizeClasses sizes = SizeClasses.of(kinds, wanted);
        Result result = new PatternSearch(sizes.kinds(), sizes.wanted()).run(sizes.merge(known), floor);
        return new Result(sizes.split(result.nodes()), sizes.isExact() ? result.lowerBound() : 0);
    }

    /** Only the {@link Result#lowerBound} of a {@link #search}. */
    public static double lowerBound(List<PatternKind> kinds, int[] wanted, List<Pattern> known) {
        SizeClasses sizes = SizeClasses.of(kinds, wanted);
        if (!sizes.isExact()) {
            return 0;
        }
        PatternSearch search = new PatternSearch(sizes.kinds(), sizes.wanted());
        Relaxation relaxation = search.relaxation(sizes.merge(known));
        relaxation.improve(ROUNDS_AT_FIRST, 0);
        return relaxation.lowerBound();
    }

    private Relaxation relaxation(List<Pattern> known) {
        return new Relaxation(kinds, left.clone(), room, withPlainPatterns(known));
    }

    private Result run(List<Pattern> known, double floor) {
        Relaxation relaxation = relaxation(known);
        long cells = relaxation.improve(ROUNDS_AT_FIRST, floor);
        double lowerBound = relaxation.lowerBound();
        while (buy(relaxation.uses()) && cells < CELLS && IntStream.of(left).anyMatch(count -> count > 0)) {
            relaxation = relaxation(relaxation.patterns());
            cells += relaxation.improve(ROUNDS_LATER, 0);
        }
        return new Result(bought, lowerBound);
    }

    /** Adds a node of each class alone, on the kind that suits it best, so that every class is covered. */
    private List<Pattern> withPlainPatterns(List<Pattern> patterns) {
        List<Pattern> all = new ArrayList<>(patterns);
        for (int i = 0; i < left.length; i++) {
            int podClass = i;
            IntStream.range(0, kinds.size())
                    .boxed()
                    .filter(kind -> room[kind] > 0 && kinds.get(kind).perNode(podClass) > 0)
                    .min(Comparator.comparingDouble(kind -> kinds.get(kind).cost()
                            / Math.min(left[podClass], kinds.get(kind).perNode(podClass))))
                    .ifPresent(kind -> all.add(new Pattern(
                            kind,
                            IntStream.range(0, left.length)
                                    .map(each ->
                                            each == podClass ? kinds.get(kind).perNode(podClass) : 0)
                                    .toArray())));
        }
        return all;
    }

    /** Buys the whole nodes of the relaxation; if it has none, the largest fractions whose pods are all still wanted. */
    private boolean buy(List<Relaxation.Use> uses) {
        int before = bought.size();
        uses.forEach(use -> IntStream.range(0, (int) (use.nodes() + 1e-6)).forEach(unused -> buy(use.pattern())));
        if (bought.size() == before) {
            List<Relaxation.Use> largestFirst = uses.stream()
                    .sorted(Comparator.comparingDouble(use -> -use.nodes()))
                    .toList();
            for (Relaxation.Use use : largestFirst.subList(0, Math.min(uses.size(), 1 + uses.size() / 16))) {
                if (use.pattern().cappedAt(left).equals(use.pattern())) {
                    buy(use.pattern());
                }
            }
        }
        return bought.size() > before;
    }

    private void buy(Pattern pattern) {
        Pattern needed = pattern.cappedAt(left);
        if (!needed.isEmpty() && room[pattern.kind()] > 0) {
            bought.add(needed);
            room[pattern.kind()]--;
            Arrays.setAll(left, i -> left[i] - needed.count(i));
        }
    }
}
