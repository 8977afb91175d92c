package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.plugins.imagelocality.ImageLocality;
import dev.stowage.simulator.internal.plugins.interpodaffinity.PodAffinityScore;
import dev.stowage.simulator.internal.plugins.nodeaffinity.NodeAffinityScore;
import dev.stowage.simulator.internal.plugins.noderesources.BalancedAllocation;
import dev.stowage.simulator.internal.plugins.noderesources.ResourceScore;
import dev.stowage.simulator.internal.plugins.noderesources.ScoredResource;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy;
import dev.stowage.simulator.internal.plugins.noderesources.ScoringStrategy.RequestedToCapacityRatio;
import dev.stowage.simulator.internal.plugins.podtopologyspread.SpreadScore;
import dev.stowage.simulator.internal.plugins.tainttoleration.TaintScore;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The expected scores are worked out from kube-scheduler's formulas. */
class ScoresTest {
    private final LoopRig rig = new LoopRig();

    private List<Long> scores(ScorePlugin plugin, Pods pod) {
        PodInfo info = LoopRig.info(pod);
        List<NodeInfo> nodes = rig.snapshot.listNodeInfos();
        long[] scores = new long[nodes.size()];
        plugin.score(
                new ScorePlugin.Request(
                        info, nodes, rig.snapshot, Siblings.byLabels().apply(info)),
                scores);
        return LongStream.of(scores).boxed().toList();
    }

    private static PodAffinityTerm term(String app) {
        return new PodAffinityTermBuilder()
                .withTopologyKey(Pods.HOSTNAME)
                .withNewLabelSelector()
                .addToMatchLabels("app", app)
                .endLabelSelector()
                .build();
    }

    @Test
    void resourcesAreScoredAsTheyWouldBeWithThePod() {
        rig.put(node("n1"), node("n2")).put(pod("filler").cpu("2").memory("4Gi").on("n2"));
        Pods pod = pod("web").cpu("1").memory("4Gi");

        assertThat(scores(new ResourceScore(new ScoringStrategy.LeastAllocated(), ScoredResource.DEFAULT), pod))
                .containsExactly(75L, 37L);
        assertThat(scores(new ResourceScore(new ScoringStrategy.MostAllocated(), ScoredResource.DEFAULT), pod))
                .containsExactly(25L, 62L);
    }

    @Test
    void aContainerWithoutRequestsCountsAsASmallOne() {
        rig.put(node("n1").cpu("1").has("memory", "1000Mi"), node("n2").cpu("1").has("memory", "1000Mi"))
                .put(pod("filler").on("n2"));

        assertThat(scores(new ResourceScore(new ScoringStrategy.MostAllocated(), ScoredResource.DEFAULT), pod("web")))
                .containsExactly(15L, 30L);
    }

    @Test
    void anExtendedResourceCountsByItsWeightAndOnlyForAPodThatWantsIt() {
        rig.put(node("n1").has("example.com/gpu", "2"), node("n2").has("example.com/gpu", "8"));
        ScorePlugin most = new ResourceScore(
                new ScoringStrategy.MostAllocated(),
                List.of(new ScoredResource("cpu", 1), new ScoredResource("example.com/gpu", 3)));

        assertThat(scores(most, pod("train").cpu("1").requests("example.com/gpu", "2")))
                .containsExactly(81L, 25L);
        assertThat(scores(most, pod("web").cpu("1"))).containsExactly(25L, 25L);
    }

    @Test
    void theRatioFollowsItsShapeAndLeavesOutAResourceThatScoresZero() {
        rig.put(node("n1").cpu("10"), node("n2").cpu("5"), node("n3").cpu("3"));
        ScoringStrategy peak = new RequestedToCapacityRatio(List.of(
                new RequestedToCapacityRatio.Point(10, 0),
                new RequestedToCapacityRatio.Point(50, 10),
                new RequestedToCapacityRatio.Point(80, 4)));

        assertThat(scores(
                        new ResourceScore(peak, ScoredResource.DEFAULT),
                        pod("web").cpu("3")))
                .containsExactly(50L, 80L, 40L);
    }

    @Test
    void balanceIsScoredByHowMuchThePodImprovesIt() {
        rig.put(node("n1"), node("n2")).put(pod("filler").memory("8Gi").on("n2"));
        ScorePlugin balanced = new BalancedAllocation(ScoredResource.DEFAULT);

        assertThat(scores(balanced, pod("web").cpu("2"))).containsExactly(62L, 87L);
        assertThat(scores(balanced, pod("best-effort"))).containsExactly(0L, 0L);
    }

    @Test
    void softTaintsCountUnlessTolerated() {
        for (int count = 0; count < 4; count++) {
            rig.cluster.putNode(LoopRig.spec(node("n" + count))
                    .withTaints(IntStream.range(0, count)
                            .mapToObj(i -> new Taint("t" + i, "", Taint.PREFER_NO_SCHEDULE))
                            .toList()));
        }

        assertThat(scores(new TaintScore(), pod("web"))).containsExactly(100L, 67L, 34L, 0L);
        assertThat(scores(new TaintScore(), pod("web").tolerating("t0"))).containsExactly(100L, 100L, 50L, 0L);
    }

