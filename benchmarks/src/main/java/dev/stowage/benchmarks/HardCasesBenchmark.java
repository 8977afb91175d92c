package dev.stowage.benchmarks;

import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Estimate;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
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

/** As {@link EstimateBenchmark}, on inputs that could fall off the fast path. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 8, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(value = 1, jvmArgsPrepend = "-XX:+UseParallelGC")
@State(Scope.Benchmark)
public class HardCasesBenchmark {
    @Param
    public HardCase input = HardCase.ALL_DIFFERENT;

    private List<HasMetadata> objects = List.of();

    /** Also makes sure that the time measured is that of placing the pods, not of refusing them. */
    @Setup
    public void read() {
        objects = Dumps.objectsOf(new ByteArrayInputStream(input.yaml().getBytes(StandardCharsets.UTF_8)));
        Estimate estimate = estimate();
        if (!estimate.notEvaluated().isEmpty()
                || estimate.groups()
                        .exists(group -> group.placed() == 0
                                || !group.unplaced().isEmpty()
                                || !group.notEvaluated().isEmpty())) {
            throw new IllegalStateException(input + " leaves pods without a node");
        }
    }

    @Benchmark
    public Estimate estimate() {
        return new BinpackingNodeEstimator().estimate(Cluster.of(objects));
    }
}
