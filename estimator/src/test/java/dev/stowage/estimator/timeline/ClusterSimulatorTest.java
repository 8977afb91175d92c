package dev.stowage.estimator.timeline;

import static dev.stowage.estimator.timeline.Story.daemonSet;
import static dev.stowage.estimator.timeline.Story.deployment;
import static dev.stowage.estimator.timeline.Story.fates;
import static dev.stowage.estimator.timeline.Story.group;
import static dev.stowage.estimator.timeline.Story.node;
import static dev.stowage.estimator.timeline.Story.pod;
import static dev.stowage.estimator.timeline.Story.runFor;
import static dev.stowage.estimator.timeline.Story.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Unplaced;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterSimulatorTest {
    private static final String CLAIMING = "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpus}]";
    private static final String TEMPLATE =
            "{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpus}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}}";
    private static final String CLASS =
            "{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}";
    private static final String SLICE =
            "{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: s}, spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: gpu-0}]}}";
    private static final String MOUNTING = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

    @Test
    void theTraceNamesTheEventThatWokeAPod() {
        Story story = Story.of(node("n1", 4), pod("filler", 3, "", "nodeName: n1"), pod("a", 3))
                .apply("20s", node("small", 2))
                .delete("1m", "Pod", "filler");
        assertThat(story.play().pods())
                .singleElement()
                .extracting(PodHistory::attempts)
                .isEqualTo(2);
        assertThat(story.trace)
                .filteredOn(entry -> entry.kind() == TraceEntry.Kind.WOKEN)
                .containsExactly(new TraceEntry(
                        Duration.ofMinutes(1), TraceEntry.Kind.WOKEN, "default/a", "by Pod default/filler deleted"));
    }

    @Test
    void aPodThatShrinksWakesThoseShortOfRoom() {
        Story story =
                Story.of(node("n1", 4), pod("big", 3)).apply("1s", pod("a", 3)).apply("1m", pod("big", 1));
        assertThat(fates(story.play())).containsExactly("big n1 0s", "a n1 1m");
    }

    @Test
    void theFlushKeepsNoRunAliveAndNoLongSilenceBusy() {
        Story story = Story.of(node("n1", 4), group("g", ""), pod("huge", 99));
        Simulation run = story.play();
        assertThat(run.ending()).isEqualTo(Simulation.Ending.SETTLED);
        assertThat(run.length()).isZero();
        assertThat(run.pods().single().lastRejection()).contains("NodeResourcesFit: Insufficient cpu");
        assertThat(run.unplaced().single().cause()).isEqualTo(Unplaced.Cause.NEVER_FITS);
        assertThat(story.play(new ClusterSimulator().until(Duration.ofDays(3000)))
                        .pods()
                        .single()
                        .attempts())
                .isEqualTo(1 + 12);
    }

    @Test
    void untilCutsTheRunShortOrDrawsItOut() {
        Story story = Story.of(node("n1", 4)).apply("1h", pod("a", 1)).apply("2h", pod("b", 1));
        assertThat(fates(story.play(new ClusterSimulator().until(Duration.ofHours(1)))))
                .containsExactly("a n1 1h");
        Usage day = story.play(new ClusterSimulator().until(Duration.ofDays(1))).usage();
        assertThat(day.nodeHours()).isEqualByComparingTo("24").isEqualTo(day.unpricedNodeHours());
        assertThat(day.cost()).isEmpty();
    }

    @Test
    void percentilesAreWaitsThatOccurred() {
        Story story = Story.of(node("n1", 1));
        IntStream.range(0, 10).forEach(i -> story.apply("0s", pod("p" + i, 1, runFor("1m"), "")));
        assertThat(story.play().waits())
                .contains(new Waits(
                        10,
                        Duration.ofMinutes(4),
                        Duration.ofMinutes(8),
                        Duration.ofMinutes(9),
                        Duration.ofMinutes(9)));
    }

    @Test
    void aGatedPodWaitsOnlyOnceItsGatesAreGone() {
        Story story = Story.of(node("n1", 4), pod("a", 1, "", "schedulingGates: [{name: quota}]"));
        assertThat(story.play().gated()).hasSize(1);
        assertThat(story.play().pods()).isEmpty();
        PodHistory pod = story.apply("1m", pod("a", 1)).play().pods().single();
        assertThat(List.of(pod.createdAt(), pod.pendingUntil(), pod.waited()))
                .containsExactly(Duration.ZERO, Duration.ofMinutes(1), Duration.ZERO);
    }

    @Test
    void aPodThatCannotBeEvaluatedIsNeitherWaitingNorBound() {
        Simulation run = Story.of(node("n1", 4), group("g", ""), pod("a", 1, "", MOUNTING))
                .play();
        assertThat(run.pods()).isEmpty();
        assertThat(run.notEvaluated()).hasSize(1);
        assertThat(run.samples()).allMatch(sample -> sample.waitingPods() == 0 && sample.startingNodes() == 0);
        assertThat(run.warnings()).singleElement().asString().contains("kubectl get");
    }

    @Test
    void aPodWaitsForTheVolumeThatTheTimelineBrings() {
        Story story = Story.of(node("n1", 4), pod("a", 1, "", MOUNTING))
                .apply(
                        "1m",
                        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
                .apply(
                        "2m",
                        "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}")
                .apply(
                        "3m",
                        "{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}, status: {phase: Available}}");
        assertThat(fates(story.play())).containsExactly("a n1 3m");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aPodWaitsForTheLastOfItsTemplateClassAndSlice(int last) {
        List<String> needs = List.of(TEMPLATE, CLASS, SLICE);
        Story story = Story.of(node("n1", 4), pod("a", 1, "", CLAIMING));
        IntStream.range(0, 3).forEach(i -> story.apply(i == last ? "2m" : "1m", needs.get(i)));
        assertThat(fates(story.play())).containsExactly("a n1 2m");
    }

    @ParameterizedTest
    @CsvSource({"ResourceClaimTemplate, gpus", "DeviceClass, gpu", "ResourceSlice, s"})
    void aPodGetsNoDeviceOnceOneOfThemIsDeleted(String kind, String name) {
        Simulation run = Story.of(node("n1", 4), TEMPLATE, CLASS, SLICE)
                .delete("1m", kind, name)
                .apply("2m", pod("a", 1, "", CLAIMING))
                .play();
        assertThat(fates(run)).containsExactly("a WAITING");
        assertThat(run.warnings()).noneMatch(warning -> warning.contains("to delete"));
    }

    @Test
    void aDaemonPodHoldsItsDevice() {
        Story story = Story.of(node("n1", 4), TEMPLATE, CLASS, SLICE)
                .apply("1m", workload("DaemonSet", "probe", "", 1, "", CLAIMING))
                .apply("2m", pod("a", 1, "", CLAIMING))
                .delete("3m", "DaemonSet", "probe");
        assertThat(fates(story.play())).containsExactly("a n1 3m");
    }

    @Property(seed = "8", tries = 60)
    void anyStorySettlesTheSameWayTwiceWithEveryPodPlacedAndNoNodeOverfull(@ForAll long seed) {
        Random random = new Random(seed);
        Story story =
                Story.of(group("g", "startupSeconds: " + random.nextInt(120)), node("n0", 4), daemonSet("logs", 1));
        for (int i = 0; i < 25; i++) {
            String at = random.nextInt(3600) + "s";
            int which = random.nextInt(3);
            String priority = "priority: " + random.nextInt(3);
            switch (random.nextInt(8)) {
                case 0 -> story.apply(at, pod("p" + i, 1 + which, runFor(random.nextInt(900) + "s"), priority));
                case 1, 2 -> story.apply(at, deployment("web" + which, random.nextInt(6), 1 + which));
                case 3 ->
                    story.apply(
                            at,
                            workload(
                                    "Job",
                                    "j" + i,
                                    "parallelism: 2, completions: 3",
                                    1 + which,
                                    runFor("5m"),
                                    priority));
                case 4 ->
                    story.apply(at, workload("StatefulSet", "db", "replicas: " + random.nextInt(4), 1, "", priority));
                case 5 -> story.apply(at, node("n" + which, 4));
                case 6 -> story.delete(at, "Node", random.nextBoolean() ? "n" + which : "g-new-" + (1 + which));
                default -> story.delete(at, "Pod", "web" + which + "-" + (1 + random.nextInt(3)));
            }
        }
        Simulation run = story.play();
        List<TraceEntry> trace = List.copyOf(story.trace);
        assertThat(run.ending()).isEqualTo(Simulation.Ending.SETTLED);
        assertThat(run.pods()).noneMatch(pod -> pod.outcome() == PodHistory.Outcome.WAITING);
        assertNoNodeIsEverOverfull(run, trace);
        assertThat(story.play()).isEqualTo(run);
        assertThat(story.trace).isEqualTo(trace);
    }

    /** Replays the trace with a count of its own. */
    private static void assertNoNodeIsEverOverfull(Simulation run, List<TraceEntry> trace) {
        Map<String, Long> cpu = new HashMap<>();
        run.pods()
                .filter(pod -> !pod.pod().isDaemon())
                .forEach(pod -> cpu.put(
                        pod.pod().toString(), pod.pod().shape().requests().milliCpu()));
        Map<String, String> nodeOf = new HashMap<>();
        for (TraceEntry entry : trace) {
            switch (entry.kind()) {
                case BOUND -> {
                    String node = entry.detail().replaceAll("^to |,.*", "");
                    nodeOf.put(entry.subject(), node);
                    assertThat(nodeOf.entrySet().stream()
                                    .filter(placed -> placed.getValue().equals(node))
                                    .mapToLong(placed -> cpu.getOrDefault(placed.getKey(), 0L))
                                    .sum())
                            .isLessThanOrEqualTo(4000);
                }
                case EVICTED, FINISHED, REMOVED -> nodeOf.remove(entry.subject());
                default -> {}
            }
        }
    }
}
