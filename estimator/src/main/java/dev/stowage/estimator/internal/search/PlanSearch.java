package dev.stowage.estimator.internal.search;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.mix.MixSearch;
import dev.stowage.estimator.internal.mix.NodeLoad;
import dev.stowage.estimator.internal.offerings.Shortlist;
import dev.stowage.estimator.internal.offerings.Topologies;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.packing.NodeKind;
import dev.stowage.estimator.internal.packing.Packed;
import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.plan.Expander;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Finds the best packing that it can, for one group or across many. Simple packings come first, and settle which pods
 * can be placed and in which zones. The best is then improved by arithmetic alone, and an improvement counts only once
 * the filters have passed it.
 */
public final class PlanSearch {
    /** What single groups and the expanders may pack, in pods times groups, when they are only rivals to the default plan. */
    private static final long WORK_FOR_RIVALS = 200_000;

    /** Cheaper nodes can leave room in a limit for more pods, which can then be rearranged in turn. */
    private static final int MOST_IMPROVEMENTS = 3;

    private final PackingProblem problem;
    private final List<Expander> chain;
    private final Packer packer;
    private final Filling filling;
    private final Rounds rounds;
    /** Whether the filters have refused a part of some rearrangement. */
    private boolean wasRefused;

    private PlanSearch(PackingProblem problem, List<Expander> chain) {
        this.problem = problem;
        this.chain = chain;
        packer = Packer.of(problem);
        filling = new Filling(problem, packer, problem.kinds());
        rounds = new Rounds(problem, packer, filling);
    }

    /** How far a plan's shortlist may go. Groups that will be packed alone must keep their own offerings. */
    public static Shortlist.Scope scopeFor(Backlog backlog, int groups, Settings settings) {
        return settings.expanders().isEmpty() && !hasRivals(backlog, groups)
                ? Shortlist.Scope.ALL
                : Shortlist.Scope.GROUP;
    }

    private static boolean hasRivals(Backlog backlog, int groups) {
        return groups == 1
                || (long) groups
                                * backlog.classes().stream()
                                        .mapToInt(pods -> pods.size() + 10)
                                        .sum()
                        <= WORK_FOR_RIVALS;
    }

    /** The plan's packing. The problem's snapshot is left as it was found. */
    public static Packed acrossGroups(PackingProblem problem) {
        return run(
                problem,
                problem.settings().expanders(),
                search -> search.balanced(search.chain.isEmpty() ? search.cheapest() : search.byExpanders()));
    }

    /** The estimate's packing, for a problem with one group: the fewest nodes or, if it has a choice of sizes, the cheapest. */
    static Packed forOneGroup(PackingProblem problem) {
        return run(
                problem,
                List.of(),
                search -> search.hasOneSize() ? search.fewestNodes() : search.balanced(search.cheapest()));
    }

    /**
     * Karpenter spreads pods over every zone that a pool could use, where the scheduler knows only zones with a node. So
     * other groups may start a spread in fewer zones. That holds only in the order in which the nodes came, which a
     * rearrangement changes: if the filters refuse one, the search is tried again with every zone counted.
     */
    private static Packed run(PackingProblem problem, List<Expander> chain, Function<PlanSearch, Packed> method) {
        PlanSearch search = new PlanSearch(problem, chain);
        List<NodeKind> ofPools = search.oneOfEachSpreadSet(NodeGroup::isNodePool);
        Packed best = search.besideEmptyNodes(ofPools, method);
        List<NodeKind> ofAll = search.wasRefused ? search.oneOfEachSpreadSet(group -> true) : ofPools;
        return ofAll.size() > Math.max(1, ofPools.size())
                ? best.orBetter(new PlanSearch(problem, chain).besideEmptyNodes(ofAll, method))
                : best;
    }

    private boolean hasOneSize() {
        return problem.groups().size() == 1 && new GroupSizes(problem, problem.kinds()).areUniform();
    }

    /** A kind from each set of these groups that takes a pod with a spread. */
    private List<NodeKind> oneOfEachSpreadSet(Predicate<NodeGroup> groups) {
        List<Integer> spreading = filling.order().stream()
                .filter(i -> !Topologies.spreadOver(problem.classes().get(i).sample())
                        .isEmpty())
                .toList();
        Map<Integer, NodeKind> bySet = new TreeMap<>();
        problem.kinds().stream()
                .filter(kind -> groups.test(kind.group()) && spreading.stream().anyMatch(i -> kind.perNode(i) > 0))
                .forEach(kind -> bySet.putIfAbsent(kind.set(), kind));
        return List.copyOf(bySet.values());
    }

    /**
     * Searches while an empty node of each kind stands in its zone. That can only make a spread stricter, so all placements
     * hold without it. Pods that it alone keeps out, as when a limit forbids its zone, are placed afterwards.
     */
    private Packed besideEmptyNodes(List<NodeKind> kinds, Function<PlanSearch, Packed> method) {
        if (kinds.isEmpty()) {
            return method.apply(this);
        }
        Packed strict = problem.snapshot().tryOut(() -> {
            kinds.forEach(kind ->
                    problem.snapshot().addNodeInfo(kind.offering().template().emptyNode("<empty " + kind.set() + ">")));
            return method.apply(this);
        });
        return problem.leavesPodsOut(strict) ? completing(() -> packer.adopt(strict)) : strict;
    }

    private Packed completing(Runnable start) {
        return packer.tryOut(() -> {
            start.run();
            filling.complete(Filling.Choice.CHEAPEST);
        });
    }

