package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.loop.SchedulerRun.Settled;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchedulerRunTest {
    private static final SchedulerRun PLAIN = new SchedulerRun(SchedulerConfiguration.defaults(), Siblings.byLabels());
    private static final SchedulerRun PREEMPTING =
            PLAIN.withPreemption(List.of(), victim -> Optional.of(victim.replacement(victim.name() + "-again")));

    private record Fixed(String name, NodeFilter filter) implements FilterPlugin {
        @Override
        public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
            return filter;
        }
    }

    private final LoopRig rig = new LoopRig();

    private List<String> play(SchedulerRun run, Pods... pods) {
        List<PodInfo> queue = Stream.of(pods).map(LoopRig::info).toList();
        return describe(rig.snapshot.tryOut(() -> run.play(rig.snapshot, queue)));
    }

    private static List<String> describe(Settled settled) {
        return Stream.concat(
                        settled.bound().stream()
                                .map(bound -> bound.pod().name() + " on " + bound.node()
                                        + (bound.victims().isEmpty() ? "" : " for " + bound.victims())),
                        settled.stranded().stream()
                                .map(left -> left.pod().name() + " "
                                        + left.placement().rejectedBy()))
                .toList();
    }

    @Test
    void smallPodsThatComeFirstAreSpreadAndStrandALargeOne() {
        rig.put(node("n1"), node("n2"));

        assertThat(play(
                        PLAIN,
                        pod("a-1").cpu("1"),
                        pod("a-2").cpu("1"),
                        pod("big").cpu("4")))
                .containsExactly("a-1 on n1", "a-2 on n2", "big [NodeResourcesFit]");
        assertThat(play(
                        PLAIN,
                        pod("big").cpu("4"),
                        pod("a-1").cpu("1"),
                        pod("a-2").cpu("1")))
                .containsExactly("big on n1", "a-1 on n2", "a-2 on n2");
    }

    @Test
    void podsThatFailAreTriedAgainOnceTheirPartnerIsBound() {
        rig.put(node("n1"));

        assertThat(play(
                        PLAIN,
                        pod("web-1").near("db", Pods.HOSTNAME),
                        pod("web-2").near("db", Pods.HOSTNAME),
                        pod("db-1")))
                .containsExactly("db-1 on n1", "web-1 on n1", "web-2 on n1");
    }

    @Test
    void aSeedBreaksTiesAtRandomButAlwaysAlike() {
        rig.put(node("n1"), node("n2"), node("n3"));

        assertThat(LongStream.range(1, 20)
                        .mapToObj(seed -> play(PLAIN.withSeed(seed), pod("a")).get(0))
                        .distinct())
                .containsExactlyInAnyOrder("a on n1", "a on n2", "a on n3");
        assertThat(play(PLAIN.withSeed(7), pod("a"), pod("b"))).isEqualTo(play(PLAIN.withSeed(7), pod("a"), pod("b")));
    }

    @Test
    void aVictimsReplacementJoinsTheQueue() {
        rig.put(node("n1"), node("n2").cpu("3")).put(pod("low").cpu("3").on("n1"));
        Pods urgent = pod("urgent").cpu("4").priority(10);

        assertThat(play(PLAIN, urgent)).containsExactly("urgent [NodeResourcesFit]");
        assertThat(play(PREEMPTING, urgent)).containsExactly("urgent on n1 for [default/low]", "low-again on n2");
    }

    @Test
    void aNominatedPodTakesTheRoomOfItsEarlierVictims() {
        rig.put(node("n1"), node("n2"))
                .put(
                        pod("idle").cpu("4").priority(-5).on("n1"),
                        pod("leaving").cpu("4").on("n2").terminating());

        assertThat(play(
                        PLAIN.withPreemption(List.of(), victim -> Optional.empty()),
                        pod("urgent").cpu("4").priority(10).nominatedTo("n2")))
                .containsExactly("urgent on n2 for [default/leaving]");
    }

    @Test
    void aNodeThatRefusesAPodForGoodIsNotAskedForItsReplicas() {
        rig.put(node("n1"), node("n2"));
        List<String> asked = new ArrayList<>();
        NodeFilter onlyN2 = node -> {
            asked.add(node.name());
            return node.name().equals("n2")
                    ? Verdict.FITS
                    : Verdict.rejected("not n2").lasting();
        };
        SchedulerConfiguration defaults = SchedulerConfiguration.defaults();
        SchedulerConfiguration configuration =
                defaults.withRunner(defaults.runner().with(new Fixed("OnlyN2", onlyN2)));
        SchedulerRun run = new SchedulerRun(configuration, Siblings.byLabels());

        assertThat(play(run, pod("a-1").label("app", "a"), pod("a-2").label("app", "a")))
                .containsExactly("a-1 on n2", "a-2 on n2");
        assertThat(asked).containsExactly("n1", "n2", "n2");

        asked.clear();
        new PodScheduler(configuration, Siblings.byLabels())
                .schedule(
                        rig.snapshot,
                        LoopRig.info(pod("b")),
                        node -> node.name().equals("n1"));
        assertThat(asked).containsExactly("n1");
    }

    @Test
    void aPreemptionReopensANodeThatHadRefusedAReplica() {
        rig.put(node("n1"), node("n2").cpu("1"))
                .put(pod("low").cpu("2").hostPort(80).on("n1"));

        assertThat(play(
                        PLAIN.withPreemption(List.of(), victim -> Optional.empty()),
                        pod("a-1").cpu("1").hostPort(80),
                        pod("urgent").cpu("3").priority(10),
                        pod("a-2").cpu("1").hostPort(80)))
                .containsExactly("a-1 on n2", "urgent on n1 for [default/low]", "a-2 on n1");
    }

    @Test
    void aNodeThatIsNoCandidateGetsNoPodEvenByPreemption() {
        rig.put(node("n1"), node("n2")).put(pod("low").cpu("4").on("n1"));

        Settled settled = PREEMPTING.play(
                rig.snapshot, List.of(LoopRig.info(pod("urgent").cpu("1").priority(10))), node -> false);

        assertThat(settled.bound()).isEmpty();
    }
}
