package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.internal.optimize.Recipe.Care;
import dev.stowage.estimator.internal.optimize.Recipe.Ranking;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.internal.Parallel;
import io.vavr.collection.Vector;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Lets a few searches compete. Replacing one node at a time makes small steps, and replacing many together packs better.
 * A large cluster gets the first search alone, since each of its sets is large enough to pack well.
 */
final class Searches {
    /** A later search has larger steps and more moves, and must be cheaper by this factor to be worth them. */
    private static final double WORTH_MORE_MOVES = 0.995;

    /** The same where the user has said how many moves are acceptable. */
    private static final double WORTH_LARGER_STEPS = 0.999;

    /** And by this factor too, if one of its steps raises the bill until the next ones are taken. */
    private static final double WORTH_STEPS_THAT_COST = 0.995;

    /** The searches are compared in so many other courses. The best is then repeated in all. */
    private static final int COURSES_TO_COMPARE = 4;

    private final Baseline baseline;
    private final AllowedOfferings allowed;
    private final ResourcePrices prices;
    private final int nodes;
    private final boolean packed;

    Searches(Baseline baseline, AllowedOfferings allowed, ResourcePrices prices) {
        this.baseline = baseline;
        this.allowed = allowed;
        this.prices = prices;
        nodes = baseline.removable().size();
        packed = baseline.settings().assumesPacked();
    }

    /** The search to answer with, after its last step. */
    StepSearch best() {
        Recipe usual = Recipe.ofSets(StepSearch.usualSetSize(baseline));
        int courses = Courses.affordable(baseline);
        if (baseline.isLarge() || nodes < 2) {
            return run(usual, courses);
        }
        int few = Math.min(courses, COURSES_TO_COMPARE);
        boolean limited = baseline.settings().maxMoves().isPresent();
        double margin = limited ? WORTH_LARGER_STEPS : WORTH_MORE_MOVES;
        Vector<Recipe> recipes =
                withLargerSets(usual).prepend(usual).appendAll(limited ? forFewMoves() : Vector.empty());
        StepSearch best = runAll(recipes, few).reduceLeft((held, other) -> better(held, other, margin));
        if ((limited || packed) && margin * best.cost() > prices.lowerBound().doubleValue()) {
            Recipe last = limited ? inOneGo(best) : new Recipe(nodes, true, Ranking.WASTE, utmostCare());
            best = better(best, run(last, few), margin);
        }
        return few == courses || best.cluster().steps().isEmpty() ? best : run(best.recipe(), courses);
    }

    private StepSearch run(Recipe recipe, int otherCourses) {
        return runAll(Vector.of(recipe), otherCourses).single();
    }

    private Vector<StepSearch> runAll(Vector<Recipe> recipes, int otherCourses) {
        AtomicLong tried = new AtomicLong();
        long total = (long) nodes * recipes.size();
        Runnable atEachNode =
                () -> baseline.settings().progress().report("Searching for steps", tried.incrementAndGet(), total);
        return Vector.ofAll(Parallel.map(
                recipes.asJava(),
                recipe -> new StepSearch(baseline, allowed, prices, recipe, otherCourses, atEachNode).run()));
    }

    private static StepSearch better(StepSearch best, StepSearch other, double margin) {
        double toBeat = margin * best.cost();
        boolean losesFreedomToStop = savesAtEveryStep(best) && !savesAtEveryStep(other);
        return other.cost() < (losesFreedomToStop ? WORTH_STEPS_THAT_COST * toBeat : toBeat) ? other : best;
    }

    private static boolean savesAtEveryStep(StepSearch search) {
        return search.cluster().steps().forAll(step -> step.savingPerHour().signum() > 0);
    }

    /** Up to all nodes at once. There are fewer sizes where each search must play the scheduler. */
    private Vector<Recipe> withLargerSets(Recipe usual) {
        Vector<Recipe> recipes = Vector.empty();
        for (int size = usual.setSize(); size < nodes; ) {
            size = Math.min(nodes, size * (packed ? 3 : 6));
            recipes = recipes.append(Recipe.ofSets(size));
        }
        return recipes;
    }

    /** Under a limit on moves, the choice of nodes matters most, and no one ranking is the best for every cluster. */
    private Vector<Recipe> forFewMoves() {
        return Vector.of(
                new Recipe(1, true, Ranking.WASTE, Care.FOR_EXISTING_NODES),
                new Recipe(1, true, Ranking.PRICE, Care.NONE),
                new Recipe(nodes, false, Ranking.PRICE, Care.NONE),
                new Recipe(nodes, false, Ranking.WRONG_TYPE, Care.NONE));
    }

    /** Replaces together what a search removed. No pod then moves twice, which leaves moves for more nodes. */
    private Recipe inOneGo(StepSearch search) {
        Set<String> removed = search.cluster()
                .steps()
                .flatMap(OptimizationStep::removed)
                .map(PricedNode::name)
                .toJavaSet();
        return new Recipe(nodes, false, Ranking.WASTE, utmostCare(), removed);
    }

    /** The scheduler would miss a tighter packing. */
    private Care utmostCare() {
        return packed ? Care.FOR_NEW_NODES : Care.NONE;
    }
}
