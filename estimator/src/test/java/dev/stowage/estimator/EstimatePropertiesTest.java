package dev.stowage.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.RandomClusters;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class EstimatePropertiesTest {

    @Property(seed = "4", tries = 150)
    void everyEstimateReplaysThroughTheFiltersAndAccountsForEveryPod(@ForAll long seed, @ForAll Strategy strategy) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));

        Estimate estimate = new BinpackingNodeEstimator().withStrategy(strategy).estimate(cluster);

        for (GroupEstimate group : estimate.groups()) {
            Replay.of(cluster, estimate.fitOnExisting().appendAll(group.placements()), group.newNodes());
            assertThat(estimate.fitOnExisting()
                            .appendAll(group.placements())
                            .map(Assignment::pod)
                            .appendAll(group.unplaced().flatMap(Unplaced::pods)))
                    .containsExactlyInAnyOrderElementsOf(cluster.pendingPods());
            assertThat(group.lowerBound()).isLessThanOrEqualTo(group.nodes());
            assertThat(group.nodes() + group.group().members().size())
                    .isLessThanOrEqualTo(group.group().maxSize().orElse(Integer.MAX_VALUE));
        }
    }

    @Property(seed = "5", tries = 40)
    void inputOrderThreadCountAndStoreChangeNothing(@ForAll long seed, @ForAll Strategy strategy) throws Exception {
        List<HasMetadata> objects = RandomClusters.cluster(seed);
        List<HasMetadata> shuffled = new ArrayList<>(objects);
        Collections.shuffle(shuffled, new Random(seed));
        BinpackingNodeEstimator estimator = new BinpackingNodeEstimator().withStrategy(strategy);

        assertThat(onThreads(
                        4,
                        () -> estimator.estimate(
                                Cluster.loader().withStore(StoreKind.BASIC).load(shuffled))))
                .isEqualTo(onThreads(1, () -> estimator.estimate(Cluster.of(objects))));
    }

    @Property(seed = "7", tries = 100)
    void replicasThatArePlacedTogetherEndUpWhereEachAloneWould(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        Settings settings =
                Settings.defaults().withStepBudget(seed % 4 == 0 ? 10 + Math.floorMod(seed, 90) : 1_000_000);
        Settings oneByOne =
                settings.withRunner(SchedulerPluginRunner.withDefaultPlugins().with(new AskedAboutEachPod()));

        assertThat(new BinpackingNodeEstimator(settings)
                        .estimate(cluster)
                        .groups()
                        .map(GroupEstimate::placements))
                .isEqualTo(new BinpackingNodeEstimator(oneByOne)
                        .estimate(cluster)
                        .groups()
                        .map(GroupEstimate::placements));
    }

    /** It objects to nothing, but promises nothing about the next pod either. */
    private static final class AskedAboutEachPod implements BuiltInFilter {
        @Override
        public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
            return PreFilterResult.SKIP;
        }

        @Override
        public List<Subscription<?>> events() {
            return List.of();
        }
    }

    @Property(seed = "6", tries = 30)
    void theSnapshotIsLeftAsItWasFound(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        ClusterSnapshot snapshot = cluster.snapshot();

        new BinpackingNodeEstimator()
                .estimate(
                        snapshot, cluster.pendingPods(), NodeGroups.of(cluster).all());

        assertThat(snapshot.listNodeInfos()).isEqualTo(cluster.state().nodes());
        assertThat(snapshot.objects()).isEqualTo(cluster.state().objects());
    }

    /** A parallel stream runs on the pool of the task that starts it. */
    private static String onThreads(int threads, Callable<Estimate> estimate) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(threads);
        try {
            return pool.submit(estimate).get().toString();
        } finally {
            pool.shutdown();
        }
    }
}
