package dev.stowage.estimator;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.offerings.AllLimits;
import dev.stowage.estimator.internal.offerings.TotalLimit;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Caps the nodes that may be added, beyond the groups' own limits, which always apply. It must be safe for several threads. */
public interface Limiter {
    /** How many more nodes of the group the cluster may get, and the limit in words, such as {@code maxSize is 40}. */
    record Room(long nodes, String limit) {}

    /** Empty if this limiter does not cap the group. {@code nodes} includes those that are planned so far. */
    Optional<Room> roomFor(NodeGroup group, List<NodeInfo> nodes);

    /** At most so many nodes in the cluster. */
    static Limiter maxNodesTotal(int most) {
        return total(most, "max-nodes-total is " + most, node -> 1);
    }

    /** At most so many new nodes at once. */
    static Limiter maxNodesPerScaleUp(int most) {
        return total(
                most, "max-nodes-per-scaleup is " + most, node -> node.spec().planned() ? 1 : 0);
    }

    /** At most so many cores in the cluster. A node's allocatable CPU is rounded up to whole cores. */
    static Limiter coresTotal(long most) {
        return total(
                most,
                "cores-total is " + most,
                node -> (node.spec().allocatable().milliCpu() + 999) / 1000);
    }

    /** At most so many bytes of allocatable memory in the cluster. */
    static Limiter memoryTotal(long most) {
        return total(
                most,
                "memory-total is " + Resources.format(Resources.MEMORY, most),
                node -> node.spec().allocatable().memory());
    }

    /** At most so many GPUs in the cluster, in physical cards, whether nodes offer them as a resource or through DRA. */
    static Limiter gpuTotal(long most) {
        return total(most, "gpu-total is " + most, Accelerators::gpusOn);
    }

    /** At most so many GPUs of one type: a resource's name, a driver's, or the value of a provider's accelerator label. */
    static Limiter gpuTotal(String type, long most) {
        return total(most, "gpu-total is " + most + " for " + type, node -> Accelerators.gpusOn(node, type));
    }

    /** At most so much of anything that nodes have. A group whose nodes have none of it is not capped. */
    static Limiter total(long most, String limit, ToLongFunction<NodeInfo> amountOf) {
        return new TotalLimit(most, limit, amountOf);
    }

    /** The tightest of several limits. */
    static Limiter all(List<Limiter> limiters) {
        return new AllLimits(List.copyOf(limiters));
    }
}
