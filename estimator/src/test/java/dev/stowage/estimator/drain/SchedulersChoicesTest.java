package dev.stowage.estimator.drain;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulersChoicesTest extends DrainFixture {
    private static final Drainer PACKED = new Drainer(Settings.defaults().assumePacked());

    /** Two nodes have 4 cores free each. The pods of n3 fit only if both small ones share a node, and the scheduler spreads them. */
    private void givenATightDrain(String first, String second, String large) {
        for (String name : List.of("n1", "n2", "n3")) {
            given(node(name).cpu("8").build());
        }
        given(
                bare(pod("stay-1").cpu("4").on("n1").build()),
                bare(pod("stay-2").cpu("4").on("n2").build()),
                pod(first).cpu("2").on("n3").build(),
                pod(second).cpu("2").on("n3").build(),
                pod(large).cpu("4").on("n3").build());
    }

    @ParameterizedTest
    @CsvSource({"a-1, a-2, b-1", "b-1, b-2, a-1", "a-1, c-1, b-1"})
    void aNodeStaysIfSpreadingStrandsAPodWhateverThePodsAreCalled(String first, String second, String large) {
        givenATightDrain(first, second, large);
        for (Drain drain : List.of(new Drainer().each(cluster()), new Drainer().together(cluster(), List.of("n3")))) {
            NodeDrain n3 = drain.node("n3").orElseThrow();
            assertThat(described(n3.blockers())).containsExactly("NO_PLACE_TO_MOVE_PODS " + large);
            assertThat(n3.obstacle().orElseThrow().remedy().orElseThrow()).contains("--assume-packed");
        }
        assertThat(PACKED.together(cluster(), List.of("n3")).removable()).hasSize(1);
    }

    @Test
    void consolidationSearchesOnForASetThatHolds() {
        givenATightDrain("a-1", "a-2", "b-1");
        given(node("n4").cpu("8").tainted("apart").build());
        objects.addAll(
                Pods.replicas("c", 8, pod -> pod.cpu("1").tolerating("apart").on("n4")));

        assertThat(PACKED.consolidate(cluster(), NodeGroups.of(cluster()))
                        .removable()
                        .map(NodeDrain::name))
                .containsExactly("n3");
        assertThat(new Drainer()
                        .consolidate(cluster(), NodeGroups.of(cluster()))
                        .removable()
                        .map(NodeDrain::name))
                .containsExactly("n4");
    }

    /** In a large cluster a proof of ample room stands in for the plays, and must not pass over scarce room. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeClusterGetsTheSameAnswerAsASmallOne(boolean othersAreFull) {
        givenATightDrain("a-1", "a-2", "b-1");
        IntStream.range(0, 250)
                .forEach(i ->
                        given(node("other-" + i).cpu(othersAreFull ? "1" : "8").build()));
        NodeDrain n3 = new Drainer()
                .each(cluster(), node -> node.name().equals("n3"))
                .nodes()
                .single();
        assertThat(n3.moves()).hasSize(othersAreFull ? 0 : 3);
    }

    /** So many pods and nodes that the scheduler gets only a shortlist. The whole scheduler must then bind what it promises. */
    @Test
    void aVeryLargeDrainHoldsUnderTheWholeScheduler() {
        List<String> leaving = IntStream.range(0, 500).mapToObj(i -> "old-" + i).toList();
        IntStream.range(0, 1000).forEach(i -> given(node("stay-" + i).build()));
        leaving.forEach(name -> given(
                node(name).cpu("8").build(),
                pod("first-" + name).cpu("2").on(name).build(),
                pod("second-" + name).cpu("2").on(name).build(),
                pod("large-" + name).cpu("4").on(name).build()));
        Cluster cluster = cluster();

        Drain drain = new Drainer().together(cluster, leaving);

        assertThat(PACKED.together(cluster, leaving).removable().size())
                .isGreaterThan(drain.removable().size());
        assertThat(drain.removable()).hasSizeGreaterThan(200);
        List<PodInfo> smallestFirst = drain.removable()
                .flatMap(NodeDrain::moves)
                .map(Assignment::pod)
                .sortBy(pod -> pod.shape().requests().milliCpu())
                .toJavaList();
        ClusterSnapshot snapshot = cluster.snapshot();
        leaving.forEach(snapshot::removeNodeInfo);
        assertThat(new SchedulerRun(SchedulerConfiguration.defaults(), Siblings.of(cluster))
                        .play(snapshot, smallestFirst)
                        .stranded())
                .isEmpty();
    }

    @Test
    void roomInOtherZonesDoesNotHelpASpreadPodInALargeCluster() {
        IntStream.range(0, 250).forEach(i -> given(node("other-" + i).zone("b").build()));
        given(
                node("n1").zone("a").build(),
                pod("web-1").spreadOver(Pods.ZONE, 1).on("n1").build(),
                pod("web-2").spreadOver(Pods.ZONE, 1).on("other-0").build());
        assertThat(described(
                        new Drainer().each(cluster()).node("n1").orElseThrow().blockers()))
                .containsExactly("NO_PLACE_TO_MOVE_PODS web-1");
    }

    @Test
    void aDrainSaysWhichWorkloadsItGathersAndWhichPodsRequestNothing() {
        given(
                node("a1").zone("a").build(),
                node("b1").zone("b").label("db", "yes").build(),
                node("b2").zone("b").build());
        given(
                pod("db-1").cpu("1").selecting("db", "yes").on("a1").build(),
                pod("db-2").cpu("1").selecting("db", "yes").on("b1").build(),
                pod("single-1").on("a1").build(),
                pod("web-1").cpu("1").on("a1").build(),
                pod("web-2").cpu("1").on("b1").build(),
                pod("web-3").cpu("1").on("b2").build());
        NodeDrain drain = new Drainer().each(cluster()).node("a1").orElseThrow();
        assertThat(drain.concentrations())
                .containsExactly(
                        new Concentration("default", new Owner("ReplicaSet", "db"), Concentration.Scope.NODE, "b1"),
                        new Concentration("default", new Owner("ReplicaSet", "web"), Concentration.Scope.ZONE, "b"));
        assertThat(drain.withoutRequests().map(PodInfo::name)).containsExactly("single-1");
    }
}
