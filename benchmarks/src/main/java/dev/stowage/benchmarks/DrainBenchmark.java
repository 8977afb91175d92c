package dev.stowage.benchmarks;

import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import java.util.List;
import java.util.Locale;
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
 * From a loaded cluster to its drains, once in a new JVM with a heap of 1 GB. Each node has 30 pods, and they request 60%
 * of the cluster's CPU, from 30% on the emptiest nodes to 90% on the fullest. There are four pools, to which the pods
 * are bound. A tenth of the apps have anti-affinity, a tenth a zone spread, and a tenth a disruption budget.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
        value = 3,
        jvmArgsPrepend = {"-XX:+UseParallelGC", "-Xmx1g"})
@State(Scope.Benchmark)
@SuppressWarnings("InlineFormatString") // The objects read better apart from the loop.
public class DrainBenchmark {
    private static final int POOLS = 4;
    private static final int APPS_PER_SLOT = 5;

    private static final String NODE = """
            {"apiVersion":"v1","kind":"Node","metadata":{"name":"node-%1$d","labels":{"kubernetes.io/hostname":"node-%1$d",\
            "topology.kubernetes.io/zone":"zone-%2$d","eks.amazonaws.com/nodegroup":"pool-%3$d"}},\
            "status":{"allocatable":{"cpu":"15","memory":"60Gi","pods":"110"}}}
            """;

    @Param("5000")
    public int nodes;

    private Cluster cluster = Cluster.of(List.of());

    @Setup
    public void generate() {
        RunningApps apps = new RunningApps();
        for (int node = 0; node < nodes; node++) {
            int pool = node * POOLS / nodes;
            int size = node % APPS_PER_SLOT;
            String inPool = "\"nodeSelector\":{\"eks.amazonaws.com/nodegroup\":\"pool-" + pool + "\"},";
            apps.add(String.format(Locale.ROOT, NODE, node, node % 3, pool));
            for (int slot = 0; slot < RunningApps.PODS_PER_NODE; slot++) {
                apps.addPod(
                        "app-" + pool + "-" + size + "-" + slot,
                        node,
                        slot,
                        150 + 75 * size + 5 * (slot % 15 - 7),
                        1024,
                        inPool);
            }
        }
        cluster = apps.load("\"50%\"");
    }

    @Benchmark
    public Drain each() {
        Drain drain = new Drainer().each(cluster);
        if (drain.removable().size() < nodes) {
            throw new IllegalStateException(
                    "every node should be removable, or the run would measure less than all the moves");
        }
        return drain;
    }

    @Benchmark
    public Drain consolidate() {
        return new Drainer().consolidate(cluster, NodeGroups.of(cluster));
    }
}
