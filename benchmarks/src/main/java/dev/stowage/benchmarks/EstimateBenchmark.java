package dev.stowage.benchmarks;

import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.Estimate;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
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

/**
 * From fabric8 objects in memory to the first-fit estimates of all groups: conversion, the snapshot, indexes, pod classes
 * and the pass over existing nodes. Each invocation has its own converter, snapshot and plugins.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 12, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms3g", "-XX:+AlwaysPreTouch", "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages"})
@State(Scope.Benchmark)
public class EstimateBenchmark {
    @Param("")
    public String dump = "";

    private List<HasMetadata> objects = List.of();

    @Setup
    public void read() {
        objects = Dumps.objectsOf(dump);
        // Otherwise the collector would copy the input again and again until it is old, and that would be timed.
        System.gc();
    }

    @Benchmark
    public Estimate estimate() {
        return new BinpackingNodeEstimator().estimate(Cluster.of(objects));
    }
}
