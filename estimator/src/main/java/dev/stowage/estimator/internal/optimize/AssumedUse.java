package dev.stowage.estimator.internal.optimize;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Resources;

/** Makes a cluster look as full as it may be: pods that request nothing use something, and headroom is not for filling. */
final class AssumedUse {
    /** What the scheduler scores a container at when it has no request. */
    private static final Resources DEFAULT_USE = Resources.NONE.withCpuAndMemory(100, 200L << 20);

    private final Cluster cluster;
    private final double headroom;

    AssumedUse(Cluster cluster, double headroom) {
        this.cluster = cluster;
        this.headroom = headroom;
    }

    /** PodMetrics fill in a request that is missing. Without them, only a pod that requests neither gets the defaults. */
    PodInfo of(PodInfo pod) {
        Resources requests = pod.shape().requests();
        if (requests.milliCpu() > 0 && requests.memory() > 0) {
            return pod;
        }
        boolean requestsNothing = requests.milliCpu() == 0 && requests.memory() == 0;
        Resources used = cluster.usageOf(pod.key()).orElse(requestsNothing ? DEFAULT_USE : Resources.NONE);
        return resized(
                pod,
                requests.milliCpu() > 0 ? requests.milliCpu() : used.milliCpu(),
                requests.memory() > 0 ? requests.memory() : used.memory());
    }

    /** The pod with other requests. Scores count them too, where they are higher. */
    private static PodInfo resized(PodInfo pod, long milliCpu, long memory) {
        PodShape shape = pod.shape();
        if (shape.requests().milliCpu() == milliCpu && shape.requests().memory() == memory) {
            return pod;
        }
        Resources scored = shape.nonZeroRequests();
        return pod.withShape(shape.withResources(
                shape.declared(),
                shape.requests().withCpuAndMemory(milliCpu, memory),
                scored.withCpuAndMemory(Math.max(scored.milliCpu(), milliCpu), Math.max(scored.memory(), memory))));
    }

    /** What steps may fill of a node that can allocate so much. */
    Resources usable(Resources allocatable) {
        return allocatable.withCpuAndMemory(usable(allocatable.milliCpu()), usable(allocatable.memory()));
    }

    private long usable(long amount) {
        return amount - Math.round(headroom * (double) amount);
    }
}
