package dev.stowage.benchmarks;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.optimize.Optimization;
import dev.stowage.estimator.optimize.Optimizer;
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
 * From a loaded cluster to its optimisation, once in a new JVM with a heap of 1 GB. One NodePool, which may buy the
 * built-in c, m and r types, has m5.4xlarge nodes in three zones. Each has 30 pods, which request from 30% to 90% of its
 * CPU. An app has 100 pods; a tenth of the apps have anti-affinity, a tenth a zone spread, and a tenth a disruption budget.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-XX:+UseParallelGC", "-Xmx1g"})
@State(Scope.Benchmark)
@SuppressWarnings("InlineFormatString") // The objects read better apart from the loop.
public class OptimizeBenchmark {
    private static final int PODS_PER_APP = 100;
    private static final int SIZES = 5;

    private static final String POOL = """
            {"apiVersion":"karpenter.sh/v1","kind":"NodePool","metadata":{"name":"pool"},"spec":{"template":{"spec":{"requirements":[\
            {"key":"kubernetes.io/arch","operator":"In","values":["amd64"]},\
            {"key":"karpenter.sh/capacity-type","operator":"In","values":["on-demand"]},\
            {"key":"karpenter.k8s.aws/instance-category","operator":"In","values":["c","m","r"]},\
            {"key":"topology.kubernetes.io/zone","operator":"In","values":["us-east-1a","us-east-1b","us-east-1c"]}]}}}}
            """;
    private static final String NODE = """
            {"apiVersion":"v1","kind":"Node","metadata":{"name":"node-%1$d","labels":{"kubernetes.io/hostname":"node-%1$d",\
            "topology.kubernetes.io/zone":"us-east-1%2$c","node.kubernetes.io/instance-type":"m5.4xlarge","kubernetes.io/arch":"amd64",\
            "karpenter.sh/nodepool":"pool","karpenter.sh/capacity-type":"on-demand","karpenter.sh/initialized":"true"}},\
            "status":{"allocatable":{"cpu":"15890m","memory":"57691Mi","pods":"234"}}}
            """;

    @Param({"500", "5000"})
    public int nodes;

    private Cluster cluster = Cluster.of(List.of());

    @Setup
    public void generate() {
        RunningApps apps = new RunningApps();
        apps.add(POOL);
        for (int node = 0; node < nodes; node++) {
            int size = node % SIZES;
            int team = node / (SIZES * PODS_PER_APP);
            apps.add(String.format(Locale.ROOT, NODE, node, 'a' + node % 3));
            for (int slot = 0; slot < RunningApps.PODS_PER_NODE; slot++) {
                int milliCpu = (160 + 80 * size) * (1 + slot % 3) / 2;
                apps.addPod("app-" + team + "-" + size + "-" + slot, node, slot, milliCpu, 256 << (slot % 4), "");
            }
        }
        cluster = apps.load("1");
    }

    @Benchmark
    public Optimization checked() {
        return saving(new Optimizer().optimize(cluster));
    }

    @Benchmark
    public Optimization packed() {
        return saving(new Optimizer(Settings.defaults().assumePacked()).optimize(cluster));
    }

    private static Optimization saving(Optimization result) {
        if (result.costAfter().doubleValue() > 0.75 * result.costBefore().doubleValue()) {
            throw new IllegalStateException(
                    "a quarter of the bill should be saved, or the run would measure too little work");
        }
        return result;
    }
}
