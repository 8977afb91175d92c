package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.internal.optimize.Recipe.Care;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * One greedy search for steps. It cuts each group's nodes into sets, the most wasteful first, and takes the replacement
 * that saves the most for each move until none saves anything. Then it tries larger sets.
 *
 * <ul>
 *   <li>A step removes only nodes of the input, so no node is bought to be removed again.
 *   <li>Sets grow with the cluster, so that the number of plans does not, and the time is linear in the pods.
 *   <li>Work is counted in pods planned for, so the result is the same on every machine.
 * </ul>
 */
final class StepSearch {
    /** About how many sets a cluster is cut into. */
    private static final int SETS = 48;

    /** Up to so many nodes, every subset is tried. */
    private static final int MOST_NODES_FOR_SUBSETS = 6;

    private static final int MOST_PODS_FOR_SUBSETS = 300;

    private static final int LARGEST_SAVINGS_TRIED = 6;

    /** The search may plan for so many pods, and for so many more for each pod of the cluster. */
    private static final long LEAST_WORK = 40_000;

    private static final long WORK_PER_POD = 3;

    /** A set need not wait for one that promises less than a tenth more for each move. */
    private static final double NEARLY_AS_GOOD = 0.9;

    /** Where the pods of a set may go. */
    private enum Means {
        EXISTING_NODES,
        NEW_NODES
    }

    /** A set of nodes, with the most that it is expected to save for each move, and its replacement as of a step. */
    private record Candidate(Vector<String> nodes, double promise, Optional<Replacement> planned, int asOfStep) {}

    private final Baseline baseline;
    private final ResourcePrices prices;
    private final Courses courses;
    private final SteppedCluster cluster;
    private final ReplacementPlanner planner;
    private final Map<String, Double> savingPerMove = new HashMap<>();
    private final Map<String, Obstacle> setbacks = new HashMap<>();
    private final Set<String> tried = new HashSet<>();
    private final Recipe recipe;
    private final Runnable atEachNode;
    private final int usualSize;
    private long workLeft;
    private int movesLeft;
    private int stepsTaken;

    /** @param atEachNode is run when the search first comes to a node */
    StepSearch(
            Baseline baseline,
            AllowedOfferings allowed,
            ResourcePrices prices,
            Recipe recipe,
            int otherCourses,
            Runnable atEachNode) {
        this.baseline = baseline;
        this.prices = prices;
        this.recipe = recipe;
        this.atEachNode = atEachNode;
        courses = new Courses(baseline, otherCourses);
        cluster = courses.shown();
        planner = new ReplacementPlanner(
                baseline,
                allowed,
                cluster.snapshot(),
                name -> savingPerMove.getOrDefault(name, Double.NEGATIVE_INFINITY));
        usualSize = usualSetSize(baseline);
        workLeft = LEAST_WORK + WORK_PER_POD * baseline.movablePods();
        movesLeft = baseline.settings().maxMoves().orElse(Integer.MAX_VALUE);
    }

    static int usualSetSize(Baseline baseline) {
        return Math.max(1, Math.round((float) baseline.removable().size() / SETS));
    }

    /** Takes all the steps that it finds, and returns this search. */
    StepSearch run() {
        int firstSize = recipe.setSize();
        if (firstSize > usualSize && recipe.removesFirst()) {
            takeFrom(setsOf(usualSize), Means.EXISTING_NODES);
        }
        if (firstSize >= baseline.removable().size()) {
            takeTheLargestSaving();
        }
        takeFrom(setsOf(firstSize), Means.NEW_NODES);
        for (int size = 2 * firstSize; size < 2 * remaining().size() && size <= 4 * firstSize; size *= 2) {
            takeFrom(setsOf(size).filter(set -> set.size() > 1), Means.NEW_NODES);
        }
        takeFrom(subsets(), Means.NEW_NODES);
        // A step may leave room that lets a set go which could not before.
        for (int before = -1; before < stepsTaken && workLeft > 0; ) {
            before = stepsTaken;
            takeFrom(setsOf(usualSize), Means.NEW_NODES);
        }
        if (usualSize > 1) {
            takeFrom(setsOf(1), Means.NEW_NODES);
        }
        return this;
    }

    /** Takes this one replacement, if it holds. */
    void replace(Replacement packed) {
        take(packed, Means.NEW_NODES);
    }

    /** What the cluster costs after the steps so far. */
    double cost() {
        return PricedNode.costOf(baseline.nodes())
                .subtract(cluster.steps().map(OptimizationStep::savingPerHour).fold(BigDecimal.ZERO, BigDecimal::add))
                .doubleValue();
    }

    /** All sets of the nodes that remain, across groups, if those are few. */
    private Vector<Vector<String>> subsets() {
        Vector<String> rest = remaining();
        return rest.size() <= MOST_NODES_FOR_SUBSETS && planner.movesOff(rest) <= MOST_PODS_FOR_SUBSETS
                ? rest.combinations().filter(set -> !set.isEmpty())
                : Vector.empty();
    }

    /** Whatever its moves. This is what finds the optimum of a small cluster, where a good first step may rule it out. */
    private void takeTheLargestSaving() {
        Vector<String> all = affordable(remaining());
        Vector<Replacement> largestFirst = subsets()
                .map(this::affordable)
                .append(all)
                .distinct()
                .filter(nodes -> !nodes.isEmpty())
                .flatMap(nodes -> plan(nodes, Means.NEW_NODES, nodes.equals(all) ? recipe.care() : Care.NONE))
                .sorted(Comparator.comparing(Replacement::saving).reversed().thenComparingInt(Replacement::moves))
                .take(LARGEST_SAVINGS_TRIED);
        for (Replacement replacement : largestFirst) {
            if (take(replacement, Means.NEW_NODES).isEmpty()) {
                return;
            }
        }
    }

