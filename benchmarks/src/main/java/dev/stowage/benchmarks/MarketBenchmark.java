package dev.stowage.benchmarks;

import dev.stowage.estimator.catalogue.InstanceCatalogue;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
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
import org.openjdk.jmh.annotations.Warmup;
import tools.jackson.databind.MappingIterator;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/**
 * From fabric8 objects and a catalogue's rows in memory to the answer of {@code plan --assume-packed}. Each invocation
 * checks the rows, makes the offerings and prunes them anew.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 15, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms3g", "-XX:+AlwaysPreTouch", "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages"})
@State(Scope.Benchmark)
public class MarketBenchmark {
    @Param("")
    public String dump = "";

    /** A CSV file. Without one, the built-in table is used alone. */
    @Param("")
    public String catalogue = "";

    private List<HasMetadata> objects = List.of();
    private List<Map<String, String>> rows = List.of();

    @Setup
    public void read() {
        objects = Dumps.objectsOf(dump);
        rows = catalogue.isEmpty() ? List.of() : rowsOf(Path.of(catalogue));
        // Otherwise the collector would copy the input again and again until it is old, and that would be timed.
        System.gc();
    }

    private static List<Map<String, String>> rowsOf(Path file) {
        try (MappingIterator<Map<String, String>> lines = new CsvMapper()
                .readerForMapOf(String.class)
                .with(CsvSchema.emptySchema().withHeader())
                .readValues(file)) {
            return lines.readAll();
        }
    }

    @Benchmark
    public Plan plan() {
        Cluster cluster = Cluster.of(objects);
        NodeGroups groups = NodeGroups.finder()
                .withCatalogue(InstanceCatalogue.builtIn().withRows(rows))
                .find(cluster);
        return new Planner().assumePacked().plan(cluster, groups);
    }
}
