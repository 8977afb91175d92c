package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.internal.Parallel;
import io.vavr.collection.Map;
import io.vavr.collection.Vector;
import io.vavr.control.Either;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;

/**
 * Chooses one new instance type for each fixed group, since a cloud's group has one. Sums of requests pick a few types of
 * different sizes, and replacing the group's nodes by each of them decides.
 */
final class TypeChoice {
    private static final int TYPES_PLANNED = 6;

    /** Beyond so many pods the sums are close to what a plan would find. */
    private static final int MOST_PODS_PLANNED = 1500;

    /** Where the scheduler fails every type for the whole group, the best packing decides. */
    private static final Comparator<TypeTrial> CHEAPEST = Comparator.comparingDouble(TypeTrial::clusterCost)
            .thenComparing(TypeTrial::packedSaving, Comparator.reverseOrder());

    private record TypeTrial(Optional<String> type, double clusterCost, BigDecimal packedSaving) {}

    private final Baseline baseline;
    private final AllowedOfferings allowed;
    private final ResourcePrices prices;
    private final ClusterSnapshot snapshot;

    /** The groups that may change their type, by name, as the input has them. */
    private final Map<String, NodeGroup> fixed;

    private TypeChoice(Baseline baseline, AllowedOfferings allowed, ResourcePrices prices) {
        this.baseline = baseline;
        this.allowed = allowed;
        this.prices = prices;
        snapshot = baseline.state().open();
        fixed = baseline.groups().all().filter(AllowedOfferings::mayChangeType).toMap(NodeGroup::name, group -> group);
    }

    /** Each fixed group is left with its own type and at most one other. */
    static AllowedOfferings narrow(Baseline baseline, AllowedOfferings allowed, ResourcePrices prices) {
        TypeChoice choice = new TypeChoice(baseline, allowed, prices);
        Map<String, Optional<String>> chosen = choice.fixed.mapValues(choice::typeFor);
        return allowed.retaining(offering -> choice.changesNoType(offering)
                || chosen.get(offering.group().name()).contains(offering.instanceType()));
    }

    private boolean changesNoType(Offering offering) {
        return fixed.get(offering.group().name())
                .forAll(group -> group.offerings().head().instanceType().equals(offering.instanceType()));
    }

    private Optional<String> typeFor(NodeGroup group) {
        Vector<String> priced = group.members()
                .filter(name -> baseline.node(name).pricePerHour().isPresent());
        // Where none may go, the type serves to say what lifting that would save.
        Vector<String> nodes = priced.exists(baseline::isRemovable) ? priced.filter(baseline::isRemovable) : priced;
        if (nodes.isEmpty()) {
            return Optional.empty();
        }
        PodSums sums = new PodSums(
                nodes.flatMap(name -> EvictionRules.evictedFrom(snapshot.nodeInfo(name))), allowed.offeringsOf(group));
        // The scheduler needs a gap on each node, which favours larger types than a packing does.
        Vector<Double> gaps = baseline.settings().assumesPacked() ? Vector.of(0.0) : Vector.of(1.0, 0.0);
        Vector<Optional<String>> shortlist = gaps.flatMap(gap -> sums.choices(1, gap, fewestNodes(group, nodes))
                        .map(choice -> choice.inZones().head())
                        .distinctBy(offering ->
                                Math.round((double) offering.allocatable().milliCpu() / 1000))
                        .take(TYPES_PLANNED / gaps.size()))
                .map(Offering::instanceType)
                .distinct();
        return shortlist.size() < 2 || sums.pods().size() > MOST_PODS_PLANNED
                ? shortlist.getOrElse(Optional.empty())
                : Vector.ofAll(Parallel.map(shortlist.asJava(), type -> trialOf(type, group, nodes)))
                        .minBy(CHEAPEST)
                        .get()
                        .type();
    }

    /** The other fixed groups keep their types meanwhile. */
    private TypeTrial trialOf(Optional<String> type, NodeGroup group, Vector<String> nodes) {
        AllowedOfferings offered =
                allowed.retaining(offering -> offering.group().name().equals(group.name())
                        ? offering.instanceType().equals(type)
                        : changesNoType(offering));
        StepSearch search = new StepSearch(baseline, offered, prices, Recipe.ofSets(nodes.size()), 0, () -> {});
        Either<Obstacle, Replacement> packed = search.planner().replace(nodes);
        packed.forEach(search::replace);
        return new TypeTrial(type, search.cost(), packed.fold(none -> BigDecimal.ZERO, Replacement::saving));
    }

    /** Most workloads with several replicas keep two nodes. */
    private static int fewestNodes(NodeGroup group, Vector<String> removable) {
        int staying = group.members().size() - removable.size();
        return Math.min(removable.size(), Math.max(1, Math.max(2, group.minSize()) - staying));
    }
}
