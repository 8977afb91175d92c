package dev.stowage.estimator.plan;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static dev.stowage.testdata.Pods.replicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Unplaced;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    private static final HasMetadata SMALL = node("small").cpu("2").group(Map.of("pricePerHour", 0.1, "priority", 1));
    private static final HasMetadata LARGE = node("large").cpu("16").group(Map.of("pricePerHour", 0.6));

    private final List<HasMetadata> objects = new ArrayList<>();

    private void given(HasMetadata... more) {
        objects.addAll(List.of(more));
    }

    private void pending(String app, int count, UnaryOperator<Pods> traits) {
        objects.addAll(replicas(app, count, traits));
    }

    private Plan plan(Planner planner) {
        return planner.plan(Cluster.of(objects));
    }

    private Map<String, Integer> sizes(Planner planner) {
        return plan(planner)
                .scaleUps()
                .toMap(scaleUp -> scaleUp.group().name(), ScaleUp::nodes)
                .toJavaMap();
    }

    private static List<String> unplacedApps(Plan plan) {
        return plan.unplaced()
                .flatMap(Unplaced::pods)
                .map(pod -> pod.workload().name())
                .distinct()
                .toJavaList();
    }

    @Test
    void aMixBeatsTheBestSingleGroup() {
        given(SMALL, LARGE);
        pending("web", 9, pod -> pod.cpu("2"));
        assertThat(sizes(new Planner())).containsOnly(entry("small", 1), entry("large", 1));
        assertThat(plan(new Planner()).costPerHour().orElseThrow()).isEqualByComparingTo("0.7");
    }

    @ParameterizedTest
    @CsvSource({"LEAST_WASTE, small, 9", "LEAST_NODES, large, 2", "PRICE, small, 9", "PRIORITY, small, 9"})
    void anExpanderChoosesOneGroup(Expander expander, String group, int nodes) {
        given(SMALL, LARGE);
        pending("web", 9, pod -> pod.cpu("2"));
        assertThat(sizes(new Planner().withExpanders(List.of(expander)))).containsOnly(entry(group, nodes));
    }

    @Test
    void theNextExpanderInAChainDecidesATie() {
        given(SMALL, LARGE);
        pending("web", 9, pod -> pod.cpu("2"));
        assertThat(sizes(new Planner().withExpanders(List.of(Expander.MOST_PODS, Expander.LEAST_NODES))))
                .containsOnlyKeys("large");
        assertThat(sizes(new Planner().withExpanders(List.of(Expander.MOST_PODS, Expander.PRIORITY))))
                .containsOnlyKeys("small");
    }

    @Test
    void withoutPricesAnIdleGpuIsWaste() {
        given(
                node("cpu").cpu("8").group(),
                node("gpu").cpu("4").has("nvidia.com/gpu", "1").group());
        pending("web", 1, pod -> pod.cpu("4"));
        assertThat(sizes(new Planner())).containsOnly(entry("cpu", 1));
        assertThat(sizes(new Planner().withExpanders(List.of(Expander.LEAST_WASTE))))
                .containsOnly(entry("cpu", 1));
        assertThat(plan(new Planner()).costPerHour()).isEmpty();
    }

    @Test
    void aZoneSpreadIsPlannedAcrossZonalGroups() {
        for (String zone : List.of("a", "b", "c")) {
            given(
                    node(zone).zone(zone).group(),
                    node("old-" + zone).zone(zone).cpu("100m").build());
        }
        pending("web", 24, pod -> pod.cpu("1").spreadOver(Pods.ZONE, 1));
        assertThat(sizes(new Planner())).containsOnly(entry("a", 2), entry("b", 2), entry("c", 2));
        assertThat(sizes(new Planner().withExpanders(List.of(Expander.LEAST_WASTE))))
                .containsOnly(entry("a", 2), entry("b", 2), entry("c", 2));
    }

    @Test
    void aNodeInOneZoneLetsASpreadUseTheRoomInAnother() {
        given(
                node("roomy").zone("a").cpu("16").build(),
                node("full").zone("b").cpu("100m").build(),
                node("a").zone("a").group(),
                node("b").zone("b").group());
        pending("web", 8, pod -> pod.cpu("1").spreadOver(Pods.ZONE, 1));
        assertThat(sizes(new Planner())).containsOnly(entry("b", 1));
        assertThat(plan(new Planner()).fitOnExisting().size()).isEqualTo(4);
    }

    @Test
    void similarGroupsEndUpEquallyLarge() {
        given(
                node("a").zone("a").group(),
                node("b").zone("b").has("memory", "16300Mi").group());
        given(
                node("a1").pool("a").cordoned().build(),
                node("a2").pool("a").cordoned().build());
        pending("web", 6, pod -> pod.cpu("3"));
        assertThat(sizes(new Planner())).containsOnly(entry("a", 2), entry("b", 4));
        assertThat(sizes(new Planner().withExpanders(List.of(Expander.MOST_PODS))))
                .containsOnly(entry("a", 2), entry("b", 4));
    }

    @Test
    void aLimitStopsTheLowestPriorityAndIsNamed() {
        given(node("only").group(Map.of("maxSize", 2)));
        pending("batch", 3, pod -> pod.cpu("4"));
        pending("web", 2, pod -> pod.cpu("3").priority(10));
        Plan plan = plan(new Planner());
        assertThat(unplacedApps(plan)).containsExactly("batch");
        assertThat(plan.unplaced().head().cause()).isEqualTo(Unplaced.Cause.LIMIT_REACHED);
        assertThat(plan.unplaced().head().reasons().toJavaList()).containsExactly("group only has a maxSize of 2");
    }

    @Test
    void aLimitOnNodesIsSpentOnLargerOnes() {
        given(node("small").cpu("2").group(Map.of("pricePerHour", 0.05)), LARGE);
        pending("web", 17, pod -> pod.cpu("2"));
        assertThat(sizes(new Planner().withLimiter(Limiter.maxNodesTotal(3))))
                .containsOnly(entry("small", 1), entry("large", 2));
    }

    @Test
    void hopelessPodsDoNotStarveOneThatFits() {
        given(SMALL);
        pending("huge", 2000, pod -> pod.cpu("64").priority(10));
        pending("web", 1, pod -> pod.cpu("1"));
        Plan plan = plan(new Planner().withLimiter(Limiter.maxNodesPerScaleUp(1)));
        assertThat(unplacedApps(plan)).containsExactly("huge");
        assertThat(plan.unplaced().head().cause()).isEqualTo(Unplaced.Cause.NEVER_FITS);
    }

    @Test
    void allOrNothingGivesTheRoomOfAWorkloadThatIsTooLargeToTheNext() {
        given(node("only").group(Map.of("maxSize", 3)));
        pending("train", 4, pod -> pod.cpu("4").priority(10));
        pending("web", 2, pod -> pod.cpu("4"));
        Plan plan = plan(new Planner().allOrNothing());
        assertThat(plan.nodes()).isEqualTo(2);
        assertThat(unplacedApps(plan)).containsExactly("train");
        assertThat(plan.unplaced().flatMap(Unplaced::reasons).toJavaList())
                .containsExactly("all-or-nothing", "group only has a maxSize of 3");
    }

    @ParameterizedTest
    @CsvSource({
        "node.kubernetes.io/not-ready, 0",
        "node.cilium.io/agent-not-ready, 0",
        "node.kubernetes.io/unreachable, 1",
        "mine, 1"
    })
    void aMemberThatIsStartingCountsAsItsTemplate(String taint, int added) {
        given(
                node("pool").group(),
                node("n1").pool("pool").build(),
                pod("old-1").cpu("4").on("n1").build(),
                node("n2").pool("pool").tainted(taint).build());
        pending("web", 1, pod -> pod.cpu("3"));
        assertThat(plan(new Planner()).nodes()).isEqualTo(added);
    }

    @Test
    void aReadyMemberThatShowsNoGpuYetCountsAsItsTemplate() {
        given(
                node("gpu").has("nvidia.com/gpu", "1").group(),
                node("n1").pool("gpu").build());
        pending("train", 2, pod -> pod.requests("nvidia.com/gpu", "1"));
        Plan plan = plan(new Planner());
        assertThat(plan.nodes()).isEqualTo(1);
        assertThat(plan.upcomingNodes().toJavaList()).containsExactly("n1");
    }

    @Test
    void aPodThatIsNotEvaluatedGetsNoNodeAndIsNotUnplaced() {
        given(SMALL, pod("db-1").mounting("data").build());
        Plan plan = plan(new Planner());
        assertThat(plan.notEvaluated().size()).isEqualTo(1);
        assertThat(plan.nodes() + plan.unplaced().size()).isZero();
    }
}
