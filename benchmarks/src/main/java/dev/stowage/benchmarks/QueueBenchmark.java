package dev.stowage.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.StorageClassInfo;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What one event costs with many pods parked. There are five plugins and ten events, and the k-th plugin hears every
 * k-th event. Woken pods go to backoff, and are parked again outside the measurement.
 */
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 2, time = 1)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseSerialGC", "-Xmx512m", "-Xbatch"})
public class QueueBenchmark {
    private static final CoreConverter CONVERTER = new CoreConverter();
    private static final PodInfo POD = CONVERTER.pod(new PodBuilder()
            .withNewMetadata()
            .withName("web")
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("main")
            .endContainer()
            .endSpec()
            .build());
    private static final List<ClusterChange<?>> EVENTS = Stream.of(
                    addedAndDeleted(
                            EventResource.NODE,
                            CONVERTER.node(new NodeBuilder()
                                    .withNewMetadata()
                                    .withName("n1")
                                    .endMetadata()
                                    .build())),
                    addedAndDeleted(EventResource.BOUND_POD, POD),
                    addedAndDeleted(EventResource.NAMESPACE, Labels.NONE),
                    addedAndDeleted(EventResource.CSI_DRIVER, "disk"),
                    addedAndDeleted(
                            EventResource.STORAGE_CLASS, new StorageClassInfo("fast", "disk", true, null, null)))
            .flatMap(List::stream)
            .toList();
    private static final ClusterChange<?> UNHEARD =
            ClusterChange.of(EventResource.VOLUME_ATTACHMENT, null, new Attachment("a", "n1", "disk", "v"));
    private static final List<Listening> PLUGINS = IntStream.rangeClosed(1, 5)
            .mapToObj(k -> new Listening(
                    "Plugin" + k,
                    IntStream.rangeClosed(1, EVENTS.size() / k)
                            .<Subscription<?>>mapToObj(
                                    i -> EVENTS.get(i * k - 1).event().wakesAll())
                            .toList()))
            .toList();
    private static final List<String> NAMES =
            PLUGINS.stream().map(Listening::name).toList();

    private record Listening(String name, List<Subscription<?>> events) implements Plugin {}

    private static <T> List<ClusterChange<?>> addedAndDeleted(EventResource<T> resource, T object) {
        return List.of(ClusterChange.of(resource, null, object), ClusterChange.of(resource, object, null));
    }

    /** The pods, and each event in turn. */
    @State(Scope.Thread)
    public static class Workload {
        @Param({"1000", "5000"})
        public int pods;

        private List<PodInfo> infos = List.of();
        private int events;

        @Setup
        public void makePods() {
            infos = IntStream.range(0, pods)
                    .mapToObj(i -> POD.replacement("web-" + i))
                    .toList();
        }

        ClusterChange<?> nextEvent() {
            return EVENTS.get(events++ % EVENTS.size());
        }

        SchedulingQueue parked(Supplier<List<String>> rejectedBy) {
            SchedulingQueue queue = new SchedulingQueue(PLUGINS, () -> Instant.EPOCH, QueueSettings.DEFAULT);
            infos.forEach(queue::add);
            for (int i = 0; i < pods; i++) {
                queue.park(queue.poll().orElseThrow(), rejectedBy.get());
            }
            return queue;
        }
    }

    /** Every pod was rejected by all the plugins. */
    @State(Scope.Thread)
    public static class AllPlugins {
        private @Nullable SchedulingQueue queue;

        @Setup(Level.Invocation)
        public void park(Workload workload) {
            queue = workload.parked(() -> NAMES);
        }
    }

    /** Each pod was rejected by one plugin, so an event wakes 42% of them on average. */
    @State(Scope.Thread)
    public static class RandomPlugin {
        private final Random random = new Random(1);
        private @Nullable SchedulingQueue queue;

        @Setup(Level.Invocation)
        public void park(Workload workload) {
            queue = workload.parked(() -> List.of(NAMES.get(random.nextInt(NAMES.size()))));
        }
    }

    /** Pods that stay parked. */
    @State(Scope.Thread)
    public static class Undisturbed {
        private @Nullable SchedulingQueue queue;

        @Setup
        public void park(Workload workload) {
            queue = workload.parked(() -> NAMES);
        }
    }

    /** The same queue and pods as {@link #everyPodMatches}, moved without matching. */
    @Benchmark
    public List<PodInfo> baseline(AllPlugins state) {
        return requireNonNull(state.queue).wakeAll();
    }

    @Benchmark
    public List<PodInfo> everyPodMatches(AllPlugins state, Workload workload) {
        return requireNonNull(state.queue).onEvent(workload.nextEvent());
    }

    /** The same queue and pods as {@link #randomPlugins}, moved without matching. */
    @Benchmark
    public List<PodInfo> randomBaseline(RandomPlugin state) {
        return requireNonNull(state.queue).wakeAll();
    }

    @Benchmark
    public List<PodInfo> randomPlugins(RandomPlugin state, Workload workload) {
        return requireNonNull(state.queue).onEvent(workload.nextEvent());
    }

    @Benchmark
    public List<PodInfo> concernsNobody(Undisturbed state) {
        return requireNonNull(state.queue).onEvent(UNHEARD);
    }
}
