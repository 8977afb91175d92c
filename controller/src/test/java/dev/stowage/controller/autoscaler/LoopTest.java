package dev.stowage.controller.autoscaler;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.estimator.Settings;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoopTest {
    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private boolean mayAct = true;
    private final LiveSnapshot live = new LiveSnapshot(
            Cluster.of(List.of(
                            node("cheap").group(Map.of("pricePerHour", 1, "maxSize", 5, "minSize", 1)),
                            node("dear").group(Map.of("pricePerHour", 2))))
                    .declarations("NodeGroup"),
            runner,
            () -> now);
    private final FakeCloud cloud = new FakeCloud(live, () -> now);
    private final Metrics metrics = new Metrics();
    private Loop loop = newProcess();

    private Loop newProcess() {
        return new Loop(
                live,
                new GroupFeed(live, List.of()),
                Settings.defaults(),
                cloud,
                new Actions(cloud, cloud, () -> mayAct, metrics),
                () -> now);
    }

    /** What is written by a loop every ten seconds. */
    private List<String> writesDuring(Duration time) {
        cloud.writes.clear();
        for (Instant end = now.plus(time); now.isBefore(end); now = now.plusSeconds(10)) {
            loop.runOnce();
        }
        return List.copyOf(cloud.writes);
    }

    private List<String> writesDuringMinutes(int minutes) {
        return writesDuring(Duration.ofMinutes(minutes));
    }

    private void addLargePods(String app, int count) {
        Pods.replicas(app, count, pod -> pod.cpu("3")).forEach(cloud::put);
    }

    @Test
    void nodesOnTheirWayAreNotBoughtAgainEvenAfterARestart() {
        addLargePods("web", 2);
        assertThat(writesDuringMinutes(2)).containsExactly("create cheap", "create cheap");

        loop = newProcess();
        assertThat(writesDuringMinutes(2)).isEmpty();

        addLargePods("api", 1);
        assertThat(writesDuringMinutes(2)).containsExactly("create cheap");
    }

    @Test
    void nodesOnTheirWayCountTowardsTheGroupsSize() {
        addLargePods("web", 5);
        writesDuringMinutes(1);

        addLargePods("api", 1);
        assertThat(writesDuringMinutes(1)).containsExactly("create dear");
    }

    @Test
    void aGroupThatRefusesIsBackedOffAndAnotherIsUsed() {
        cloud.soldOut.add("cheap");
        addLargePods("web", 2);

        assertThat(writesDuringMinutes(2)).containsExactly("refused cheap", "create dear", "create dear");
    }

    @Test
    void eachFailureDoublesTheBackoff() {
        cloud.soldOut.addAll(List.of("cheap", "dear"));
        addLargePods("web", 1);

        assertThat(writesDuringMinutes(10)).filteredOn("refused cheap"::equals).hasSize(5);
        cloud.soldOut.clear();
        assertThat(writesDuringMinutes(10)).containsExactly("create cheap");
    }

    @Test
    void aMachineThatNeverJoinsIsGivenUpForOneOfAnotherGroup() {
        addLargePods("web", 1);

        assertThat(writesDuringMinutes(17)).containsExactly("create cheap", "delete cheap-new-1", "create dear");
    }

    @Test
    void aHopelessPodIsToldWhyAndIsNotPlannedAgainUntilSomethingMayHelpIt() {
        cloud.put(node("other").build());
        cloud.put(pod("huge-1").cpu("64").build());
        assertThat(writesDuringMinutes(1))
                .singleElement()
                .asString()
                .startsWith("tell huge-1: no node is added: Insufficient cpu");

        cloud.put(pod("web-1").on("other").build());
        assertThat(writesDuringMinutes(1)).isEmpty();
        assertThat(metrics.plans.get()).isEqualTo(1);

        cloud.put(pod("huge-1")
                .cpu("1")
                .selecting("kubernetes.io/hostname", "other")
                .build());
        writesDuringMinutes(1);
        assertThat(metrics.plans.get()).isEqualTo(2);
        assertThat(metrics.unplacedPods.get()).isZero();
    }

    @Test
    void withoutLeaveToActNothingIsWritten() {
        mayAct = false;
        cloud.addMachine("empty", "dear");
        cloud.put(pod("huge-1").cpu("64").build());
        assertThat(writesDuringMinutes(30)).isEmpty();
        assertThat(metrics.unneededNodes.get()).isEqualTo(1);

        addLargePods("web", 3);
        assertThat(writesDuringMinutes(30)).isEmpty();
        assertThat(metrics.plannedNodes.labelValues("cheap").get()).isEqualTo(2);
    }

    @Test
    void anUnneededNodeIsTaintedEmptiedAndOnlyThenDeletedEvenByAnotherProcess() {
        addTwoNodesThatOneWouldDoFor();
        assertThat(writesDuringMinutes(10)).isEmpty();
        assertThat(writesDuringMinutes(2)).containsExactly("taint goes", "evict web-2");

        loop = newProcess();
        cloud.deletePod("web-2");
        assertThat(writesDuringMinutes(30)).containsExactly("delete goes");
    }

    @Test
    void aPodThatArrivesDuringADrainAndMayNotBeEvictedKeepsTheNode() {
        addTwoNodesThatOneWouldDoFor();
        Pod bare = pod("bare")
                .on("goes")
                .build()
                .edit()
                .editMetadata()
                .withOwnerReferences()
                .endMetadata()
                .build();
        cloud.unseenPods.add(bare);
        assertThat(writesDuringMinutes(12)).containsExactly("taint goes");

        cloud.put(bare);
        assertThat(writesDuringMinutes(5)).containsExactly("untaint goes");
    }

    @Test
    void aDrainThatDoesNotEndIsCalledOff() {
        addTwoNodesThatOneWouldDoFor();

        assertThat(writesDuringMinutes(27)).containsExactly("taint goes", "evict web-2", "untaint goes");
    }

    @Test
    void onlyTheProvidersMachinesInDeclaredGroupsAreRemovedAndOnlyDownToTheMinimum() {
        cloud.put(node("not-a-machine").pool("dear").build());
        cloud.addMachine("undeclared", "legacy");
        cloud.addMachine("relabelled", "dear");
        cloud.put(node("relabelled").pool("legacy").build());
        cloud.addMachine("a", "cheap");
        cloud.addMachine("b", "cheap");

        assertThat(writesDuringMinutes(60)).containsExactly("taint a", "delete a");
    }

    @Test
    void nothingIsRemovedWhileAnObjectCannotBeRead() {
        cloud.addMachine("a", "dear");
        live.put(pod("odd").memory("2GB").on("a").build());

        assertThat(writesDuringMinutes(30)).isEmpty();
    }

    private void addTwoNodesThatOneWouldDoFor() {
        cloud.addMachine("stays", "cheap");
        cloud.addMachine("goes", "dear");
        cloud.put(pod("web-1").cpu("1").on("stays").build());
        cloud.put(pod("web-2").cpu("1").on("goes").build());
    }
}
