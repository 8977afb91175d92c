package dev.stowage.estimator.optimize;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.Optional;

/**
 * Chooses one new instance type for each fixed group, since a cloud's group has one. Sums of requests pick a few types of
 * different sizes, and a plan for the group's nodes on each of them decides.
 */
final class TypeChoice {
    private static final int TYPES_PLANNED = 5;

    /** Beyond so many pods the sums are close to what a plan would find. */
    private static final int MOST_PODS_PLANNED = 1500;

    private final Baseline baseline;
    private final ClusterSnapshot snapshot;

    TypeChoice(Baseline baseline) {
        this.baseline = baseline;
        snapshot = baseline.state().open();
    }

    /** Each fixed group is left with its own type and at most one other. */
    AllowedOfferings narrow(AllowedOfferings allowed) {
        Vector<NodeGroup> fixed = baseline.groups().all().filter(AllowedOfferings::mayChangeType);
        AllowedOfferings ownTypes =
                fixed.foldLeft(allowed, (so, group) -> so.retaining(group, offering -> isOwn(offering, group)));
        return fixed.foldLeft(allowed, (so, group) -> {
            Optional<String> chosen = choose(group, allowed, ownTypes);
            return so.retaining(
                    group,
                    offering ->
                            isOwn(offering, group) || offering.instanceType().equals(chosen));
        });
    }

    private static boolean isOwn(Offering offering, NodeGroup group) {
        return offering.instanceType().equals(group.offerings().head().instanceType());
    }

    private Optional<String> choose(NodeGroup group, AllowedOfferings allowed, AllowedOfferings ownTypes) {
        Vector<String> priced = group.members()
                .filter(name -> baseline.node(name).pricePerHour().isPresent());
        // Where none may go, the type serves to say what lifting that would save.
        Vector<String> nodes = priced.exists(baseline::isRemovable) ? priced.filter(baseline::isRemovable) : priced;
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        Vector<PodInfo> pods = nodes.flatMap(name -> EvictionRules.evictedFrom(snapshot.nodeInfo(name)));
        Vector<Offering> shortlist = shortlist(allowed.offeringsOf(group), pods, fewestNodes(group, nodes));
        if (pods.size() > MOST_PODS_PLANNED) {
            return shortlist.headOption().toJavaOptional().flatMap(Offering::instanceType);
        }
        return shortlist
                .toJavaStream()
                .map(Offering::instanceType)
                .map(type -> new Saving(type, savingWith(ownTypes.replacing(group, allowed, type), nodes)))
                .reduce((first, other) -> other.perHour() > first.perHour() ? other : first)
                .flatMap(Saving::type);
    }

    private record Saving(Optional<String> type, double perHour) {}

    private double savingWith(AllowedOfferings offered, Vector<String> nodes) {
        return new ReplacementPlanner(baseline, offered, snapshot, name -> 0)
                .plan(nodes)
                .fold(none -> 0.0, replacement -> replacement.saving().doubleValue());
    }

    /** Most workloads with several replicas keep two nodes. */
    private static int fewestNodes(NodeGroup group, Vector<String> removable) {
        int staying = group.members().size() - removable.size();
        return Math.min(removable.size(), Math.max(1, Math.max(2, group.minSize()) - staying));
    }

    /** The cheapest type of each number of cores, by the sums, the cheapest of those first. */
    private static Vector<Offering> shortlist(Vector<Offering> offerings, Vector<PodInfo> pods, int fewestNodes) {
        Vector<Resources> requests = pods.map(pod -> pod.shape().requests());
        Resources total = requests.fold(Resources.NONE, Resources::plus);
        Vector<Resources> sizes = requests.distinct();
        var rules = pods.map(pod -> pod.shape().nodeRules()).distinct();
        record Estimate(Offering offering, double cost) {}
        return offerings
                .groupBy(Offering::instanceType)
                .values()
                .filter(inZones -> rules.forAll(one -> inZones.exists(offering -> offering.admits(one))
                        || !offerings.exists(offering -> offering.admits(one))))
                .map(Vector::head)
                .filter(offering -> sizes.forAll(size -> nodesFor(size, offering) <= 1))
                .map(offering -> new Estimate(
                        offering,
                        Math.max(fewestNodes, Math.ceil(nodesFor(total, offering)))
                                * offering.pricePerHour().orElseThrow().doubleValue()))
                .sorted(Comparator.comparingDouble(Estimate::cost))
                .map(Estimate::offering)
                .distinctBy(
                        offering -> Math.round((double) offering.allocatable().milliCpu() / 1000))
                .take(TYPES_PLANNED)
                .toVector();
    }

    private static double nodesFor(Resources requests, Offering offering) {
        Resources daemons = offering.daemonRequests();
        double nodes = 0;
        for (int i = 0; i < requests.size(); i++) {
            long room = offering.allocatable().amountAt(requests, i) - daemons.amountAt(requests, i);
            nodes = requests.amountAt(i) == 0
                    ? nodes
                    : Math.max(nodes, (double) requests.amountAt(i) / (double) Math.max(0, room));
        }
        return nodes;
    }
}
