package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.internal.ZoneWarning;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.packing.Tight;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** One run of a {@link Planner}: nodes on their way, then existing nodes, then new ones. It changes the snapshot. */
final class Planning {
    private final ClusterSnapshot snapshot;
    private final Vector<NodeGroup> groups;
    private final Settings settings;
    private final Vector<String> upcoming;
    private final Backlog backlog;

    Planning(ClusterSnapshot snapshot, Collection<PodInfo> pods, Vector<NodeGroup> groups, Settings settings) {
        this.snapshot = snapshot;
        this.groups = groups;
        this.settings = settings;
        upcoming = UpcomingNodes.countAsTemplates(snapshot, groups, pods);
        backlog = Backlog.afterExistingNodes(snapshot, pods, groups, settings);
    }

    Plan run() {
        Growth growth = grow(backlog.classes());
        if (settings.isAllOrNothing()) {
            growth = new WholeWorkloads(backlog, pods -> grow(classesOf(pods))).from(growth);
        }
        Vector<NotEvaluated> unknown = backlog.notEvaluated()
                .appendAll(growth.notEvaluated())
                .sortBy(entry -> entry.pod().key());
        Vector<Assignment> placements = backlog.placed().appendAll(growth.placements());
        return new Plan(
                growth.scaleUps(),
                growth.costLowerBound(),
                placements.filter(
                        placement -> snapshot.getNodeInfo(placement.node()).isPresent()),
                placements,
                Unplaced.merged(backlog.hopeless().appendAll(growth.unplaced())),
                upcoming,
                growth.alone(),
                Vector.empty(),
                unknown,
                backlog.warnings()
                        .appendAll(NotEvaluated.partialDumpWarning(unknown).stream()
                                .toList())
                        .appendAll(warnings(growth.scaleUps())));
    }

    private List<PodClass> classesOf(List<PodInfo> pods) {
        return PodClass.of(
                pods,
                groups.flatMap(NodeGroup::templates)
                        .flatMap(NodeTemplate::daemons)
                        .toJavaList(),
                snapshot,
                settings.runner());
    }

    private Growth grow(List<PodClass> classes) {
        if (classes.isEmpty()) {
            return Growth.NONE;
        }
        Market market = new Market(snapshot, groups, classes, settings);
        Proposal best = new PlanSearch(market).best();
        Optional<BigDecimal> bound =
                settings.strategy() == Strategy.TIGHT ? PatternMix.lowerBound(best, market) : Optional.empty();
        return snapshot.tryOut(() -> Growth.of(Draft.replaying(market, best), market, bound));
    }

    private List<String> warnings(Vector<ScaleUp> scaleUps) {
        List<String> warnings = new ArrayList<>();
        if (!upcoming.isEmpty()) {
            warnings.add("still starting, and so counted as a new node of the same group: "
                    + Phrases.some(upcoming.toJavaStream()));
        }
        if (settings.strategy() == Strategy.TIGHT && !scaleUps.isEmpty()) {
            warnings.add(Tight.CAVEAT);
        }
        Vector<NodeGroup> unpriced = groups.filter(group -> group.pricePerHour().isEmpty());
        if (!scaleUps.isEmpty() && !unpriced.isEmpty() && unpriced.size() < groups.size()) {
            warnings.add("no pricePerHour for " + Phrases.some(unpriced.toJavaStream())
                    + "; the plan assumes the other groups' price for a node of that size");
        } else if (!scaleUps.isEmpty()
                && !unpriced.isEmpty()
                && settings.expanders().contains(Expander.PRICE)) {
            warnings.add("no group has a pricePerHour, so the price expander goes by the size of the nodes");
        }
        scaleUps.forEach(scaleUp -> warnings.addAll(ZoneWarning.of(scaleUp.group())));
        return warnings;
    }
}
