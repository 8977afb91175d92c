package dev.stowage.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Replays the pods of Alibaba's cluster-trace-gpu-v2023, with their creation and deletion times, on three groups of its
 * most common machines. Each measurement is the first run in a new JVM, as a user's is, and includes converting the Timeline.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(value = 3, jvmArgsPrepend = "-XX:+UseParallelGC")
@State(Scope.Benchmark)
public class TraceReplayBenchmark {
    /** The path of {@code openb_pod_list_default.csv}, plain or gzipped. */
    @Param("")
    public String trace = "";

    private List<HasMetadata> objects = List.of();
    private int pods;
    private @Nullable Simulation last;

    @Setup
    public void read() throws IOException {
        if (trace.isEmpty()) {
            throw new IllegalArgumentException("name the trace with -p trace=FILE");
        }
        List<Map<String, ?>> events = new ArrayList<>();
        try (InputStream file = Files.newInputStream(Path.of(trace));
                BufferedReader lines = new BufferedReader(new InputStreamReader(
                        trace.endsWith(".gz") ? new GZIPInputStream(file) : file, StandardCharsets.UTF_8))) {
            List<String> columns = List.of(lines.readLine().split(",", -1));
            lines.lines()
                    .map(line -> line.split(",", -1))
                    .forEach(row -> events.addAll(lifeOf(column -> row[columns.indexOf(column)])));
        }
        pods = events.size() / 2;
        objects = List.of(
                group("g2", "96", "384Gi", "8"),
                group("g3", "128", "768Gi", "8"),
                group("t4", "104", "512Gi", "2"),
                declaration("Timeline", "trace", Map.of("events", events)));
    }

    private static List<Map<String, ?>> lifeOf(UnaryOperator<String> row) {
        Map<String, String> requests =
                new HashMap<>(Map.of("cpu", row.apply("cpu_milli") + "m", "memory", row.apply("memory_mib") + "Mi"));
        if (!row.apply("num_gpu").equals("0")) {
            requests.put("nvidia.com/gpu", row.apply("num_gpu"));
        }
        Map<String, ?> pod = Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "metadata",
                Map.of("name", row.apply("name")),
                "spec",
                Map.of(
                        "containers",
                        List.of(Map.of("name", "main", "image", "task", "resources", Map.of("requests", requests)))));
        return List.of(
                Map.of("at", row.apply("creation_time"), "apply", List.of(pod)),
                Map.of(
                        "at",
                        row.apply("deletion_time"),
                        "delete",
                        List.of(Map.of("kind", "Pod", "name", row.apply("name")))));
    }

    private static HasMetadata group(String name, String cpu, String memory, String gpus) {
        Map<String, String> allocatable = Map.of("cpu", cpu, "memory", memory, "pods", "110", "nvidia.com/gpu", gpus);
        return declaration(
                "NodeGroup",
                name,
                Map.of("template", Map.of("node", Map.of("status", Map.of("allocatable", allocatable)))));
    }

    private static HasMetadata declaration(String kind, String name, Map<String, ?> spec) {
        GenericKubernetesResource object = new GenericKubernetesResource();
        object.setApiVersion("stowage.dev/v1");
        object.setKind(kind);
        object.setMetadata(new ObjectMetaBuilder().withName(name).build());
        object.setAdditionalProperty("spec", spec);
        return object;
    }

    @Benchmark
    public Simulation replay() {
        last = new ClusterSimulator().simulate(Cluster.of(objects));
        return last;
    }

    /** A run that stopped early would be quick for the wrong reason. */
    @TearDown
    public void check() {
        Simulation run = requireNonNull(last);
        if (run.ending() != Simulation.Ending.SETTLED || run.pods().size() != pods) {
            throw new IllegalStateException("the run ended as " + run.ending() + " with "
                    + run.pods().size() + " of " + pods + " pods: " + run.warnings());
        }
        System.out.println(System.lineSeparator() + pods + " pods over " + Durations.format(run.length()) + ": "
                + run.usage() + ", " + run.waits().orElseThrow());
    }
}