    private Packed fewestNodes() {
        Packed best = rounds.alone(problem.groups().get(0));
        if (!isTight() || best.nodes() == 0) {
            return best;
        }
        GroupSizes sizes = new GroupSizes(problem, problem.kinds());
        best = best.nodes() == sizes.lowerBound(best) ? best : improved(best);
        // Where a limit has left pods out, a better packing of them all may fit within it.
        int[] all = IntStream.range(0, problem.classes().size())
                .map(i -> problem.admits(i) ? problem.classes().get(i).size() : 0)
                .toArray();
        if (problem.leavesPodsOut(best) && sizes.lowerBound(all) <= best.nodes()) {
            List<NodeLoad> nodes =
                    MixSearch.solve(Tight.unlimited(problem, NodeKind::cost), all, MixSearch.Effort.THOROUGH);
            best = best.orBetter(
                    completing(() -> Realisation.seat(nodes, item -> item, filling.order(), packer, problem)));
        }
        return best;
    }

    private boolean isTight() {
        return problem.settings().strategy() == Strategy.TIGHT;
    }

    /** An expander's plan stands unless it leaves out a pod for the sake of less important ones. */
    private Packed byExpanders() {
        Packed chosen = completing(() -> rounds.play(chain, () -> true));
        int lowest = problem.classes().stream()
                .mapToInt(pods -> pods.sample().priority())
                .min()
                .orElseThrow();
        if (problem.leavesPodsOut(chosen) && lowest < Integer.MAX_VALUE) {
            Packed byPriority = firstFit();
            chosen = chosen.shortOf(byPriority, lowest + 1) > 0 ? byPriority : chosen;
        }
        return improved(chosen);
    }

    private Packed cheapest() {
        if (hasOneSize()) {
            return improved(fewestNodes().orBetter(firstFit()));
        }
        Packed improved = improved(firstFit());
        Packed best = problem.groups().size() > 1 && improved.nodes() > 0 ? bestRivalTo(improved) : improved;
        return best.equals(improved) ? best : improved(best);
    }

    private Packed firstFit() {
        Packed best = packer.tryOut(() -> filling.complete(Filling.Choice.CHEAPEST));
        if (best.nodes() > 0 && problem.leavesPodsOut(best)) {
            for (Filling.Choice choice : List.of(Filling.Choice.ROOMIEST, Filling.Choice.LARGEST)) {
                best = best.orBetter(packer.tryOut(() -> filling.complete(choice)));
            }
        }
        return best;
    }

    /** Each group alone, and each expander, where that is cheap to try and no weight forbids it. */
    private Packed bestRivalTo(Packed plan) {
        if (!hasRivals(problem.backlog(), problem.groups().size())
                || problem.groups().stream()
                                .mapToInt(NodeGroup::weight)
                                .distinct()
                                .count()
                        > 1) {
            return plan;
        }
        Packed best = plan;
        for (NodeGroup group : problem.groups()) {
            Packed alone = rounds.alone(group);
            if (alone.nodes() > 0 && alone.cost() < costToBeat(best)) {
                best = best.orBetter(completing(() -> packer.adopt(alone)));
            }
        }
        for (Expander rival : Expander.values()) {
            long toBeat = costToBeat(best);
            best = best.orBetter(packer.tryOut(() -> {
                rounds.play(
                        List.of(rival),
                        () -> packer.newNodes().cost() < toBeat && rounds.podsPacked() < WORK_FOR_RIVALS);
                if (packer.newNodes().cost() < toBeat) {
                    filling.complete(Filling.Choice.CHEAPEST);
                }
            }));
        }
        return best;
    }

    private long costToBeat(Packed packed) {
        return problem.leavesPodsOut(packed) ? Long.MAX_VALUE : packed.cost();
    }

    private Packed improved(Packed start) {
        Packed best = start;
        for (int round = 0, placed = -1; round < MOST_IMPROVEMENTS && placed < best.placed(); round++) {
            placed = best.placed();
            best = rearranged(best);
        }
        return best;
    }

    /** Under expanders, pods stay in the groups that were chosen for them. */
    private Packed rearranged(Packed packed) {
        if (packed.nodes() == 0) {
            return packed;
        }
        Arrangement now = new Arrangement(
                problem,
                packed,
                chain.isEmpty() ? Arrangement.Freedom.SAME_OR_HIGHER_WEIGHT : Arrangement.Freedom.SAME_GROUP);
        MixSearch.Effort effort = isTight() ? MixSearch.Effort.THOROUGH : MixSearch.Effort.QUICK;
        List<NodeLoad> nodes =
                now.withPartners(now.loose().isEmpty() ? List.of() : MixSearch.improve(now.mix(), now.loose(), effort));
        long promised = now.mix().costOf(nodes);
        if (promised >= packed.cost()) {
            return packed;
        }
        Packed real = realised(now, nodes);
        wasRefused |= real.cost() > promised || real.placed() < packed.placed();
        return packed.orBetter(real);
    }

    private Packed balanced(Packed packed) {
        if (packed.nodes() == 0 || problem.kinds().size() == 1) {
            return packed;
        }
        Arrangement now = new Arrangement(problem, packed, Arrangement.Freedom.SAME_OR_HIGHER_WEIGHT);
        List<NodeLoad> nodes = now.withPartners(now.loose());
        List<NodeLoad> even = now.balanced(nodes);
        boolean changed = IntStream.range(0, nodes.size())
                .anyMatch(i -> nodes.get(i).kind() != even.get(i).kind());
        return changed ? realised(now, even).orBetter(packed) : packed;
    }

    private Packed realised(Arrangement arrangement, List<NodeLoad> nodes) {
        List<NodeLoad> even = chain.isEmpty() ? arrangement.balanced(nodes) : nodes;
        return completing(() -> Realisation.seat(even, arrangement::classOf, filling.order(), packer, problem));
    }
}
