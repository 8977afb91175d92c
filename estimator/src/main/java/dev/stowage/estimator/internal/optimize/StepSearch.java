package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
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

    /** Up to so many pods, a set waits for those that save more for each move, and several searches compete. */
    private static final int MOST_PODS_FOR_CARE = 6000;

    /** Larger steps must be cheaper by this factor to be worth their size. */
    private static final double WORTH_LARGER_STEPS = 0.995;

    private static final long LEAST_WORK = 40_000;
    private static final long WORK_PER_POD = 3;

    /** A set of nodes, with the most that it is expected to save for each move, and its replacement as of a step. */
    private record Candidate(Vector<String> nodes, double promise, Optional<Replacement> planned, int asOfStep) {}

    private final Baseline baseline;
    private final ResourcePrices prices;
    private final SteppedCluster cluster;
    private final ReplacementPlanner planner;
    private final Map<String, Double> wastePerMove = new HashMap<>();
    private final Map<String, Obstacle> setbacks = new HashMap<>();
    private final int pods;
    private final int unit;
    private long workLeft;
    private int movesLeft;
    private int stepsTaken;

    private StepSearch(Baseline baseline, AllowedOfferings allowed, ResourcePrices prices) {
        this.baseline = baseline;
        this.prices = prices;
        cluster = new SteppedCluster(baseline);
        planner = new ReplacementPlanner(
                baseline,
                allowed,
                cluster.snapshot(),
                name -> wastePerMove.getOrDefault(name, Double.NEGATIVE_INFINITY));
        pods = planner.movesOff(baseline.removable());
        unit = Math.max(1, Math.round((float) baseline.removable().size() / SETS));
        workLeft = LEAST_WORK + WORK_PER_POD * pods;
        movesLeft = baseline.settings().maxMoves().orElse(Integer.MAX_VALUE);
    }

    /** The cheapest of a few searches. Replacing one node at a time makes small steps; replacing many together packs better. */
    static StepSearch best(Baseline baseline, AllowedOfferings allowed, ResourcePrices prices, BigDecimal lowerBound) {
        StepSearch best = new StepSearch(baseline, allowed, prices);
        best.run(best.unit);
        double goal = lowerBound.doubleValue() / WORTH_LARGER_STEPS;
        int nodes = baseline.removable().size();
        for (int size = 3 * best.unit; size < 3 * nodes && nodes > 1; size *= 3) {
            if (best.pods > MOST_PODS_FOR_CARE || best.cost() <= goal) {
                break;
            }
            StepSearch other = new StepSearch(baseline, allowed, prices);
            other.run(size);
            best = other.cost() < WORTH_LARGER_STEPS * best.cost() ? other : best;
        }
        return best;
    }

    private double cost() {
        return PricedNode.costOf(baseline.nodes())
                .subtract(steps().map(OptimizationStep::savingPerHour).fold(BigDecimal.ZERO, BigDecimal::add))
                .doubleValue();
    }

    private void run(int firstSize) {
        if (firstSize > unit) {
            drain(setsOf(unit), false);
        }
        if (firstSize >= baseline.removable().size()) {
            takeTheLargestSaving();
        }
        drain(setsOf(firstSize), true);
        for (int size = 2 * firstSize; size < 2 * remaining().size() && size <= 4 * firstSize; size *= 2) {
            drain(setsOf(size).filter(set -> set.size() > 1), true);
        }
        drain(subsets(), true);
        for (int before = -1; before < stepsTaken && workLeft > 0; ) {
            before = stepsTaken;
            drain(setsOf(unit), true);
        }
        if (unit > 1) {
            drain(setsOf(1), true);
        }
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
        subsets()
                .append(remaining())
                .map(this::affordable)
                .distinct()
                .filter(nodes -> !nodes.isEmpty())
                .flatMap(nodes -> plan(nodes, true))
                .sorted(Comparator.comparing(Replacement::saving).reversed().thenComparingInt(Replacement::moves))
                .take(MOST_NODES_FOR_SUBSETS)
                .find(replacement -> take(replacement, true).isEmpty());
    }

    /** The nodes that may yet go, those that waste the most for each move first. */
    private Vector<String> remaining() {
        wastePerMove.clear();
        for (String name : baseline.removable()) {
            cluster.snapshot()
                    .getNodeInfo(name)
                    .ifPresent(node -> wastePerMove.put(
                            name, Replacement.perMove(prices.wasteOn(node), planner.movesOff(Vector.of(name)))));
        }
        return Vector.ofAll(wastePerMove.entrySet())
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .map(Map.Entry::getKey);
    }

    /** Sets of the usual size keep to their NodePool's budget, so that each makes one step. */
    private Vector<Vector<String>> setsOf(int size) {
        return remaining()
                .groupBy(baseline::groupOf)
                .toVector()
                .flatMap(group ->
                        group._2.grouped(size > unit ? size : Math.max(1, Math.min(size, mostAtOnce(group._1)))));
    }

    private int mostAtOnce(NodeGroup group) {
        return Math.max(cluster.mostAtOnce(group), unit > 1 ? unit : 1);
    }

    private void drain(Vector<Vector<String>> sets, boolean mayBuy) {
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
            baseline.settings()
                    .progress()
                    .report(
                            "Searching for steps",
                            baseline.removable().size() - queue.size() * nodes.size(),
                            baseline.removable().size());
            Either<Obstacle, Replacement> planned =
                    candidate.asOfStep() == stepsTaken && candidate.planned().isPresent()
                            ? Either.right(candidate.planned().get())
                            : plan(nodes, mayBuy);
            if (planned.isRight() && shouldWait(planned.get(), queue)) {
                queue.add(new Candidate(nodes, planned.get().savingPerMove(), planned.toJavaOptional(), stepsTaken));
                continue;
            }
            Optional<Obstacle> setback = planned.fold(Optional::of, replacement -> take(replacement, mayBuy));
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

    /** The second half of the work is kept for taking steps. */
    private boolean shouldWait(Replacement replacement, PriorityQueue<Candidate> queue) {
        return pods <= MOST_PODS_FOR_CARE
                && workLeft > 2L * pods + LEAST_WORK / 2
                && !queue.isEmpty()
                && replacement.savingPerMove() < 0.9 * queue.element().promise();
    }

    private boolean holds(String node, Optional<PodInfo> pod) {
        return pod.flatMap(one -> cluster.snapshot().nodeInfo(node).pod(one.key()))
                .isPresent();
    }

    private Either<Obstacle, Replacement> plan(Vector<String> nodes, boolean mayBuy) {
        workLeft -= planner.movesOff(nodes) + cluster.snapshot().nodeCount() / 8 + 20;
        return planner.plan(nodes, mayBuy, Set.of());
    }

    /** Takes the replacement, or one with more room if the scheduler needs that. */
    private Optional<Obstacle> take(Replacement packed, boolean mayBuy) {
        Optional<Obstacle> setback = cluster.take(packed);
        if (mayBuy && setback.filter(StepSearch::needsRoom).isPresent()) {
            Iterator<Replacement> roomier = planner.roomierThan(packed).iterator();
            while (setback.filter(StepSearch::needsRoom).isPresent() && roomier.hasNext()) {
                setback = cluster.take(roomier.next());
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

    Vector<OptimizationStep> steps() {
        return cluster.steps();
    }

    SteppedCluster cluster() {
        return cluster;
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
