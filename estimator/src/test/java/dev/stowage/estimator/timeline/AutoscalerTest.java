package dev.stowage.estimator.timeline;

import static dev.stowage.estimator.timeline.Story.budget;
import static dev.stowage.estimator.timeline.Story.daemonSet;
import static dev.stowage.estimator.timeline.Story.deployment;
import static dev.stowage.estimator.timeline.Story.fates;
import static dev.stowage.estimator.timeline.Story.group;
import static dev.stowage.estimator.timeline.Story.node;
import static dev.stowage.estimator.timeline.Story.pod;
import static dev.stowage.estimator.timeline.Story.runFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.internal.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AutoscalerTest {
    private static final String MEMBERS = "members: {pool: a}";

    @Test
    void itBuysAtItsNextLookAndOnlyOnceWhileTheNodeStarts() {
        Story story = Story.of(group("g", "startupSeconds: 90"))
                .apply("3s", pod("a", 3))
                .apply("42s", pod("b", 1));
        Simulation run = story.play();
        assertThat(fates(run)).containsExactly("a g-new-1 1m40s", "b g-new-1 1m40s");
        assertThat(story.traced(TraceEntry.Kind.SCALED_UP)).containsExactly("g 10s");
        assertThat(run.samples())
                .containsExactly(
                        sample(0, 0, 0, 0),
                        sample(3, 0, 0, 1),
                        sample(10, 0, 1, 1),
                        sample(42, 0, 1, 2),
                        sample(100, 1, 0, 0));
    }

    private static Sample sample(int second, int nodes, int starting, int waiting) {
        return new Sample(Duration.ofSeconds(second), nodes, starting, waiting);
    }

    @Test
    void nodesOnTheirWayCountAgainstTheLimits() {
        Simulation run = Story.of(group("g", "maxSize: 2"), deployment("web", 2, 3))
                .apply("30s", deployment("web", 3, 3))
                .play();
        assertThat(run.nodesAdded()).isEqualTo(2);
        assertThat(run.unplaced()).singleElement().extracting(Unplaced::cause).isEqualTo(Unplaced.Cause.LIMIT_REACHED);
        assertThat(Story.of(group("g", ""), deployment("web", 5, 3))
                        .play(new ClusterSimulator(Settings.defaults().withLimiter(Limiter.maxNodesTotal(3))))
                        .nodesAdded())
                .isEqualTo(3);
    }

    @Test
    void theLimitOnOneScaleUpStartsAfreshAtEachLook() {
        Story story = Story.of(group("g", ""), deployment("web", 5, 3));
        assertThat(story.play(new ClusterSimulator(Settings.defaults().withLimiter(Limiter.maxNodesPerScaleUp(2))))
                        .nodesAdded())
                .isEqualTo(5);
        assertThat(story.traced(TraceEntry.Kind.SCALED_UP)).containsExactly("g 0s", "g 10s", "g 20s");
    }

    @Test
    void anIdleNodeGoesAfterTenMinutesAndIsPaidForFromItsOrder() {
        Simulation run = Story.of(group("g", "startupSeconds: 60, pricePerHour: 2"), pod("a", 3, runFor("19m"), ""))
                .play();
        assertThat(run.length()).hasMinutes(30);
        assertThat(run.usage())
                .isEqualTo(new Usage(
                        0,
                        1,
                        1,
                        1,
                        0,
                        new BigDecimal("0.5000"),
                        Optional.of(new BigDecimal("1.0000")),
                        new BigDecimal("0.0000")));
    }

    @Test
    void theIdleTimeStartsAgainWhenANodeWasUsedMeanwhile() {
        Story story =
                Story.of(group("g", MEMBERS), node("n1", 4, "pool: a", "")).apply("2m", pod("a", 3, runFor("1m"), ""));
        story.play(new ClusterSimulator(Settings.defaults().withUnneededTime(Duration.ofMinutes(5))));
        assertThat(story.traced(TraceEntry.Kind.SCALED_DOWN)).containsExactly("n1 8m");
        assertThat(story.play(new ClusterSimulator(Settings.defaults().withoutScaleDown()))
                        .usage()
                        .removed())
                .isZero();
    }

    private static Story spreadThin(String groupSpec, String... more) {
        return Story.of(Stream.concat(
                        Stream.of(
                                group("g", MEMBERS + groupSpec),
                                node("n1", 4, "pool: a", ""),
                                node("n2", 4, "pool: a", ""),
                                deployment("web", 2, 1)),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void scaleDownMovesPodsAndKeepsTheMinimumSize() {
        Simulation run = spreadThin("").play();
        assertThat(run.usage().atEnd()).isEqualTo(1);
        assertThat(fates(run)).hasSize(3).last().asString().matches("web-3 n. 10m");
        assertThat(spreadThin(", minSize: 2").play().usage().removed()).isZero();
    }

    @Test
    void aBudgetHoldsScaleDownBackUntilItIsLoosened() {
        assertThat(spreadThin("")
                        .apply("1s", budget("web", "minAvailable: 2"))
                        .play()
                        .usage()
                        .removed())
                .isZero();
        Story story = spreadThin("")
                .apply("1s", budget("web", "minAvailable: 2"))
                .apply("1h", budget("web", "maxUnavailable: 1"));
        story.play();
        assertThat(story.traced(TraceEntry.Kind.SCALED_DOWN))
                .singleElement()
                .asString()
                .endsWith(" 1h10m");
    }

    @Test
    void aNodeThatABudgetKeptIsTriedAgainAsSoonAsTheBudgetAllowsMore() {
        Story story = spreadThin("")
                .apply("0s", budget("web", "minAvailable: 2"))
                .apply("1m", budget("web", "maxUnavailable: 1"));
        story.play();
        assertThat(story.traced(TraceEntry.Kind.SCALED_DOWN))
                .singleElement()
                .asString()
                .endsWith(" 11m");
    }

    @Test
    void aBudgetOfTheInputFollowsItsPodsWhenTheirNumberChanges() {
        String owned = "labels: {app: db}, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]";
        Story story = Story.of(
                group("g", MEMBERS),
                node("n1", 4, "pool: a", ""),
                node("n2", 4, "pool: a", ""),
                budget("db", "minAvailable: 2"),
                pod("db-0", 1, owned, "nodeName: n1"),
                pod("db-1", 1, owned, "nodeName: n2"));
        assertThat(story.play().usage().removed()).isZero();
        assertThat(story.play().warnings()).isEmpty();
        Simulation grown = story.apply("1m", pod("db-2", 0, owned, "")).play();
        assertThat(grown.usage().removed()).isEqualTo(1);
        assertThat(grown.warnings()).isEmpty();
    }

    @Test
    void aPodWithoutAControllerKeepsItsNodeAndNodesOfNoGroupStay() {
        Story story = Story.of(
                group("g", MEMBERS),
                node("n1", 4, "pool: a", ""),
                node("other", 4),
                pod("bare", 1, "", "nodeName: n1"));
        assertThat(story.play().usage().removed()).isZero();
        assertThat(story.traced(TraceEntry.Kind.KEPT)).containsExactly("n1 0s");
    }

    @Test
    void aGroupKeepsItsTemplateWhenItsLastMemberHasGone() {
        Story story =
                Story.of(node("n1", 4, "eks.amazonaws.com/nodegroup: apps", "")).apply("1h", pod("a", 3));
        assertThat(fates(story.play())).containsExactly("a apps-new-1 1h1m30s");
    }

    @Test
    void groupsAndDaemonSetsOfTheTimelineCountFromThenOn() {
        Story story = Story.of(deployment("web", 4, 1))
                .apply("1m", daemonSet("logs", 2))
                .apply("2m", group("g", "pricePerHour: 1"))
                .apply("1h2m", group("g", "pricePerHour: 3"));
        Simulation run = story.play(new ClusterSimulator().until(Duration.ofMinutes(122)));
        assertThat(story.traced(TraceEntry.Kind.SCALED_UP)).containsExactly("g 2m");
        assertThat(run.nodesAdded()).isEqualTo(2);
        assertThat(run.usage().cost()).contains(new BigDecimal("8.0000"));
        assertThat(Story.of(group("g", ""))
                        .delete("1m", "NodeGroup", "g")
                        .apply("2m", pod("a", 1))
                        .play()
                        .nodesAdded())
                .isZero();
    }

    @Test
    void aMemberThatTheInputShowsAsStartingGetsReady() {
        Story story = Story.of(
                group("g", MEMBERS),
                node("n1", 4, "pool: a", "taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]"),
                pod("a", 3));
        assertThat(fates(story.play(new ClusterSimulator(Settings.defaults().withoutScaleDown()))))
                .containsExactly("a n1 1m30s");
    }

    @Test
    void itDoesNotPlanAgainUntilSomethingHasChanged() {
        Function<String, Integer> questionsUntil = end -> {
            AtomicInteger asked = new AtomicInteger();
            Limiter counting =
                    (group, nodes) -> Optional.of(new Limiter.Room(0, "question " + asked.incrementAndGet()));
            Story.of(group("g", ""), pod("a", 3))
                    .play(new ClusterSimulator(Settings.defaults().withLimiter(counting)).until(Durations.parse(end)));
            return asked.get();
        };
        assertThat(questionsUntil.apply("30d")).isPositive().isEqualTo(questionsUntil.apply("0s"));
    }

    @Test
    void aChaseIsStoppedAndNamed() {
        // Each node is given up before it is ready, and another is bought.
        Simulation run =
                Story.of(group("g", "startupSeconds: 1000"), pod("a", 3)).play();

        assertThat(run.ending()).isEqualTo(Simulation.Ending.BOUND_HIT);
        assertThat(run.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("take longer to start than --max-node-provision-time"),
                        second -> assertThat(second)
                                .contains("nodes of the group g are added and removed over and over"));
    }

    @Test
    void aGroupWhoseNodesAreTooSlowIsBackedOffForAnother() {
        Story story = Story.of(
                group("slow", "startupSeconds: 1000, pricePerHour: 1"), group("quick", "pricePerHour: 2"), pod("a", 3));

        assertThat(fates(story.play())).containsExactly("a quick-new-1 16m40s");
    }
}
