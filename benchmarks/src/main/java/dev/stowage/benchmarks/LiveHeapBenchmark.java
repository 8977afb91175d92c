package dev.stowage.benchmarks;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.live.LiveView;
import dev.stowage.estimator.plan.Planner;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The heap that a live snapshot holds while 100,000 pods are created, planned for, bound and deleted, and 10,000 run at any time.
 * They come as Jobs of ten, each with a name, labels and a spread constraint of its own, so no cache or index is of use for long.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(value = 1, jvmArgsPrepend = "-XX:+UseSerialGC")
public class LiveHeapBenchmark {
    private static final int NODES = 500;
    private static final int RUNNING = 10_000;
    private static final int REPLACED = 100_000;
    private static final int PODS_PER_JOB = 10;
    private static final int PODS_PER_LOOP = 100;
    private static final int PODS_PER_SAMPLE = 2_500;
    private static final String ZONE = "topology.kubernetes.io/zone";

    /** The most that a full collection left, in megabytes, during each quarter of the run. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Heap {
        private final double[] quarters = new double[4];

        public double quarter1() {
            return quarters[0];
        }

        public double quarter2() {
            return quarters[1];
        }

        public double quarter3() {
            return quarters[2];
        }

        public double quarter4() {
            return quarters[3];
        }

        void sample(int quarter) {
            MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
            memory.gc();
            quarters[quarter] =
                    Math.max(quarters[quarter], memory.getHeapMemoryUsage().getUsed() / 1e6);
        }
    }

    @Benchmark
    public LiveSnapshot churn(Heap heap) {
        Planner planner = new Planner().assumePacked();
        LiveSnapshot live = new LiveSnapshot();
        IntStream.range(0, NODES).forEach(number -> live.put(node(number)));
        IntStream.range(0, RUNNING).forEach(number -> live.put(bound(pod(number), number)));
        for (int done = 0; done < REPLACED; done += PODS_PER_LOOP) {
            List<Pod> created = IntStream.range(RUNNING + done, RUNNING + done + PODS_PER_LOOP)
                    .mapToObj(LiveHeapBenchmark::pod)
                    .toList();
            created.forEach(live::put);
            LiveView view = live.view();
            planner.plan(view.cluster(), view.groups());
            for (int i = 0; i < PODS_PER_LOOP; i++) {
                live.remove(pod(done + i));
                live.put(bound(created.get(i), done + i));
            }
            if (done % PODS_PER_SAMPLE == 0) {
                heap.sample(4 * done / REPLACED);
            }
        }
        return live;
    }

    private static Node node(int number) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName("node-" + number)
                .withUid("node-" + number)
                .withLabels(Map.of(ZONE, "zone-" + number % 3, "eks.amazonaws.com/nodegroup", "jobs"))
                .endMetadata()
                .withNewStatus()
                .withAllocatable(Map.of("cpu", new Quantity("32"), "pods", new Quantity("110")))
                .endStatus()
                .build();
    }

    private static Pod pod(int number) {
        String job = "job-" + number / PODS_PER_JOB;
        return new PodBuilder()
                .withNewMetadata()
                .withName(job + "-" + number)
                .withUid("pod-" + number)
                .withLabels(
                        Map.of("job-name", job, "batch.kubernetes.io/job-completion-index", "" + number % PODS_PER_JOB))
                .addNewOwnerReference()
                .withApiVersion("batch/v1")
                .withKind("Job")
                .withName(job)
                .withController(true)
                .endOwnerReference()
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("main")
                .withNewResources()
                .addToRequests("cpu", new Quantity("1"))
                .endResources()
                .endContainer()
                .addNewTopologySpreadConstraint()
                .withTopologyKey(ZONE)
                .withMaxSkew(1)
                .withWhenUnsatisfiable("DoNotSchedule")
                .withNewLabelSelector()
                .addToMatchLabels("job-name", job)
                .endLabelSelector()
                .endTopologySpreadConstraint()
                .endSpec()
                .build();
    }

    private static Pod bound(Pod pod, int number) {
        pod.getSpec().setNodeName("node-" + number % NODES);
        return pod;
    }
}
