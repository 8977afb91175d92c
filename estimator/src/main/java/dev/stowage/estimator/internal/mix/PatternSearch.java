package dev.stowage.estimator.internal.mix;

import dev.stowage.estimator.internal.offerings.Charge;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Solves the {@link Relaxation}, buys the whole nodes in it, and starts again on the pods that are left. */
final class PatternSearch {
    private static final int ROUNDS_AT_FIRST = 400;
    private static final int ROUNDS_LATER = 3;

    private final MixProblem problem;
    private final int[] left;
    private final long[] room;
    private final List<NodeLoad> bought = new ArrayList<>();

    private PatternSearch(MixProblem problem, int[] wanted) {
        this.problem = problem;
        left = wanted.clone();
        room = problem.roomBeside(List.of());
    }

    /** Nodes for the pods of a packing. Pods that the budget left no time for are on none. */
    static List<NodeLoad> search(MixProblem problem, List<NodeLoad> known, long budget) {
        PatternSearch search = new PatternSearch(problem, problem.countsOf(known));
        Relaxation relaxation = new Relaxation(problem, search.left, search.room, known);
        relaxation.improve(ROUNDS_AT_FIRST, budget - budget / 5);
        for (long work = relaxation.work(); search.buy(relaxation.uses()) && work < budget; work += relaxation.work()) {
            relaxation = new Relaxation(problem, search.left, search.room, relaxation.nearlyPaying());
            relaxation.improve(ROUNDS_LATER, budget - work);
        }
        return search.bought;
    }

    /** No nodes that hold so many pods of each item cost less. */
    static double lowerBound(MixProblem problem, int[] wanted, List<NodeLoad> known, long budget) {
        Relaxation relaxation = new Relaxation(problem, wanted, problem.roomBeside(List.of()), known);
        relaxation.improve(ROUNDS_AT_FIRST, budget);
        return relaxation.lowerBound();
    }

    /** Buys the whole nodes of the relaxation; if it has none, the largest fractions whose pods are all still wanted. */
    private boolean buy(List<Relaxation.Use> uses) {
        int before = bought.size();
        uses.forEach(use -> IntStream.range(0, (int) (use.nodes() + 1e-5)).forEach(unused -> buy(use.load())));
        if (bought.size() == before) {
            for (Relaxation.Use use : uses.subList(0, Math.min(uses.size(), 1 + uses.size() / 16))) {
                if (use.load().cappedAt(left).equals(use.load())) {
                    buy(use.load());
                }
            }
        }
        return bought.size() > before;
    }

    private void buy(NodeLoad load) {
        NodeLoad needed = load.cappedAt(left);
        List<Charge> charges = problem.kind(load.kind()).charges();
        if (needed.items().length > 0 && Charge.fit(charges, room)) {
            bought.add(needed);
            Charge.deduct(charges, 1, room);
            IntStream.of(needed.items()).forEach(item -> left[item]--);
        }
    }
}
