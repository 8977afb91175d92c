package dev.stowage.estimator.internal.packing;

import dev.stowage.dra.internal.DeviceDimension;
import dev.stowage.estimator.internal.offerings.Shortlist;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.simulator.internal.plugins.dynamicresources.DynamicResources;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Classes of pods as vectors against new nodes' capacity: resources, devices, and what only one pod of a node can have.
 * They are sound, not complete: pods that fit a node together always fit these sums, but the filters may ask for more.
 */
public final class Dimensions {
    /** The capacity of a node in a dimension that says nothing about it. */
    public static final long UNLIMITED = 1L << 56;

    /** Nodes with other devices may measure the same pods otherwise, and then have a dimension of their own. */
    private record Devices(String name, List<Long> demands) {
        static Devices of(DeviceDimension dimension) {
            return new Devices(
                    dimension.name(), LongStream.of(dimension.demands()).boxed().toList());
        }
    }

    private final int resources;
    private final List<Devices> devices;
    private final int width;
    private final long[][] demands;
    private final List<long[]> capacityBySet;

    /** The sets are measured already. {@code requests} has, for each class, what a pod needs of each resource. */
    Dimensions(List<String> resourceNames, long[][] requests, List<KindSet> sets, List<BitSet> exclusions) {
        resources = resourceNames.size();
        devices = sets.stream()
                .flatMap(set -> set.devices().stream())
                .map(Devices::of)
                .distinct()
                .toList();
        width = sizes() + exclusions.size();
        demands = new long[requests.length][];
        for (int i = 0; i < requests.length; i++) {
            demands[i] = Arrays.copyOf(requests[i], width);
            for (int k = 0; k < devices.size(); k++) {
                demands[i][resources + k] = devices.get(k).demands().get(i);
            }
            for (int k = 0; k < exclusions.size(); k++) {
                demands[i][sizes() + k] = exclusions.get(k).get(i) ? 1 : 0;
            }
        }
        capacityBySet =
                sets.stream().map(set -> sharedCapacity(set, resourceNames)).toList();
    }

    /** For each class, what a pod needs of each resource. A request that the scheduler ignores needs nothing. */
    static long[][] requests(List<PodInfo> samples, List<String> resources, SchedulerPluginRunner runner) {
        return samples.stream()
                .map(pod -> resources.stream()
                        .mapToLong(name -> runner.enforces(pod, name)
                                ? pod.shape().requests().get(name)
                                : 0)
                        .toArray())
                .toArray(long[][]::new);
    }

    /** The node is in the snapshot, with its DaemonSet pods. */
    static List<DeviceDimension> devicesOn(
            NodeInfo node, List<PodClass> classes, SnapshotView cluster, SchedulerPluginRunner runner) {
        if (node.slices().isEmpty()) {
            return List.of();
        }
        List<PodInfo> samples = classes.stream().map(PodClass::sample).toList();
        return runner.filters().stream()
                .filter(DynamicResources.class::isInstance)
                .limit(1)
                .flatMap(plugin -> ((DynamicResources) plugin).dimensionsOn(node, samples, cluster).stream())
                .filter(dimension -> dimension.capacity() > 0)
                .toList();
    }

    /** If a set admits a pod that asks for something which its nodes lack, devices provide it, and the sum says nothing. */
    private long[] sharedCapacity(KindSet set, List<String> resourceNames) {
        long[] capacity = new long[width];
        Arrays.fill(capacity, sizes(), width, 1);
        for (int i = 0; i < demands.length; i++) {
            for (int k = 0; k < sizes() && set.mostOf(i) > 0; k++) {
                if (demands[i][k] > 0
                        && (k >= resources || set.roomiestFor(i).allocatable().get(resourceNames.get(k)) == 0)) {
                    capacity[k] = UNLIMITED;
                }
            }
        }
        set.devices().forEach(own -> capacity[resources + devices.indexOf(Devices.of(own))] = own.capacity());
        return capacity;
    }

    long[] capacityOf(Shortlist.Entry entry, KindSet set) {
        long[] capacity = capacityBySet.get(set.number()).clone();
        for (int k = 0; k < resources; k++) {
            capacity[k] = Math.max(capacity[k], entry.free()[k]);
        }
        return capacity;
    }

    int classes() {
        return demands.length;
    }

    public int width() {
        return width;
    }

    /** The first so many dimensions measure size; the others are exclusions. */
    public int sizes() {
        return resources + devices.size();
    }

    /** Not a copy. */
    public long[] demandOf(int podClass) {
        return demands[podClass];
    }

    /** How many pods of the class fit a capacity by size alone. */
    public int bySize(int podClass, long[] capacity) {
        long most = Integer.MAX_VALUE;
        for (int k = 0; k < sizes(); k++) {
            most = demands[podClass][k] == 0 ? most : Math.min(most, capacity[k] / demands[podClass][k]);
        }
        return (int) most;
    }
}
