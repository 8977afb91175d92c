package dev.stowage.estimator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Estimate;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Replay;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.RandomClusters;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class PlanPropertiesTest {
    private static final SchedulerPluginRunner RUNNER = SchedulerPluginRunner.withDefaultPlugins();

    @Property(seed = "41", tries = 40)
    void everyPlanReplaysThroughTheFilters(@ForAll long seed, @ForAll Expander expander) {
        List<HasMetadata> objects = RandomClusters.cluster(seed);
        Cluster cluster = Cluster.of(objects);
        Planner planner = new Planner().assumePacked();
        for (Planner each : List.of(
                planner,
                planner.withExpanders(List.of(expander)),
                planner.allOrNothing(),
                planner.withStrategy(Strategy.TIGHT))) {
            replay(cluster, each.plan(cluster));
        }
    }

    @Property(seed = "42", tries = 40)
    void noPlanBreaksALimit(@ForAll long seed, @ForAll Expander expander) {
        List<HasMetadata> objects = RandomClusters.cluster(seed);
        Cluster cluster = Cluster.of(objects);
        int cores = 30 + objects.size();
        int added = 1 + objects.size() % 7;
        Planner planner = new Planner()
                .assumePacked()
                .withLimiter(Limiter.coresTotal(cores))
                .withLimiter(Limiter.maxNodesPerScaleUp(added));
        for (Planner each : List.of(planner, planner.withExpanders(List.of(expander)))) {
            Plan plan = each.plan(cluster);
            ClusterSnapshot after = replay(cluster, plan);
            assertThat(plan.nodes()).isLessThanOrEqualTo(added);
            if (plan.nodes() > 0) {
                assertThat(after.listNodeInfos().stream()
                                .mapToLong(node -> node.spec().allocatable().milliCpu())
                                .sum())
                        .isLessThanOrEqualTo(1000L * cores);
            }
        }
    }

    @Property(seed = "43", tries = 40)
    void theDefaultIsNeverWorseThanAnExpanderOrASingleGroup(@ForAll long seed) {
        List<HasMetadata> objects = RandomClusters.cluster(seed);
        Cluster cluster = Cluster.of(objects);
        Plan plan = new Planner().assumePacked().plan(cluster);
        for (Expander expander : Expander.values()) {
            Plan rival = new Planner()
                    .assumePacked()
                    .withExpanders(List.of(expander))
                    .plan(cluster);
            assertNoWorse(plan, rival.placements(), rival.costPerHour().orElseThrow());
        }
        Estimate estimate = new BinpackingNodeEstimator().estimate(cluster);
        for (GroupEstimate alone : estimate.groups()) {
            assertNoWorse(
                    plan,
                    estimate.fitOnExisting().appendAll(alone.placements()),
                    alone.group()
                            .offerings()
                            .head()
                            .pricePerHour()
                            .orElseThrow()
                            .multiply(BigDecimal.valueOf(alone.nodes())));
        }
    }

    @Property(seed = "46", tries = 60)
    void aPlanWithOneGroupPlacesWhatItsEstimatePlacesWithNoMoreNodes(@ForAll long seed, @ForAll boolean tight) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        Settings settings =
                Settings.defaults().assumePacked().withStrategy(tight ? Strategy.TIGHT : Strategy.FIRST_FIT);
        for (NodeGroup group : NodeGroups.of(cluster).all()) {
            NodeGroups only = NodeGroups.of(cluster).only(List.of(group.name()));
            Estimate estimate = new BinpackingNodeEstimator(settings).estimate(cluster, only);
            GroupEstimate alone = estimate.groups().head();
            Plan plan = new Planner(settings).plan(cluster, only);

            assertNoWorse(
                    plan,
                    estimate.fitOnExisting().appendAll(alone.placements()),
                    alone.costPerHour().orElseThrow());
            if (pods(plan.placements()).equals(pods(estimate.fitOnExisting().appendAll(alone.placements())))) {
                assertThat(plan.nodes()).isBetween(alone.lowerBound(), alone.nodes());
            }
        }
    }

    @Property(seed = "47", tries = 100)
    void anUnplacedPodFitsNoNodeAndNoOfferingThatTheLimitsAllow(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        Plan plan = new Planner(Settings.defaults().assumePacked()).plan(cluster);
        assertNoneFits(
                plan.unplaced(), replay(cluster, plan), NodeGroups.of(cluster).all());

        Estimate estimate = new BinpackingNodeEstimator().estimate(cluster);
        for (GroupEstimate group : estimate.groups()) {
            ClusterSnapshot after =
                    Replay.of(cluster, estimate.fitOnExisting().appendAll(group.placements()), group.newNodes());
            assertNoneFits(group.unplaced(), after, Vector.of(group.group()));
        }
    }

    private static void assertNoneFits(Vector<Unplaced> unplaced, ClusterSnapshot after, Vector<NodeGroup> groups) {
        Vector<Offering> allowed = groups.filter(group -> after.listNodeInfos().stream()
                                .filter(node -> group.contains(node.spec()))
                                .count()
                        < group.maxSize().orElse(Integer.MAX_VALUE))
                .flatMap(NodeGroup::offerings);
        for (PodInfo pod : unplaced.flatMap(Unplaced::pods)) {
            assertThat(after.listNodeInfos())
                    .as("nodes for %s", pod)
                    .noneMatch(node ->
                            RUNNER.runFiltersOnNode(after, pod, node.name()).fits());
            assertThat(allowed.toJavaList())
                    .as("offerings for %s", pod)
                    .noneMatch(offering -> after.tryOut(() -> RUNNER.runFiltersOnNode(
                                    after,
                                    pod,
                                    offering.template()
                                            .addTo(after, RUNNER, "one-more")
                                            .name())
                            .fits()));
        }
    }

    private static Set<PodInfo> pods(Vector<Assignment> placements) {
        return placements.map(Assignment::pod).toJavaSet();
    }

    @Property(seed = "44", tries = 15)
    void theOrderOfTheInputAndTheStoreChangeNothing(@ForAll long seed) {
        List<HasMetadata> objects = RandomClusters.cluster(seed);
        List<HasMetadata> shuffled = new ArrayList<>(objects);
        Collections.shuffle(shuffled, new Random(1));
        assertThat(new Planner()
                        .plan(Cluster.loader().withStore(StoreKind.BASIC).load(shuffled))
                        .placements())
                .isEqualTo(new Planner().plan(Cluster.of(objects)).placements());
    }

    private static void assertNoWorse(Plan plan, Vector<Assignment> rival, BigDecimal cost) {
        Predicate<Assignment> important = placement -> placement.pod().priority() > 0;
        assertThat(plan.placements().count(important)).isGreaterThanOrEqualTo(rival.count(important));
        if (plan.placements().count(important) == rival.count(important)) {
            assertThat(plan.placements().size()).isGreaterThanOrEqualTo(rival.size());
            if (plan.placements().size() == rival.size()) {
                assertThat(plan.costPerHour().orElseThrow()).isLessThanOrEqualTo(cost);
            }
        }
    }

    /** Also checks that each pod is accounted for once, and each group's size. */
    private static ClusterSnapshot replay(Cluster cluster, Plan plan) {
        ClusterSnapshot snapshot =
                Replay.of(cluster, plan.placements(), plan.scaleUps().flatMap(ScaleUp::newNodes));
        for (ScaleUp scaleUp : plan.scaleUps()) {
            assertThat(scaleUp.group().members().size() + scaleUp.nodes())
                    .isLessThanOrEqualTo(scaleUp.group().maxSize().orElse(Integer.MAX_VALUE));
        }
        assertThat(plan.placements()
                        .map(Assignment::pod)
                        .appendAll(plan.unplaced().flatMap(Unplaced::pods))
                        .toJavaList())
                .containsExactlyInAnyOrderElementsOf(cluster.pendingPods());
        return snapshot;
    }
}
