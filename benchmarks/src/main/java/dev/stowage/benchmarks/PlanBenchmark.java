package dev.stowage.benchmarks;

import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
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

/** From a loaded cluster to its default plan, once in a new JVM with a heap of 1 GB, as the command runs it. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
        value = 3,
        jvmArgsPrepend = {"-XX:+UseParallelGC", "-Xmx1g"})
@State(Scope.Benchmark)
public class PlanBenchmark {
    @Param("")
    public String dump = "";

    private Cluster cluster = Cluster.of(List.of());

    @Setup
    public void read() {
        cluster = Cluster.of(Dumps.objectsOf(dump));
    }

    @Benchmark
    public Plan plan() {
        return new Planner().plan(cluster);
    }
}
