package dev.stowage.benchmarks;

import dev.stowage.controller.live.LiveSnapshot;
import dev.stowage.controller.live.LiveView;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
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
 * A controller's loop on a live snapshot, against one that loads the cluster afresh from the same fabric8 objects. In each loop
 * 100 pods change: 40 running ones are deleted, 40 others start to run, and 10 of the dump's pending pods replace the 10 before.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 10, time = 3)
@Measurement(iterations = 5, time = 2)
@Fork(value = 1, jvmArgsPrepend = "-XX:+UseParallelGC")
@State(Scope.Benchmark)
public class LiveBenchmark {
    private static final int RUNNING = 40;
    private static final int PENDING = 10;

    /** How far a loop goes. */
    public enum Goal {
        /** A snapshot to decide on, and the node groups. */
        VIEW,
        /** Those, and a plan for the pending pods. */
        PLAN
    }

    @Param("")
    public String dump = "";

    @Param
    public Goal goal = Goal.PLAN;

    private final Planner planner = new Planner();
    private final List<HasMetadata> objects = new ArrayList<>();
    private final List<Pod> running = new ArrayList<>();
    private final List<Pod> pending = new ArrayList<>();
    private LiveSnapshot live = new LiveSnapshot();
    private int round;

    @Setup
    public void load() {
        for (HasMetadata object : Dumps.objectsOf(dump)) {
            if (object instanceof Pod pod) {
                (pod.getSpec().getNodeName() == null ? pending : running).add(pod);
            } else {
                objects.add(object);
            }
        }
        if (running.size() < 2 * RUNNING || pending.size() < 2 * PENDING) {
            throw new IllegalArgumentException(
                    "the dump needs " + 2 * RUNNING + " running and " + 2 * PENDING + " pending pods");
        }
        live = new LiveSnapshot(
                Cluster.of(objects).declarations("NodeGroup"),
                SchedulerPluginRunner.withDefaultPlugins(),
                InstantSource.system());
        objects.addAll(running);
        objects.addAll(batch(pending, PENDING, 0));
        objects.forEach(live::put);
        Collections.shuffle(running, new Random(1));
    }

    @Benchmark
    public Object loop() {
        batch(running, RUNNING, round).forEach(live::put);
        batch(pending, PENDING, round).forEach(live::remove);
        round++;
        batch(running, RUNNING, round).forEach(live::remove);
        batch(pending, PENDING, round).forEach(live::put);
        LiveView view = live.view();
        return decide(view.cluster(), view.groups());
    }

    @Benchmark
    public Object rebuild() {
        Cluster cluster = Cluster.of(objects);
        return decide(cluster, NodeGroups.of(cluster));
    }

    private Object decide(Cluster cluster, NodeGroups groups) {
        return goal == Goal.PLAN ? planner.plan(cluster, groups) : List.of(cluster.snapshot(), groups);
    }

    private static List<Pod> batch(List<Pod> pods, int size, int round) {
        int start = round % (pods.size() / size) * size;
        return pods.subList(start, start + size);
    }
}
