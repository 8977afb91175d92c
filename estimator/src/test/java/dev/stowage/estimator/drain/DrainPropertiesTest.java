package dev.stowage.estimator.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.testdata.RandomClusters;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DrainPropertiesTest {
    private static final SchedulerPluginRunner RUNNER = SchedulerPluginRunner.withDefaultPlugins();

    /** Most pending pods are left out, so that there is room to move to. The first apps may lose one pod each. */
    @Provide
    Arbitrary<Cluster> clusters() {
        return RandomClusters.clusters().map(objects -> {
            List<HasMetadata> kept = new ArrayList<>(objects);
            kept.removeIf(object -> object instanceof Pod pod
                    && pod.getSpec().getNodeName() == null
                    && !pod.getMetadata().getName().endsWith("-9"));
            for (String app : List.of("app0", "app1", "app2")) {
                kept.add(new PodDisruptionBudgetBuilder()
                        .withNewMetadata()
                        .withName(app)
                        .endMetadata()
                        .withNewSpec()
                        .withNewMaxUnavailable(1)
                        .withNewSelector()
                        .addToMatchLabels("app", app)
                        .endSelector()
                        .endSpec()
                        .build());
            }
            return Cluster.of(kept);
        });
    }

    @Property(seed = "45", tries = 150)
    void everyDrainReplaysThroughTheFiltersWithinTheBudgets(@ForAll("clusters") Cluster cluster) {
        Drain each = new Drainer().each(cluster);
        each.removable().forEach(node -> replay(cluster, each, List.of(), Vector.of(node)));
        List<String> pair = List.of("n0", "n1");
        Drain together = new Drainer().together(cluster, pair);
        replay(cluster, together, pair, together.removable());
        Drain consolidation = new Drainer().consolidate(cluster, NodeGroups.of(cluster));
        replay(cluster, consolidation, List.of(), consolidation.removable());
    }

    private static void replay(Cluster cluster, Drain drain, List<String> taintedFirst, Vector<NodeDrain> leaving) {
        ClusterSnapshot snapshot = cluster.snapshot();
        taintedFirst.forEach(name -> taint(snapshot, name));
        drain.pendingPlaced().forEach(placement -> place(snapshot, placement));
        for (NodeDrain node : leaving) {
            taint(snapshot, node.name());
            node.moves()
                    .forEach(move -> RUNNER.unschedulePod(snapshot, move.pod().key(), node.name()));
            node.moves().forEach(move -> place(snapshot, move));
        }
        leaving.forEach(node ->
                assertThat(snapshot.nodeInfo(node.name()).pods().toJavaList()).allMatch(PodInfo::isDaemon));
        Vector<PodInfo> evicted = leaving.flatMap(node -> node.info().pods())
                .filter(pod -> pod.state().ready());
        cluster.budgets()
                .forEach(budget ->
                        assertThat(evicted.count(budget::selects)).isLessThanOrEqualTo(budget.disruptionsAllowed()));
    }

    private static void place(ClusterSnapshot snapshot, Assignment placement) {
        assertThat(RUNNER.schedulePod(snapshot, placement.pod(), placement.node())
                        .fits())
                .as("%s", placement)
                .isTrue();
    }

    private static void taint(ClusterSnapshot snapshot, String name) {
        snapshot.updateNode(
                snapshot.nodeInfo(name).spec().withTaints(List.of(new Taint("draining", "", Taint.NO_SCHEDULE))));
    }
}
