package dev.stowage.estimator.upgrade;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.drain.DrainFixture;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UpgraderTest extends DrainFixture {
    @BeforeEach
    void twoNodes() {
        given(node("n1").pool("pool").build(), node("n2").pool("pool").build());
    }

    private Upgrade upgrade(int surge, String... names) {
        return new Upgrader().withMaxSurge(surge).upgrade(cluster(), NodeGroups.of(cluster()), List.of(names));
    }

    private static List<String> blockers(Upgrade upgrade) {
        return described(upgrade.nodes().flatMap(NodeUpgrade::blockers));
    }

    private void givenFullNodes() {
        given(
                pod("web-1").cpu("3").on("n1").build(),
                pod("web-2").cpu("3").on("n2").build());
    }

    @Test
    void aBudgetLetsPodsThroughInRounds() {
        objects.addAll(Pods.replicas("web", 5, pod -> pod.on("n1")));
        given(pod("other-1").on("n1").build(), budget("web", "web", 2));
        Upgrade upgrade = upgrade(1, "n1");
        assertThat(upgrade.finishes()).isTrue();
        assertThat(upgrade.nodes().single().rounds().map(round -> round.size())).containsExactly(3, 2, 1);
    }

    @Test
    void theAutoscalersRulesDoNotApply() {
        given(
                pod("dns-1").in("kube-system").on("n1").build(),
                pod("cache-1")
                        .on("n1")
                        .spec(spec -> spec.addNewVolume()
                                .withName("tmp")
                                .withNewEmptyDir()
                                .endEmptyDir()
                                .endVolume())
                        .build(),
                annotated(pod("job-1").on("n2").build(), "cluster-autoscaler.kubernetes.io/safe-to-evict", "false"));
        assertThat(upgrade(1, "n1", "n2").finishes()).isTrue();
    }

    @Test
    void everyNodesBlockersAreListed() {
        given(
                bare(pod("debug").on("n1").build()),
                pod("db-1").on("n2").build(),
                budget("db", "db", 0),
                pod("web-1").on("n2").build(),
                budget("first", "web", 1),
                budget("second", "web", 1));
        Upgrade upgrade = upgrade(1, "n2", "n1");
        assertThat(upgrade.finishes()).isFalse();
        assertThat(blockers(upgrade))
                .containsExactly("NOT_REPLICATED debug", "NOT_ENOUGH_PDB db-1", "MULTIPLE_PDBS web-1");
    }

    @Test
    void aSpareNodeTakesWhatTheOthersHaveNoRoomFor() {
        givenFullNodes();
        Upgrade upgrade = upgrade(1, "n1", "n2");
        assertThat(upgrade.extraNodes()).isEqualTo(1);
        assertThat(upgrade.nodes().flatMap(NodeUpgrade::moves).map(Assignment::node))
                .containsExactly("pool-new-1", "pool-new-2");
        assertThat(upgrade.nodes().flatMap(NodeUpgrade::waiting)).isEmpty();
        assertThat(upgrade(5, "n1", "n2").extraNodes()).isEqualTo(2);
    }

    @Test
    void aVeryLargeUpgradeUsesEachNewNodeAsItArrives() {
        objects.clear();
        String[] names = IntStream.range(0, 1500).mapToObj(i -> "old-" + i).toArray(String[]::new);
        for (String name : names) {
            given(
                    node(name).pool("pool").build(),
                    pod("web-" + name).cpu("3").on(name).build());
        }
        assertThat(upgrade(1, names).nodes())
                .allMatch(node -> node.moves().single().node().equals(node.replacement()));
    }

    @Test
    void withoutASpareNodeAPodIsDownUntilTheReplacementArrives() {
        givenFullNodes();
        given(budget("web", "web", 1));
        Upgrade upgrade = upgrade(0, "n1", "n2");
        assertThat(upgrade.finishes()).isTrue();
        assertThat(upgrade.extraNodes()).isZero();
        assertThat(upgrade.nodes().flatMap(NodeUpgrade::waiting).map(PodInfo::name))
                .containsExactly("web-1", "web-2");
    }

    @Test
    void aBudgetHangsTheDrainIfAnEvictedPodFindsNoRoom() {
        objects.addAll(Pods.replicas("web", 2, pod -> pod.cpu("2").on("n1")));
        given(pod("other-1").cpu("3").on("n2").build(), budget("web", "web", 1));
        assertThat(blockers(upgrade(0, "n1"))).containsExactly("NOT_ENOUGH_PDB web-2", "NO_PLACE_TO_MOVE_PODS web-1");
        assertThat(upgrade(0, "n1").nodes().head().blockers())
                .extracting(blocker -> blocker.remedy().orElseThrow())
                .containsExactly("give the evicted pods a node", "raise --max-surge, or add nodes first");
        assertThat(upgrade(1, "n1").finishes()).isTrue();
    }

    @Test
    void aPodThatMovesToAnOldNodeSpendsItsBudgetAgain() {
        given(pod("web-1").on("n1").build(), pod("web-2").on("n2").build(), budget("web", "web", 1));
        assertThat(upgrade(0, "n1", "n2").nodes().map(node -> node.rounds().size()))
                .containsExactly(1, 2);
    }

    @Test
    void aPodThatOnlyItsOwnNodeTakesIsABlocker() {
        given(pod("db-1").selecting(Pods.HOSTNAME, "n1").on("n1").build());
        assertThat(blockers(upgrade(1, "n1"))).containsExactly("NO_PLACE_TO_MOVE_PODS db-1");
    }

    @Test
    void aPendingPodThatTakesTheSpareNodeLeavesARunningOneWithoutRoom() {
        givenFullNodes();
        given(pod("batch-1").cpu("3").build());
        Upgrade upgrade = upgrade(1, "n1");
        assertThat(upgrade.finishes()).isTrue();
        assertThat(upgrade.leftPending().map(PodInfo::name)).containsExactly("web-1");
    }

    @Test
    void aWorkloadLosesNothingWhenItsOwnPendingPodTakesTheSpareNode() {
        givenFullNodes();
        given(pod("web-3").cpu("3").build());
        Upgrade upgrade = upgrade(1, "n1");
        assertThat(upgrade.pendingPlaced().map(PodInfo::name)).containsExactly("web-3");
        assertThat(upgrade.leftPending()).isEmpty();
    }

    @Test
    void aBudgetRecoversOnceItsPendingPodRunsOnTheSpareNode() {
        given(
                pod("web-1").cpu("2").on("n1").build(),
                pod("web-2").cpu("2").build(),
                pod("other-1").cpu("1").on("n1").build(),
                pod("other-2").cpu("3").on("n2").build(),
                budget("web", "web", 1));
        assertThat(upgrade(1, "n1").finishes()).isTrue();
        assertThat(blockers(upgrade(0, "n1"))).containsExactly("NOT_ENOUGH_PDB web-1");
    }

    @Test
    void aPodThatIsNotReadyDoesNotRecoverByMoving() {
        Pod failing = pod("web-1").on("n1").build();
        failing.getStatus()
                .setConditions(List.of(new PodConditionBuilder()
                        .withType("Ready")
                        .withStatus("False")
                        .build()));
        given(failing, pod("web-2").on("n2").build(), budget("web", "web", 1));
        assertThat(blockers(upgrade(1, "n1", "n2"))).containsExactly("NOT_ENOUGH_PDB web-2");
    }

    @Test
    void aNodeInNoGroupIsReplacedByItsLike() {
        given(node("big").cpu("16").build(), pod("db-1").cpu("12").on("big").build());
        assertThat(upgrade(1, "big").nodes().single().moves().map(Assignment::node))
                .containsExactly("big-new-1");
    }

    @Test
    void whatIsNotEvaluatedNeverFinishes() {
        assertThat(blockers(upgrade(1, "n1"))).containsExactly("NOT_EVALUATED");
        given(pod("db-1").mounting("data").on("n1").build());
        assertThat(blockers(upgrade(1, "n1"))).containsExactly("NOT_EVALUATED db-1");
        assertThat(upgrade(1, "n1").notEvaluated()).hasSize(1);
    }
}
