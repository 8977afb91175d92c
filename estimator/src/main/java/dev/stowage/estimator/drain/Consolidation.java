package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Draining.Judgement;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.drain.Moves;
import dev.stowage.estimator.internal.drain.NodePoolRules;
import dev.stowage.estimator.internal.drain.PackedMoves;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Chooses nodes that can go together. It packs one node after another, those that save the most for the least moving
 * first. Their pods go to the nodes that come last in that order, and a node that has taken a pod stays, so no pod moves
 * twice. Unless the settings assume that packing, {@link HoldingSet} goes on from there.
 */
final class Consolidation {
    private record Candidate(NodeInfo node, Optional<BigDecimal> price, double utilisation) {
        /** What a core's worth of moving saves. */
        double saving() {
            return price.orElseThrow().doubleValue()
                    / Math.max(
                            1, utilisation * (double) node.spec().allocatable().milliCpu());
        }
    }

    private final Draining draining;
    private final NodeGroups groups;
    private final Settings settings;

    Consolidation(Draining draining, NodeGroups groups, Settings settings) {
        this.draining = draining;
        this.groups = groups;
        this.settings = settings;
    }

    Drain among(Predicate<NodeInfo> isCandidate) {
        List<NodeInfo> staying = new ArrayList<>();
        List<Candidate> candidates = new ArrayList<>();
        Map<String, Judgement> spared = new LinkedHashMap<>();
        for (NodeInfo node : draining.nodes()) {
            if (!isCandidate.test(node)) {
                staying.add(node);
                continue;
            }
            double utilisation =
                    Utilisation.of(node, draining.snapshot().objects().dra()).highest();
            Vector<Obstacle> blockers = blockersOn(node, utilisation);
            if (blockers.isEmpty()) {
                candidates.add(new Candidate(node, groups.priceOf(node.spec()), utilisation));
            } else {
                staying.add(node);
                spared.put(node.name(), Judgement.blocked(blockers));
            }
        }
        boolean priced =
                candidates.stream().allMatch(candidate -> candidate.price().isPresent());
        candidates.sort(
                Comparator.comparingDouble(candidate -> priced ? -candidate.saving() : candidate.utilisation()));
        List<NodeInfo> ranked = candidates.stream().map(Candidate::node).toList();
        RemovalQuota quota = RemovalQuota.before(draining, groups);
        Map<String, Judgement> judged = draining.snapshot().tryOut(() -> pack(ranked, staying, quota));
        if (!settings.assumesPacked()) {
            settings.progress().report("Playing the scheduler", 0, 0);
            judged = new HoldingSet(draining, groups, ranked, quota).from(judged);
        }
        judged.putAll(spared);
        return draining.answer(draining.drainsOf(judged));
    }

    /** The node's own blockers come before its pods'. In a cluster without any group, no node stays for lack of one. */
    private Vector<Obstacle> blockersOn(NodeInfo node, double utilisation) {
        List<Obstacle> exemptions = new ArrayList<>();
        draining.rules().scaleDownDisabledOn(node).ifPresent(exemptions::add);
        if (groups.groupOf(node.spec()).isEmpty() && !groups.all().isEmpty()) {
            exemptions.add(Obstacle.of(Obstacle.Reason.NOT_AUTOSCALED, "is in none of the node groups")
                    .liftedBy("declare a NodeGroup for it, or give --group-label"));
        }
        groups.groupOf(node.spec())
                .flatMap(group -> NodePoolRules.against(group, node, settings))
                .ifPresent(exemptions::add);
        if (utilisation >= settings.utilisationThreshold()) {
            exemptions.add(Obstacle.of(
                            Obstacle.Reason.NOT_UNDERUTILIZED,
                            "is " + Math.round(100 * utilisation) + "% used, and the threshold is "
                                    + Math.round(100 * settings.utilisationThreshold()) + "%")
                    .liftedBy("raise --scale-down-utilization-threshold"));
        }
        Vector<Obstacle> blockers =
                draining.rules().blockersOn(node, draining.rules().budgets());
        return blockers.insertAll(
                blockers.prefixLength(obstacle -> obstacle.pod().isEmpty()), exemptions);
    }

    private Map<String, Judgement> pack(List<NodeInfo> ranked, List<NodeInfo> staying, RemovalQuota atFirst) {
        PackedMoves packing = draining.rehearsal()
                .packing(
                        draining.snapshot(),
                        staying,
                        Vector.ofAll(ranked).reverse().toJavaList());
        Map<String, Judgement> judged = new LinkedHashMap<>();
        Set<String> receivers = new HashSet<>();
        RemovalQuota quota = atFirst;
        for (NodeInfo node : ranked) {
            settings.progress().report("Trying nodes", judged.size(), ranked.size());
            Vector<Obstacle> blockers = quota.against(node);
            if (receivers.contains(node.name())) {
                blockers = blockers.append(Obstacle.of(Obstacle.Reason.RECEIVES_PODS, "takes pods from nodes that go"));
            }
            Judgement judgement = new Judgement(blockers, blockers.isEmpty() ? packing.drain(node.name()) : Moves.NONE);
            judged.put(node.name(), judgement);
            if (judgement.letsGo()) {
                quota = quota.after(node);
                judgement
                        .moves()
                        .placed()
                        .map(Assignment::node)
                        .filter(receivers::add)
                        .forEach(packing::keep);
            } else {
                packing.keep(node.name());
            }
        }
        return judged;
    }
}
