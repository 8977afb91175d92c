package dev.stowage.estimator.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Settings;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import io.vavr.collection.Vector;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** Soundness alone is passed by a drainer that keeps every node. This holds it to trying every order and every node. */
class BruteForceDrainTest {
    private static final SchedulerPluginRunner RUNNER = SchedulerPluginRunner.withDefaultPlugins();
    private static final Drainer PACKED = new Drainer(Settings.defaults().assumePacked());

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.longs().withoutEdgeCases();
    }

    @Property(seed = "12", tries = 400)
    void aNodeIsKeptOnlyIfBruteForceCannotEmptyIt(@ForAll("seeds") long seed) {
        Cluster cluster = Cluster.of(TightClusters.cluster(seed));
        boolean possible = bruteForce(cluster, Vector.of("n0"));

        assertThat(PACKED.each(cluster, node -> node.name().equals("n0")).removable())
                .hasSize(possible ? 1 : 0);
        assertThat(new Drainer().each(cluster, node -> node.name().equals("n0")).removable())
                .hasSizeLessThanOrEqualTo(possible ? 1 : 0);
        bothOutcomesAreCommon(possible);
    }

    @Property(seed = "13", tries = 400)
    void oneOfTwoNodesIsKeptOnlyIfBruteForceCannotEmptyBoth(@ForAll("seeds") long seed) {
        Cluster cluster = Cluster.of(TightClusters.cluster(seed));
        boolean possible = bruteForce(cluster, Vector.of("n0", "n1"));

        assertThat(PACKED.together(cluster, List.of("n0", "n1")).nodes().forAll(NodeDrain::removable))
                .isEqualTo(possible);
        bothOutcomesAreCommon(possible);
    }

    private static void bothOutcomesAreCommon(boolean possible) {
        Statistics.collect(possible);
        Statistics.coverage(outcomes -> {
            outcomes.check(true).percentage(share -> share > 20);
            outcomes.check(false).percentage(share -> share > 20);
        });
    }

    private static boolean bruteForce(Cluster cluster, Vector<String> leaving) {
        ClusterSnapshot snapshot = cluster.snapshot();
        leaving.forEach(name -> snapshot.updateNode(
                snapshot.nodeInfo(name).spec().withTaints(List.of(new Taint("draining", "", Taint.NO_SCHEDULE)))));
        return canPlace(snapshot, Vector.empty(), leaving);
    }

    private static boolean canPlace(ClusterSnapshot snapshot, Vector<PodInfo> pods, Vector<String> leaving) {
        if (pods.isEmpty()) {
            return leaving.isEmpty()
                    || snapshot.tryOut(() -> canPlace(snapshot, evict(snapshot, leaving.head()), leaving.tail()));
        }
        Vector<String> nodes = Vector.ofAll(snapshot.listNodeInfos()).map(NodeInfo::name);
        return pods.exists(pod -> nodes.exists(node -> snapshot.tryOut(() ->
                RUNNER.schedulePod(snapshot, pod, node).fits() && canPlace(snapshot, pods.remove(pod), leaving))));
    }

    private static Vector<PodInfo> evict(ClusterSnapshot snapshot, String node) {
        return snapshot.nodeInfo(node)
                .pods()
                .toVector()
                .filter(pod -> !pod.isDaemon())
                .map(pod -> RUNNER.unschedulePod(snapshot, pod.key(), node).replacement(pod.name()));
    }
}
