package dev.stowage.estimator.drain;

import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * The shares of a node that its pods request, DaemonSet pods included, from 0 to 1.
 *
 * @param devices the share of its busiest kind of accelerator or DRA device; empty if it has none
 */
public record Utilisation(double cpu, double memory, OptionalDouble devices) {
    public static Utilisation of(NodeInfo node, DraSnapshot dra) {
        OptionalDouble devices = Stream.concat(
                        Accelerators.in(node.spec().allocatable()).keySet().stream()
                                .map(name -> share(node, name)),
                        DeviceCount.on(node, dra).toJavaStream().map(count -> (double) count.used() / count.total()))
                .mapToDouble(Double::doubleValue)
                .max();
        return new Utilisation(share(node, Resources.CPU), share(node, Resources.MEMORY), devices);
    }

    private static double share(NodeInfo node, String resource) {
        long allocatable = node.spec().allocatable().get(resource);
        return allocatable == 0 ? 0 : (double) node.requested().get(resource) / (double) allocatable;
    }

    /** The highest of the shares. */
    public double highest() {
        return Math.max(Math.max(cpu, memory), devices.orElse(0));
    }
}
