package dev.stowage.estimator.timeline;

import static dev.stowage.estimator.timeline.Story.daemonSet;
import static dev.stowage.estimator.timeline.Story.deployment;
import static dev.stowage.estimator.timeline.Story.fates;
import static dev.stowage.estimator.timeline.Story.node;
import static dev.stowage.estimator.timeline.Story.pod;
import static dev.stowage.estimator.timeline.Story.runFor;
import static dev.stowage.estimator.timeline.Story.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.estimator.internal.Durations;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllersTest {
    private static final String OWNED =
            "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: old, uid: x, controller: true}]";

    @Test
    void aDeploymentFollowsItsReplicaCountAndGivesUpPendingPodsFirst() {
        Story story = Story.of(node("n1", 3), deployment("web", 2, 1))
                .apply("1m", deployment("web", 4, 1))
                .apply("2m", deployment("web", 2, 1));
        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "web-2 n1 0s", "web-3 n1 1m", "web-4 DELETED");
        assertThat(story.traced(TraceEntry.Kind.REMOVED)).containsExactly("web-3 2m", "web-4 2m");
    }

    @Test
    void aReplicaSetKeepsItsOwnPodsUnlessADeploymentOwnsIt() {
        String replicaSet = workload("ReplicaSet", "web-7d", "replicas: 1", 1, "", "")
                .replace("{labels: {", "{labels: {pod-template-hash: 7d, ");
        assertThat(fates(Story.of(node("n1", 4))
                        .apply("1m", replicaSet)
                        .apply("2m", replicaSet)
                        .play()))
                .containsExactly("web-7d-1 n1 1m");
        String owned = replicaSet.replace(
                "name: web-7d", "name: web-7d, ownerReferences: [{kind: Deployment, name: web, controller: true}]");
        assertThatThrownBy(Story.of().apply("1m", owned)::play).hasMessageContaining("belongs to the Deployment web");
    }

    @Test
    void aNewTemplateReplacesAllPodsAtOnceUnderRecreate() {
        Story story = Story.of(node("n1", 4), deployment("web", 2, 1))
                .apply("1m", workload("Deployment", "web", "replicas: 2, strategy: {type: Recreate}", 3, "", ""));
        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "web-2 n1 0s", "web-3 n1 1m", "web-4 WAITING");
    }

    @Test
    void aDeletedPodIsReplacedOnlyWhileItsWorkloadIsKnown() {
        Story story = Story.of(node("n1", 4), deployment("web", 1, 1), pod("old-a", 1, OWNED, "nodeName: n1"))
                .delete("1m", "Pod", "web-1")
                .delete("1m", "Pod", "old-a")
                .delete("2m", "Pod", "web-2")
                .delete("2m", "Deployment", "web");
        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "web-2 n1 1m");
    }

    @Test
    void theControlledPodsOfADeletedNodeComeBackAndAStatefulSetsKeepTheirNames() {
        Story story = Story.of(
                        node("n1", 4),
                        workload("StatefulSet", "db", "replicas: 1", 1, "", ""),
                        pod("old-a", 1, OWNED, "nodeName: n1"),
                        pod("bare", 1, "", "nodeName: n1"))
                .apply("1m", node("n2", 4))
                .delete("2m", "Node", "n1");
        assertThat(fates(story.play())).containsExactly("db-0 n1 0s", "db-0 n2 2m", "old-1 n2 2m");
    }

    @Test
    void aStatefulSetShrinksFromTheTop() {
        Story story = Story.of(node("n1", 4), workload("StatefulSet", "db", "replicas: 3", 1, "", ""))
                .apply("1m", workload("StatefulSet", "db", "replicas: 1", 1, "", ""))
                .apply("2m", workload("StatefulSet", "db", "replicas: 2", 1, "", ""));
        assertThat(fates(story.play())).endsWith("db-1 n1 2m");
        assertThat(story.traced(TraceEntry.Kind.REMOVED)).containsExactly("db-1 1m", "db-2 1m");
    }

    @Test
    void aPreemptedPodIsReplacedAndWaits() {
        Story story = Story.of(node("n1", 4), deployment("web", 1, 3))
                .apply(
                        "1m",
                        pod("urgent", 3, runFor("1m"), "priorityClassName: high"),
                        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}");
        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "urgent n1 1m1s", "web-2 n1 2m1s");
    }

    @Test
    void aNoExecuteTaintEvicts() {
        Story story = Story.of(node("n1", 4), deployment("web", 1, 1))
                .apply("1m", node("n1", 4, "", "taints: [{key: bad, effect: NoExecute}]"));
        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "web-2 WAITING");
    }

    @ParameterizedTest
    @CsvSource({"NonIndexed, 1", "Indexed, 0"})
    void aJobRunsUntilItsCompletionsAreDone(String mode, int first) {
        Simulation run = Story.of(node("n1", 4))
                .apply(
                        "0s",
                        workload(
                                "Job",
                                "j",
                                "parallelism: 2, completions: 5, completionMode: " + mode,
                                1,
                                runFor("10m"),
                                ""))
                .play();
        assertThat(fates(run))
                .containsExactlyElementsOf(IntStream.range(0, 5)
                        .mapToObj(i -> "j-" + (first + i) + " n1 " + Durations.format(Duration.ofMinutes(i / 2 * 10L)))
                        .toList());
        assertThat(run.length()).hasMinutes(30);
    }

    @Test
    void anEvictedJobPodStartsAgainAndIsNoCompletion() {
        Story story = Story.of(node("n1", 4))
                .apply("0s", workload("Job", "j", "completions: 1", 1, runFor("10m"), ""))
                .apply("4m", node("n2", 4))
                .delete("5m", "Node", "n1");
        story.play();
        assertThat(story.traced(TraceEntry.Kind.FINISHED)).containsExactly("j-2 15m");
    }

    @Test
    void aJobOfTheInputRunsUntilItsCompletionsAreDone() {
        Simulation run = Story.of(node("n1", 4), workload("Job", "j", "completions: 2", 1, runFor("10m"), ""))
                .play();
        assertThat(fates(run)).containsExactly("j-1 n1 0s", "j-2 n1 10m");
    }

    @Test
    void aDeploymentsPodsRestartInPlaceSoTheRunEnds() {
        Simulation run = Story.of(node("n1", 4), workload("Deployment", "web", "", 1, runFor("1m"), ""))
                .play();
        assertThat(fates(run)).containsExactly("web-1 n1 0s");
        assertThat(run.warnings()).singleElement().asString().contains("restart in place");
    }

    @Test
    void aDaemonSetTakesItsRoomOnANewNodeBeforeTheWaitingPods() {
        Story story = Story.of(daemonSet("logs", 1), deployment("web", 2, 2))
                .apply("1m", node("n1", 4))
                .delete("3m", "DaemonSet", "logs");
        assertThat(fates(story.play())).containsExactly("web-1 n1 1m", "web-2 n1 3m");
    }

    @Test
    void aDeletedDaemonPodComesBackToItsNode() {
        Story story = Story.of(node("n1", 4), node("n2", 4))
                .apply("0s", daemonSet("logs", 1))
                .delete("1m", "Pod", "logs-n2");
        assertThat(fates(story.play())).containsExactly("logs-n2 n2 1m");
    }

    @Test
    void aDaemonPodWithoutRoomWaitsAndGoesWithItsNode() {
        Story story = Story.of(node("n1", 4), node("n2", 1))
                .apply("1m", daemonSet("logs", 2))
                .delete("2m", "Node", "n2");
        assertThat(fates(story.play())).containsExactly("logs-n2 DELETED");
        assertThat(story.traced(TraceEntry.Kind.CREATED)).containsExactly("logs-n1 1m", "logs-n2 1m");
    }

    @Test
    void aTerminatingPodHoldsItsRoomUntilTheTimelineDeletesItOrElseForThirtySeconds() {
        Story story = Story.of(
                node("n1", 4),
                pod("old", 3, "deletionTimestamp: '2025-01-01T00:00:00Z'", "nodeName: n1"),
                pod("new", 3));
        assertThat(fates(story.play())).containsExactly("new n1 30s");
        assertThat(fates(story.delete("2m", "Pod", "old").play())).containsExactly("new n1 2m");
    }

    @Test
    void aNamespaceTakesItsWorkloadsWithIt() {
        Story story = Story.of(node("n1", 4), deployment("web", 1, 3))
                .apply("1m", pod("other", 3, "namespace: other", ""))
                .delete("2m", "Namespace", "default");
        assertThat(fates(story.play())).containsExactly("web-1 n1 0s", "other n1 2m");
    }
}