    @Test
    void preferredNodeAffinityAddsUpWithTheProfiles() {
        rig.put(
                node("n1").zone("a").label("disk", "ssd"),
                node("n2").zone("a"),
                node("n3").zone("b"));
        NodeRules.Preference ssd = new NodeRules.Preference(
                30, new NodeSelector.Term(Selector.of(List.of(Requirement.equal("disk", "ssd"))), List.of()));
        Pods pod = pod("web")
                .spec(spec -> spec.editOrNewAffinity()
                        .editOrNewNodeAffinity()
                        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                        .withWeight(10)
                        .withNewPreference()
                        .addNewMatchExpression()
                        .withKey(Pods.ZONE)
                        .withOperator("In")
                        .withValues("a")
                        .endMatchExpression()
                        .endPreference()
                        .endPreferredDuringSchedulingIgnoredDuringExecution()
                        .endNodeAffinity()
                        .endAffinity());

        assertThat(scores(new NodeAffinityScore(List.of(ssd)), pod)).containsExactly(100L, 25L, 0L);
    }

    /** A pod weighs ln 6 on its host and ln 5 in its zone, so the raw scores are 13, 9, 6 and, with no zone, 2. */
    @Test
    void replicasAreSpreadOverHostsAndZonesByDefault() {
        rig.put(node("a1").zone("a"), node("a2").zone("a"), node("b1").zone("b"), node("bare"));
        rig.put(pod("web-1").on("a1"), pod("web-2").on("a1"), pod("api-1").on("b1"));

        assertThat(scores(SpreadScore.SYSTEM_DEFAULTS, pod("web-3"))).containsExactly(15L, 46L, 69L, 100L);
    }

    @Test
    void aPodsOwnConstraintsReplaceTheDefaultsAndNeedTheirLabel() {
        rig.put(node("a1").zone("a"), node("b1").zone("b"), node("c1").zone("c"), node("bare"));
        rig.put(pod("web-1").on("a1"), pod("web-2").on("a1"), pod("web-3").on("b1"));
        Pods soft = pod("web-4")
                .spreadOver(Pods.ZONE, 1)
                .spec(spec -> spec.editLastTopologySpreadConstraint()
                        .withWhenUnsatisfiable("ScheduleAnyway")
                        .endTopologySpreadConstraint());

        assertThat(scores(SpreadScore.SYSTEM_DEFAULTS, soft)).containsExactly(0L, 33L, 100L, 0L);
        assertThat(scores(SpreadScore.SYSTEM_DEFAULTS, pod("web-4").spreadOver(Pods.ZONE, 1)))
                .containsOnly(0L);
    }

    @Test
    void podAffinityCountsInBothDirections() {
        rig.put(node("n1"), node("n2"), node("n3"), node("n4"));
        rig.put(
                pod("db-1").on("n1"),
                pod("db-2").on("n1"),
                pod("fan").near("web", Pods.HOSTNAME).on("n2"),
                pod("foe")
                        .on("n3")
                        .spec(spec -> spec.editOrNewAffinity()
                                .editOrNewPodAntiAffinity()
                                .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                                .withWeight(20)
                                .withPodAffinityTerm(term("web"))
                                .endPreferredDuringSchedulingIgnoredDuringExecution()
                                .endPodAntiAffinity()
                                .endAffinity()));
        Pods web = pod("web")
                .spec(spec -> spec.editOrNewAffinity()
                        .editOrNewPodAffinity()
                        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                        .withWeight(10)
                        .withPodAffinityTerm(term("db"))
                        .endPreferredDuringSchedulingIgnoredDuringExecution()
                        .endPodAffinity()
                        .endAffinity());

        assertThat(scores(new PodAffinityScore(10, PodAffinityScore.Scope.ALL_PODS), web))
                .containsExactly(100L, 75L, 0L, 50L);
        assertThat(scores(new PodAffinityScore(10, PodAffinityScore.Scope.PODS_WITH_PREFERENCES), pod("web")))
                .containsOnly(0L);
    }

    /** Half of the nodes have it, so 1000Mi count as 500Mi, on a scale from 23Mi to 1000Mi. */
    @Test
    void anImageCountsByItsSizeAndSpread() {
        Node holder = new NodeBuilder(node("n1").build())
                .editStatus()
                .addNewImage()
                .withNames("example.com/big:latest")
                .withSizeBytes(1000L << 20)
                .endImage()
                .endStatus()
                .build();
        rig.cluster.putNode(new CoreConverter().node(holder));
        rig.put(node("n2"));

        assertThat(scores(
                        new ImageLocality(),
                        pod("web")
                                .spec(spec -> spec.editFirstContainer()
                                        .withImage("example.com/big")
                                        .endContainer())))
                .containsExactly(48L, 0L);
    }
}
