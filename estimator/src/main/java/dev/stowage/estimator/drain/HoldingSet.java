package dev.stowage.estimator.drain;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.drain.Draining.Judgement;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.Moves;
import dev.stowage.estimator.internal.drain.Rehearsed;
import dev.stowage.estimator.internal.drain.ReturnOrder;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Searches for the most valuable set of nodes whose drain holds under the scheduler's own choices.
 *
 * <p>The scheduler spreads, so it fills all nodes evenly, and a large pod that comes late finds no gap. A set is
 * therefore drained with the largest pods' nodes first. The search drops from the packed set the nodes that strand a pod,
 * and then tries to add each of the others. It also grows a set from nothing, taking the nodes with the smallest pods
 * first. Growing stops after a fixed amount of work.
 */
final class HoldingSet {
    /** Pods played, each times the nodes that the scheduler looks at for it. */
    private static final long WORK = 2_000_000;

    private static final int MOST_NODES_LOOKED_AT = 500;

    /** Nodes that hold, with their moves, and why each of the others that was tried is not among them. */
    private record Found(Vector<NodeInfo> nodes, Rehearsed rehearsed, Map<String, Judgement> kept) {}

    private final Draining draining;
    private final NodeGroups groups;
    private final Vector<NodeInfo> ranked;
    private final RemovalQuota quota;
    private final Map<String, Double> largestPods = new HashMap<>();
    private long work;

    HoldingSet(Draining draining, NodeGroups groups, List<NodeInfo> ranked, RemovalQuota quota) {
        this.draining = draining;
        this.groups = groups;
        this.ranked = Vector.ofAll(ranked);
        this.quota = quota;
    }

    /** The nodes that go, in the order in which to drain them, and then the other candidates. */
    Map<String, Judgement> from(Map<String, Judgement> packed) {
        Vector<NodeInfo> packable =
                ranked.filter(node -> requireNonNull(packed.get(node.name())).letsGo());
        Found best = trim(packable);
        if (best.nodes().size() < packable.size()) {
            work = 0;
            best = grow(best, ranked);
            Found fresh = grow(trim(Vector.empty()), ranked.sortBy(this::largestPodOn));
            best = work < WORK && worthOf(fresh).compareTo(worthOf(best)) > 0 ? fresh : best;
        }
        Map<String, Judgement> judged = new LinkedHashMap<>();
        best.rehearsed().byNode().forEach((name, moves) -> judged.put(name, new Judgement(Vector.empty(), moves)));
        for (NodeInfo node : ranked) {
            judged.putIfAbsent(node.name(), best.kept().getOrDefault(node.name(), packed.get(node.name())));
        }
        return judged;
    }

    private Found trim(Vector<NodeInfo> packable) {
        Map<String, Judgement> kept = new HashMap<>();
        Vector<NodeInfo> nodes = packable;
        while (true) {
            Rehearsed rehearsed = rehearse(nodes);
            if (rehearsed.holds()) {
                return new Found(nodes, rehearsed, kept);
            }
            rehearsed
                    .failures()
                    .forEach((name, moves) -> kept.put(name, new Judgement(Vector.empty(), moves.despiteAPacking())));
            nodes = nodes.filter(node -> !kept.containsKey(node.name()));
        }
    }

    private Found grow(Found start, Vector<NodeInfo> candidates) {
        Vector<NodeInfo> nodes = start.nodes();
        Rehearsed holding = start.rehearsed();
        Map<String, Judgement> kept = new HashMap<>(start.kept());
        RemovalQuota left = nodes.foldLeft(quota, RemovalQuota::after);
        for (NodeInfo node :
                candidates.filter(node -> !start.rehearsed().byNode().containsKey(node.name()))) {
            Vector<Obstacle> blockers = left.against(node);
            if (!blockers.isEmpty()) {
                kept.put(node.name(), Judgement.blocked(blockers));
            } else if (work < WORK) {
                Rehearsed rehearsed = rehearse(nodes.append(node));
                if (rehearsed.holds()) {
                    nodes = nodes.append(node);
                    holding = rehearsed;
                    left = left.after(node);
                } else {
                    kept.put(node.name(), whyNot(node, rehearsed));
                }
            }
        }
        return new Found(nodes, holding, kept);
    }

    private static Judgement whyNot(NodeInfo node, Rehearsed rehearsed) {
        Moves own = rehearsed.failures().get(node.name());
        return own != null
                ? new Judgement(Vector.empty(), own)
                : Judgement.blocked(Vector.of(Obstacle.of(
                        Obstacle.Reason.RECEIVES_PODS,
                        "without it, the scheduler finds no node for "
                                + rehearsed.stranded().head().pod().orElseThrow())));
    }

    private Rehearsed rehearse(Vector<NodeInfo> nodes) {
        work += nodes.map(node -> node.pods().size()).sum().longValue()
                * Math.min(draining.snapshot().nodeCount(), MOST_NODES_LOOKED_AT);
        Comparator<NodeInfo> largestFirst =
                Comparator.comparingDouble(this::largestPodOn).reversed();
        return draining.rehearsal()
                .together(
                        draining.snapshot(),
                        nodes.sorted(largestFirst).map(NodeInfo::name).toJavaList());
    }

    private double largestPodOn(NodeInfo node) {
        return largestPods.computeIfAbsent(
                node.name(),
                unused -> EvictionRules.evictedFrom(node)
                        .map(pod -> ReturnOrder.shareOf(pod, node.spec().allocatable()))
                        .max()
                        .getOrElse(0.0));
    }

    /** What the nodes cost, or their number if a candidate has no price. */
    private BigDecimal worthOf(Found found) {
        boolean priced = ranked.forAll(node -> groups.priceOf(node.spec()).isPresent());
        return found.nodes()
                .map(node -> priced ? groups.priceOf(node.spec()) : Optional.of(BigDecimal.ONE))
                .foldLeft(BigDecimal.ZERO, (sum, price) -> sum.add(price.orElseThrow()));
    }
}
