package dev.stowage.benchmarks;

import dev.stowage.estimator.Assignment;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Fork, revert and add-pod on both stores, in clusters of two sizes. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@org.openjdk.jmh.annotations.Fork(value = 1, jvmArgsPrepend = "-XX:+UseParallelGC")
@State(Scope.Thread)
public class SnapshotBenchmark {
    private static final int PODS = 100;

    @Param({"DELTA", "BASIC"})
    public StoreKind store = StoreKind.DELTA;

    @Param({"100", "5000"})
    public int nodes;

    private ClusterSnapshot snapshot = new ClusterSnapshot();
    private List<Assignment> placements = List.of();

    @Setup(Level.Trial)
    public void build() {
        List<HasMetadata> objects = new ArrayList<>();
        for (int i = 0; i < nodes; i++) {
            objects.add(new NodeBuilder()
                    .withNewMetadata()
                    .withName("node-" + i)
                    .endMetadata()
                    .withNewStatus()
                    .addToAllocatable("cpu", new Quantity("16"))
                    .endStatus()
                    .build());
        }
        for (int i = 0; i < PODS; i++) {
            objects.add(new PodBuilder()
                    .withNewMetadata()
                    .withName("pod-" + i)
                    .endMetadata()
                    .withNewSpec()
                    .endSpec()
                    .build());
        }
        Cluster cluster = Cluster.loader().withStore(store).load(objects);
        snapshot = cluster.snapshot();
        placements = IntStream.range(0, PODS)
                .mapToObj(i -> new Assignment(cluster.pendingPods().get(i), "node-" + i * nodes / PODS))
                .toList();
    }

    @Benchmark
    public void forkAndRevert() {
        snapshot.fork().revert();
    }

    @Benchmark
    public void forkAndCommit() {
        snapshot.fork().commit();
    }

    /** The time for each pod, with its share of the revert. */
    @Benchmark
    @OperationsPerInvocation(PODS)
    public void addPodAndRevert() {
        Fork fork = snapshot.fork();
        placements.forEach(placement -> snapshot.forceAddPod(placement.pod(), placement.node()));
        fork.revert();
    }
}
