package dev.stowage.estimator.internal;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.Arrays;
import java.util.List;

/** CPU, memory and pod slots as a vector: the cheap test that spares the filters a node which is plainly full. */
public final class FreeRoom {
    private static final List<String> RESOURCES = List.of(Resources.CPU, Resources.MEMORY, Resources.PODS);
    public static final int WIDTH = RESOURCES.size();

    private FreeRoom() {}

    public static long[] on(NodeInfo node) {
        return new long[] {
            Math.max(0, node.freeMilliCpu()), Math.max(0, node.freeMemory()), Math.max(0, node.freePods())
        };
    }

    /** On a node that does not exist yet. */
    public static long[] within(Resources allocatable, Resources taken) {
        return RESOURCES.stream()
                .mapToLong(name -> Math.max(0, allocatable.get(name) - taken.get(name)))
                .toArray();
    }

    public static long[] neededBy(PodInfo pod, SchedulerPluginRunner runner) {
        long[] demand = new long[WIDTH];
        Arrays.setAll(
                demand,
                i -> runner.enforces(pod, RESOURCES.get(i))
                        ? pod.shape().requests().get(RESOURCES.get(i))
                        : 0);
        return demand;
    }
}
