package dev.stowage.simulator.queue;

import static dev.stowage.simulator.queue.SchedulingQueue.Stage.ACTIVE;
import static dev.stowage.simulator.queue.SchedulingQueue.Stage.BACKOFF;
import static dev.stowage.simulator.queue.SchedulingQueue.Stage.GATED;
import static dev.stowage.simulator.queue.SchedulingQueue.Stage.UNSCHEDULABLE;
import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.testdata.Pods;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulingQueueTest {
    private record Listening(String name, List<Subscription<?>> events) implements Plugin {
        Listening(String name, Subscription<?>... events) {
            this(name, List.of(events));
        }
    }

    private final CoreConverter converter = new CoreConverter();
    private final ClusterChange<NodeSpec> nodeAdded =
            ClusterChange.of(EventResource.NODE, null, converter.node(node("n1").build()));
    private final ClusterChange<StorageClassInfo> classAdded =
            ClusterChange.of(EventResource.STORAGE_CLASS, null, new StorageClassInfo("fast", "", true, null, null));
    private final Plugin nodes =
            new Listening("Nodes", EventResource.NODE.on(Action.ADD).wakesAll());
    private Instant now = Instant.EPOCH;
    private SchedulingQueue queue = queue(QueueSettings.DEFAULT, nodes);

    private SchedulingQueue queue(QueueSettings settings, Plugin... plugins) {
        return new SchedulingQueue(List.of(plugins), () -> now, settings);
    }

    private PodInfo info(Pods pod) {
        return converter.pod(pod.build());
    }

    private PodInfo parked(String name, String... plugins) {
        PodInfo pod = info(pod(name));
        queue.add(pod);
        queue.park(queue.poll().orElseThrow(), List.of(plugins));
        return pod;
    }

    private List<String> drain() {
        return Stream.generate(queue::poll)
                .takeWhile(Optional::isPresent)
                .map(next -> next.get().pod().name())
                .toList();
    }

    @Test
    void podsComeByPriorityAndThenInTheirOrder() {
        Stream.of(pod("b"), pod("low").priority(-5), pod("a"), pod("high").priority(9))
                .map(this::info)
                .forEach(queue::add);

        assertThat(drain()).containsExactly("high", "b", "a", "low");
    }

    @Test
    void theOrderSurvivesDeletionsFromTheMiddle() {
        Random random = new Random(1);
        List<PodInfo> pods = new ArrayList<>();
        IntStream.range(0, 200).forEach(i -> pods.add(info(pod("a-" + i).priority(random.nextInt(20)))));
        pods.forEach(queue::add);
        IntStream.range(0, 80)
                .forEach(i ->
                        queue.delete(pods.remove(random.nextInt(pods.size())).key()));

        assertThat(drain())
                .isEqualTo(pods.stream()
                        .sorted(Comparator.comparing(PodInfo::priority).reversed())
                        .map(PodInfo::name)
                        .toList());
    }

    @Test
    void theFlushFindsTheOldestPodsWhateverHasComeAndGone() {
        List<PodInfo> pods = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            pods.add(parked("a-" + i, i % 5 == 0 ? "Other" : "Nodes"));
            queue.delete(
                    i % 3 == 0
                            ? ObjectKey.parse("absent")
                            : pods.remove(pods.size() / 2).key());
        }
        now = now.plusSeconds(300);

        assertThat(queue.runTimers()).isEqualTo(pods);
    }

    @Test
    void wakingAllLeavesNoPodParked() {
        List<PodInfo> pods = List.of(parked("a", "Nodes"), parked("b"));

        assertThat(queue.wakeAll()).isEqualTo(pods);
        assertThat(queue.pods(BACKOFF)).isEqualTo(pods);
        assertThat(queue.onEvent(nodeAdded)).isEmpty();
    }

    @Test
    void aGatedPodIsHeldBackUntilItsGatesGo() {
        queue.add(info(pod("a").spec(spec -> spec.addNewSchedulingGate("quota"))));
        queue.onEvent(nodeAdded);
        assertThat(drain()).isEmpty();
        assertThat(queue.pods(GATED)).hasSize(1);

        queue.add(info(pod("a")));

        assertThat(drain()).containsExactly("a");
    }

    @Test
    void backoffDoublesFromOneSecondToTen() {
        parked("a", "Nodes");
        List<Long> waits = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            queue.onEvent(nodeAdded);
            Instant ready = queue.nextTimer().orElseThrow();
            waits.add(Duration.between(now, ready).toSeconds());
            now = ready.minusNanos(1);
            assertThat(queue.poll()).isEmpty();
            now = ready;
            queue.park(queue.poll().orElseThrow(), List.of("Nodes"));
        }

        assertThat(waits).containsExactly(1L, 2L, 4L, 8L, 10L, 10L);
    }

    @Test
    void theFlushComesAfterFiveMinutesUnlessItIsOff() {
        PodInfo pod = parked("a", "Nodes");
        assertThat(queue.nextTimer()).contains(now.plusSeconds(300));
        now = now.plusSeconds(300);
        assertThat(queue.runTimers()).containsExactly(pod);
        assertThat(queue.pods(ACTIVE)).containsExactly(pod);

        queue = queue(QueueSettings.DEFAULT.withoutFlush(), nodes);
        parked("a", "Nodes");
        assertThat(queue.nextTimer()).isEmpty();
    }

    @Test
    void onlyTheEventsOfARejectingPluginMoveAPod() {
        queue = queue(
                QueueSettings.DEFAULT,
                nodes,
                new Listening("Classes", EventResource.STORAGE_CLASS.on().wakesAll()));
        PodInfo byNodes = parked("a", "Nodes");
        PodInfo byClasses = parked("b", "Classes");
        PodInfo byBoth = parked("c", "Nodes", "Classes");

        assertThat(queue.onEvent(ClusterChange.of(EventResource.NODE, nodeAdded.after(), null)))
                .isEmpty();
        assertThat(queue.onEvent(classAdded)).containsExactly(byClasses, byBoth);
        assertThat(queue.onEvent(nodeAdded)).containsExactly(byNodes);
    }

    @Test
    void anyEventMovesThePodsOfAPluginThatDeclaresNothingOrOfNone() {
        queue = queue(QueueSettings.DEFAULT, nodes, new Listening("Silent"));
        List<PodInfo> pods = List.of(parked("a", "Silent", "Nodes"), parked("b"), parked("c", "Unheard of"));

        assertThat(queue.onEvent(classAdded)).isEqualTo(pods);
    }

    @Test
    void theRejectingPluginsAreReplacedAtEveryAttempt() {
        parked("a");
        now = now.plusSeconds(1);
        queue.onEvent(classAdded);
        queue.park(queue.poll().orElseThrow(), List.of("Nodes"));

        assertThat(queue.onEvent(classAdded)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"ON, 1", "OFF, 2"})
    void hintsNarrowAnEventUnlessTheyAreOff(QueueSettings.Hints hints, int woken) {
        queue = queue(
                QueueSettings.DEFAULT.withHints(hints),
                new Listening(
                        "Named",
                        EventResource.NODE
                                .on()
                                .wakesIf((pod, change) ->
                                        pod.name().equals(change.object().name()))));
        parked("n1", "Named");
        parked("n2", "Named");

        assertThat(queue.onEvent(nodeAdded)).hasSize(woken);
    }

    @Test
    void aHintThatThrowsWakesThePod() {
        queue = queue(
                QueueSettings.DEFAULT,
                new Listening("Broken", EventResource.NODE.on().wakesIf((pod, change) -> {
                    throw new IllegalStateException();
                })));
        PodInfo pod = parked("a", "Broken");

        assertThat(queue.onEvent(nodeAdded)).containsExactly(pod);
    }

    @Test
    void anEventAsksOnlyAboutThePodsOfThePluginsThatHearIt() {
        AtomicInteger asked = new AtomicInteger();
        queue = queue(
                QueueSettings.DEFAULT,
                nodes,
                new Listening(
                        "Counting",
                        EventResource.STORAGE_CLASS.on().wakesIf((pod, change) -> asked.incrementAndGet() < 0)));
        IntStream.range(0, 100).forEach(i -> parked("a-" + i, i < 3 ? "Counting" : "Nodes"));

        queue.onEvent(classAdded);

        assertThat(asked).hasValue(3);
    }

    @Test
    void anEventDuringAnAttemptCountsButOneBeforeItDoesNot() {
        queue.add(info(pod("during")));
        queue.add(info(pod("before")));
        QueuedPod during = queue.poll().orElseThrow();
        queue.onEvent(nodeAdded);
        QueuedPod before = queue.poll().orElseThrow();
        queue.onEvent(classAdded);

        assertThat(queue.park(during, List.of("Nodes"))).contains(nodeAdded);
        assertThat(queue.park(before, List.of("Nodes"))).isEmpty();
        assertThat(queue.pods(BACKOFF)).containsExactly(during.pod());
        assertThat(queue.pods(UNSCHEDULABLE)).containsExactly(before.pod());
    }

    @Test
    void aChangeToThePodWakesItEvenDuringAnAttemptButANominationDoesNot() {
        parked("a", "Nodes");
        queue.add(info(pod("a").nominatedTo("n1")));
        assertThat(queue.pods(UNSCHEDULABLE)).hasSize(1);

        now = now.plusSeconds(1);
        queue.add(info(pod("a").tolerating("gpu")));
        QueuedPod attempt = queue.poll().orElseThrow();
        queue.add(info(pod("a").cpu("1")));
        queue.park(attempt, List.of("Nodes"));

        assertThat(queue.pods(BACKOFF)).containsExactly(info(pod("a").cpu("1")));
    }

    @Test
    void theAttemptOfADeletedPodDoesNotTouchItsNamesake() {
        queue.add(info(pod("a")));
        QueuedPod stale = queue.poll().orElseThrow();
        queue.delete(stale.pod().key());
        queue.add(info(pod("a")));

        queue.park(stale, List.of("Nodes"));
        queue.done(stale);

        assertThat(queue.poll().orElseThrow().attempt()).isEqualTo(1);
    }

    @Test
    void aWaitingPopTimesOutOrEndsWhenTheQueueIsClosed() throws Exception {
        assertThat(queue.pop(Duration.ofMillis(1))).isEmpty();

        FutureTask<Optional<QueuedPod>> popped = new FutureTask<>(() -> queue.pop(Duration.ofDays(1_000_000)));
        Thread consumer = new Thread(popped);
        consumer.start();
        queue.close();

        assertThat(popped.get(1, TimeUnit.MINUTES)).isEmpty();
        consumer.join();
    }

    /** Each pod can be placed once its own node is there, and that node's event is all that can tell it so. */
    @Test
    void noPodIsLostBetweenManyProducersAndAConsumer() throws InterruptedException {
        Duration instant = Duration.ofNanos(1);
        SchedulingQueue live = new SchedulingQueue(
                List.of(new Listening(
                        "Named",
                        EventResource.NODE
                                .on()
                                .wakesIf((pod, change) ->
                                        pod.name().equals(change.object().name())))),
                InstantSource.system(),
                QueueSettings.DEFAULT.withoutFlush().withBackoff(instant, instant));
        Set<String> present = ConcurrentHashMap.newKeySet();
        List<CompletableFuture<Void>> producers = IntStream.range(0, 4)
                .mapToObj(producer -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 200).forEach(i -> {
                            String name = "p" + producer + "-" + i;
                            live.add(info(pod(name)));
                            NodeSpec node = converter.node(node(name).build());
                            present.add(name);
                            live.onEvent(ClusterChange.of(EventResource.NODE, null, node));
                        }),
                        task -> new Thread(task).start()))
                .toList();

        Set<String> placed = new HashSet<>();
        while (placed.size() < 800) {
            QueuedPod next = live.pop(Duration.ofMinutes(1)).orElseThrow();
            if (present.contains(next.pod().name())) {
                assertThat(placed.add(next.pod().name())).isTrue();
                live.done(next);
            } else {
                live.park(next, List.of("Named"));
            }
        }

        producers.forEach(CompletableFuture::join);
        assertThat(live.pods(SchedulingQueue.Stage.values())).isEmpty();
    }
}
