package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreemptionTest {
    private final List<DisruptionBudget> budgets = new ArrayList<>();
    private final LoopRig rig = new LoopRig(loop -> loop.budgets(() -> budgets));

    private void protect(String app, int disruptionsAllowed) {
        budgets.add(new DisruptionBudget(
                ObjectKey.parse(app), Selector.of(Labels.of(Map.of("app", app))), disruptionsAllowed, 2, 2, false));
    }

    private List<String> preemptions() {
        return rig.settle().trace.stream()
                .filter(line -> line.contains("preempts"))
                .toList();
    }

    @Test
    void aPlaceholderGivesWayAndThePodIsBoundAfterItsBackoff() {
        rig.put(node("n1"))
                .put(
                        pod("placeholder").priority(-1).cpu("3").on("n1"),
                        pod("web-1").cpu("2"))
                .settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s web-1 rejected by [NodeResourcesFit]",
                        "0s web-1 preempts [placeholder] on n1",
                        "0s web-1 woken: Pod default/placeholder deleted",
                        "0s placeholder left n1",
                        "1s web-1 bound to n1 at attempt 2");
        assertThat(rig.snapshot.objects().nominations()).isEmpty();
    }

    @Test
    void theMoreImportantPodsAreSpared() {
        rig.put(node("n1"))
                .put(
                        pod("a").priority(3).cpu("1").on("n1"),
                        pod("b").priority(2).cpu("2").on("n1"),
                        pod("c").priority(1).cpu("1").on("n1"),
                        pod("urgent").priority(9).cpu("2"));

        assertThat(preemptions()).containsExactly("0s urgent preempts [b] on n1");
    }

    @Test
    void theNodeWithTheLeastImportantAndThenTheFewestVictimsIsChosen() {
        rig.put(node("n1"), node("n2"), node("n3"))
                .put(
                        pod("high").priority(5).cpu("4").on("n1"),
                        pod("low-1").cpu("2").on("n2"),
                        pod("low-2").cpu("2").on("n2"),
                        pod("low-3").cpu("4").on("n3"),
                        pod("urgent").priority(9).cpu("4"));

        assertThat(preemptions()).containsExactly("0s urgent preempts [low-3] on n3");
    }

    @ParameterizedTest
    @CsvSource({"0, [other] on n2", "1, [db-1] on n1"})
    void aBudgetOutweighsPriority(int disruptionsAllowed, String expected) {
        protect("db", disruptionsAllowed);
        rig.put(node("n1"), node("n2"))
                .put(
                        pod("db-1").cpu("4").on("n1"),
                        pod("other").priority(5).cpu("4").on("n2"),
                        pod("urgent").priority(9).cpu("4"));

        assertThat(preemptions()).containsExactly("0s urgent preempts " + expected);
    }

    @Test
    void aProtectedPodIsSparedFirstButGoesIfNothingElseHelps() {
        protect("db", 0);
        rig.put(node("n1"))
                .put(
                        pod("db-1").cpu("2").on("n1"),
                        pod("other").priority(5).cpu("2").on("n1"),
                        pod("urgent-1").priority(9).cpu("2"))
                .at(1)
                .at(5)
                .put(pod("urgent-2").priority(9).cpu("2"));

        assertThat(preemptions())
                .containsExactly("0s urgent-1 preempts [other] on n1", "5s urgent-2 preempts [db-1] on n1");
    }

    @Test
    void nobodyIsPreemptedInVainOrByAnEqualOrAgainstThePolicy() {
        rig.put(node("n1"))
                .put(
                        pod("filler").cpu("4").on("n1"),
                        pod("equal").cpu("1"),
                        pod("huge").priority(9).cpu("5"),
                        pod("elsewhere").priority(9).cpu("1").selecting("disk", "ssd"),
                        pod("polite").priority(9).cpu("1").spec(spec -> spec.withPreemptionPolicy("Never")));

        assertThat(preemptions()).isEmpty();
        assertThat(rig.loop.pendingPods()).hasSize(4);
    }

    @Test
    void aNomineeWaitsForItsVictimsAndKeepsTheRoomFromLesserPods() {
        LoopRig slow = new LoopRig(loop ->
                loop.gracePeriod(victim -> Duration.ofSeconds(victim.name().equals("a") ? 10 : 30)));
        slow.put(node("n1"), node("n2"))
                .put(
                        pod("a").cpu("2").on("n1"),
                        pod("b").cpu("2").on("n1"),
                        pod("c").priority(1).cpu("4").on("n2"),
                        pod("urgent").priority(9).cpu("4"),
                        pod("small").cpu("1"))
                .settle();

        assertThat(slow.trace)
                .filteredOn(line -> !line.contains("woken") && !line.contains("rejected"))
                .containsExactly(
                        "0s urgent preempts [a, b] on n1",
                        "10s a left n1",
                        "30s b left n1",
                        "30s urgent bound to n1 at attempt 3");
    }

    @Test
    void aGreaterPodTakesOverANominationAndItsVictims() {
        LoopRig slow = new LoopRig(loop -> loop.gracePeriod(victim -> Duration.ofSeconds(30)));
        slow.put(node("n1"))
                .put(pod("filler").cpu("4").on("n1"), pod("urgent").priority(5).cpu("4"));
        slow.at(10).put(pod("critical").priority(9).cpu("4")).at(11);

        assertThat(slow.snapshot.objects().nominatedTo("n1").map(PodInfo::name)).containsExactly("critical");
        assertThat(slow.settle().trace)
                .contains("30s filler left n1")
                .anyMatch(line -> line.startsWith("30s critical bound"));
    }
}