    /** The nodes that may yet go, in the order of the recipe. */
    private Vector<String> remaining() {
        savingPerMove.clear();
        for (String name : baseline.removable()) {
            cluster.snapshot()
                    .getNodeInfo(name)
                    .ifPresent(node -> savingPerMove.put(
                            name,
                            Replacement.perMove(
                                    prices.savingOn(node, recipe.ranking()), planner.movesOff(Vector.of(name)))));
        }
        return Vector.ofAll(savingPerMove.entrySet())
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .map(Map.Entry::getKey)
                .sortBy(name -> !recipe.favoured().contains(name));
    }

    /** Each group's remaining nodes, in their order, cut into sets of this size. */
    private Vector<Vector<String>> setsOf(int size) {
        return remaining().groupBy(baseline::groupOf).values().toVector().flatMap(members -> members.grouped(size));
    }

    /** Takes the sets' replacements, the best for each move first. A set that fails for one pod is tried without its node. */
    private void takeFrom(Vector<Vector<String>> sets, Means means) {
        PriorityQueue<Candidate> queue = new PriorityQueue<>(Comparator.comparingDouble(Candidate::promise)
                .reversed()
                .thenComparing(candidate -> candidate.nodes().mkString(" ")));
        sets.forEach(set -> queue.add(unplanned(set)));
        while (!queue.isEmpty() && workLeft > 0) {
            Candidate candidate = queue.remove();
            Vector<String> nodes = affordable(candidate.nodes());
            if (nodes.isEmpty()) {
                continue;
            }
            for (String name : nodes) {
                if (tried.add(name)) {
                    atEachNode.run();
                }
            }
            Either<Obstacle, Replacement> planned =
                    candidate.asOfStep() == stepsTaken && candidate.planned().isPresent()
                            ? Either.right(candidate.planned().get())
                            : plan(nodes, means, recipe.careForEachSet());
            if (planned.isRight() && shouldWait(planned.get(), queue)) {
                queue.add(new Candidate(nodes, planned.get().savingPerMove(), planned.toJavaOptional(), stepsTaken));
                continue;
            }
            Optional<Obstacle> setback = planned.fold(Optional::of, replacement -> take(replacement, means));
            setback.ifPresent(obstacle -> {
                nodes.forEach(name -> setbacks.put(name, obstacle));
                Vector<String> others = nodes.filter(name -> !holds(name, obstacle.pod()));
                if (!others.isEmpty() && others.size() < nodes.size()) {
                    queue.add(unplanned(others));
                }
            });
        }
    }

    /** It cannot save more than its price. */
    private Candidate unplanned(Vector<String> nodes) {
        double price = PricedNode.costOf(nodes.map(baseline::node)).doubleValue();
        return new Candidate(nodes, Replacement.perMove(price, planner.movesOff(nodes)), Optional.empty(), -1);
    }

    /** Those of the nodes that are still there, as far as the moves that are left pay for them. */
    private Vector<String> affordable(Vector<String> nodes) {
        Vector<String> chosen = Vector.empty();
        int left = movesLeft;
        for (String name :
                nodes.filter(name -> cluster.snapshot().getNodeInfo(name).isPresent())) {
            int moves = planner.movesOff(Vector.of(name));
            if (moves <= left) {
                chosen = chosen.append(name);
                left -= moves;
            }
        }
        return chosen;
    }

    /** Whether another set may save more for each move. Sets stop waiting while enough work is left to take them all. */
    private boolean shouldWait(Replacement replacement, PriorityQueue<Candidate> queue) {
        return !baseline.isLarge()
                && workLeft > 2L * baseline.movablePods() + LEAST_WORK / 2
                && !queue.isEmpty()
                && replacement.savingPerMove()
                        < NEARLY_AS_GOOD * queue.element().promise();
    }

    private boolean holds(String node, Optional<PodInfo> pod) {
        return pod.flatMap(one -> cluster.snapshot().nodeInfo(node).pod(one.key()))
                .isPresent();
    }

    /** Beside its pods, a plan costs a look at each node and a fixed amount. */
    private Either<Obstacle, Replacement> plan(Vector<String> nodes, Means means, Care care) {
        workLeft -= planner.movesOff(nodes) + cluster.snapshot().nodeCount() / 8 + 20;
        return means == Means.NEW_NODES ? planner.replace(nodes, care, Set.of()) : planner.remove(nodes, care);
    }

    /** Takes the replacement, or one with more room if the scheduler needs that. */
    private Optional<Obstacle> take(Replacement packed, Means means) {
        Optional<Obstacle> setback = courses.take(packed);
        if (means == Means.NEW_NODES && setback.filter(StepSearch::needsRoom).isPresent()) {
            Iterator<Replacement> roomier = planner.roomierThan(packed).iterator();
            while (setback.filter(StepSearch::needsRoom).isPresent() && roomier.hasNext()) {
                setback = courses.take(roomier.next());
            }
        }
        if (setback.isEmpty()) {
            movesLeft -= packed.moves();
            stepsTaken++;
        }
        return setback;
    }

    private static boolean needsRoom(Obstacle obstacle) {
        return obstacle.reason() == Obstacle.Reason.STRANDED_BY_SCHEDULER
                || obstacle.reason() == Obstacle.Reason.PENDING_PODS;
    }

    Recipe recipe() {
        return recipe;
    }

    SteppedCluster cluster() {
        return cluster;
    }

    Courses courses() {
        return courses;
    }

    ReplacementPlanner planner() {
        return planner;
    }

    int movesLeft() {
        return movesLeft;
    }

    /** Why the last set that had the node could not go. */
    Optional<Obstacle> setbackOf(String node) {
        return Optional.ofNullable(setbacks.get(node));
    }
}
