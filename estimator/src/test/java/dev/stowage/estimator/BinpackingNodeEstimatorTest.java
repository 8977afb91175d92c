package dev.stowage.estimator;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static dev.stowage.testdata.Pods.replicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BinpackingNodeEstimatorTest {
    private final BinpackingNodeEstimator estimator = new BinpackingNodeEstimator();

    @SafeVarargs
    private static Cluster cluster(List<? extends HasMetadata>... parts) {
        return Cluster.of(Stream.of(parts).flatMap(List::stream).toList());
    }

    @Test
    void existingRoomGoesToTheHigherPriority() {
        Estimate estimate = estimator.estimate(cluster(List.of(
                node("n1").pool("p").build(),
                pod("a").cpu("4").build(),
                pod("b").cpu("3").priority(9).build())));

        assertThat(estimate.fitOnExisting())
                .extracting(placement -> placement.pod().name())
                .containsExactly("b");
        assertThat(estimate.groups().head().nodes()).isEqualTo(1);
    }

    @Test
    void aPodThatWaitsForItsVictimsAsksForNoNode() {
        Estimate estimate = estimator.estimate(cluster(List.of(
                node("n1").pool("p").build(),
                pod("victim").cpu("4").on("n1").terminating().build(),
                pod("winner").cpu("3").priority(9).nominatedTo("n1").build())));

        assertThat(estimate.fitOnExisting()).extracting(Assignment::node).containsExactly("n1");
    }

    @Test
    void aLimitStopsTheLowerPriorityAndIsNamed() {
        Cluster cluster = cluster(
                List.of(node("g").group(Map.of("maxSize", 2))),
                replicas("big", 3, pod -> pod.cpu("4")),
                replicas("urgent", 4, pod -> pod.cpu("1").priority(9)));

        GroupEstimate group = estimator.estimate(cluster).groups().head();

        assertThat(group.placed()).isEqualTo(5);
        assertThat(group.unplaced()).singleElement().satisfies(unplaced -> {
            assertThat(unplaced.cause()).isEqualTo(Unplaced.Cause.LIMIT_REACHED);
            assertThat(unplaced.reasons()).containsExactly("group g has a maxSize of 2");
            assertThat(unplaced.pods()).extracting(PodInfo::name).containsExactly("big-2", "big-3");
        });
    }

    @Test
    void clusterLimitsCountTheNodesThatExist() {
        Cluster cluster = cluster(
                List.of(
                        node("n1").tainted("x").has("example.com/gpu", "2").build(),
                        node("g").has("example.com/gpu", "2").group()),
                replicas("web", 9, pod -> pod.cpu("4")));

        assertThat(List.of(
                        Limiter.maxNodesTotal(3),
                        Limiter.maxNodesPerScaleUp(3),
                        Limiter.coresTotal(23),
                        Limiter.memoryTotal(33L << 30),
                        Limiter.gpuTotal(12),
                        Limiter.gpuTotal("other", 0)))
                .extracting(limiter -> estimator
                        .withLimiter(limiter)
                        .estimate(cluster)
                        .groups()
                        .head()
                        .nodes())
                .containsExactly(2, 3, 4, 1, 5, 9);
    }

    @Test
    void whatTheBudgetCutsOffIsNotEvaluated() {
        GroupEstimate group = estimator
                .withStepBudget(5)
                .estimate(cluster(List.of(node("g").group()), replicas("web", 20, pod -> pod.cpu("1"))))
                .groups()
                .head();

        assertThat(group.placed()).isEqualTo(5);
        assertThat(group.notEvaluated()).hasSize(15);
        assertThat(group.unplaced()).isEmpty();
    }

    @Test
    void expendablePodsGetNoNode() {
        GroupEstimate group = estimator
                .withExpendablePodsPriorityCutoff(-10)
                .estimate(cluster(
                        List.of(node("g").group(), pod("spare").priority(-11).build())))
                .groups()
                .head();

        assertThat(group.nodes()).isZero();
        assertThat(group.unplaced()).extracting(Unplaced::cause).containsExactly(Unplaced.Cause.LIMIT_REACHED);
    }

    @Test
    void causesTellNeverFitsFromConstraints() {
        GroupEstimate group = estimator
                .estimate(cluster(
                        List.of(
                                node("g").zone("a").group(),
                                pod("huge").cpu("5").build()),
                        replicas("solo", 2, pod -> pod.apartFrom("solo", Pods.ZONE))))
                .groups()
                .head();

        assertThat(group.unplaced())
                .extracting(Unplaced::cause)
                .containsExactly(Unplaced.Cause.NEVER_FITS, Unplaced.Cause.CONSTRAINTS);
        assertThat(group.unplaced().head().details()).containsExactly("needs 5 cpu; a new node has 4");
    }

    @Test
    void aUsersOrderReplacesOurs() {
        Cluster cluster = cluster(
                List.of(node("g").group()),
                replicas("large", 4, pod -> pod.cpu("3")),
                replicas("small", 4, pod -> pod.cpu("1")));

        assertThat(estimator.estimate(cluster).groups().head().nodes()).isEqualTo(4);
        assertThat(estimator
                        .withOrderer(() -> List.of(Comparator.comparingDouble(PodOrderer.Size::totalShare)))
                        .estimate(cluster)
                        .groups()
                        .head()
                        .nodes())
                .isEqualTo(5);
    }

    @Test
    void partnersDoNotCrowdOutThePodsThatNeedThem() {
        Cluster cluster = cluster(
                List.of(node("g").group()),
                replicas("cache", 4, pod -> pod.cpu("1")),
                replicas("web", 4, pod -> pod.cpu("3").near("cache", Pods.HOSTNAME)));

        assertThat(estimator.estimate(cluster).groups().head().placed()).isEqualTo(8);
    }

    @Test
    void aGroupThatSpansZonesPutsANodeWhereThePodCanRun() {
        Cluster cluster = cluster(List.of(
                node("n1").pool("p").zone("a").cordoned().build(),
                node("n2").pool("p").zone("b").cordoned().build(),
                pod("web").selecting(Pods.ZONE, "b").build()));

        Estimate estimate = estimator.estimate(cluster);

        assertThat(estimate.groups().head().newNodes())
                .extracting(NewNode::zone)
                .containsExactly(Optional.of("b"));
        assertThat(estimate.warnings()).singleElement().asString().contains("the cloud may choose another");
    }

    @Test
    void podsThatSpreadOverZonesGoFirstSoThatOthersFillTheirNodes() {
        Cluster cluster = cluster(
                List.of(
                        node("n1").pool("p").zone("a").cordoned().build(),
                        node("n2").pool("p").zone("b").cordoned().build()),
                replicas("large", 3, pod -> pod.cpu("2")),
                replicas("small", 2, pod -> pod.cpu("1")),
                replicas("web", 8, pod -> pod.cpu("500m").spreadOver(Pods.ZONE, 1)));

        GroupEstimate group = estimator.estimate(cluster).groups().head();

        assertThat(group.placed()).isEqualTo(13);
        assertThat(group.nodes()).isEqualTo(3);
    }

    /** Counts the filter calls, and the entries fed to an index, while a pod is placed on a new node. */
    @Test
    void aPlacementsCostDoesNotGrowWithTheCluster() {
        assertThat(operationsForMorePods(400)).isPositive().isEqualTo(operationsForMorePods(50));
    }

    private static long operationsForMorePods(int nodes) {
        return operations(nodes, 90) - operations(nodes, 30);
    }

    private static long operations(int nodes, int pods) {
        List<HasMetadata> objects = new ArrayList<>(List.of(node("g").zone("a").group()));
        for (int i = 0; i < nodes; i++) {
            objects.add(node("n" + i).zone("a").build());
            objects.add(pod("old-" + i)
                    .cpu("4")
                    .apartFrom("old", Pods.HOSTNAME)
                    .on("n" + i)
                    .build());
        }
        objects.addAll(replicas(
                "web",
                pods,
                pod -> pod.cpu("1")
                        .spreadOver(Pods.ZONE, 1)
                        .spreadOver(Pods.HOSTNAME, 2)
                        .apartFrom("old", Pods.HOSTNAME)));
        Counting counting = new Counting(new AtomicLong());
        Estimate estimate = new BinpackingNodeEstimator(
                        SchedulerPluginRunner.withDefaultPlugins().with(counting))
                .estimate(Cluster.of(objects));
        assertThat(estimate.groups().head().placed()).isEqualTo(pods);
        long steps = LongStream.iterate(pods, budget -> budget + 1)
                .filter(budget -> new BinpackingNodeEstimator()
                                .withStepBudget(budget)
                                .withOrderer(
                                        () -> PodOrderer.decreasing().orders().subList(0, 1))
                                .estimate(Cluster.of(objects))
                                .groups()
                                .head()
                                .placed()
                        == pods)
                .findFirst()
                .orElseThrow();
        assertThat(steps).isLessThan(3L * pods);
        return counting.operations().get() + steps;
    }

    private record Counting(AtomicLong operations) implements FilterPlugin, PodIndex.Key<PodIndex> {
        @Override
        public String name() {
            return "Counting";
        }

        @Override
        public PodIndex create() {
            return (pod, node, sign) -> operations.incrementAndGet();
        }

        @Override
        public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
            cluster.index(this);
            return (NodeFilter) node -> {
                operations.incrementAndGet();
                return Verdict.FITS;
            };
        }
    }
}
