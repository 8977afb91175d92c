package dev.stowage.estimator.internal.packing;

import dev.stowage.dra.internal.DeviceDimension;
import dev.stowage.dra.internal.DeviceDimensions;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.internal.plugins.dynamicresources.ExtendedResources;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Classes of pods as vectors against a new node's capacity: resources, devices, and what only one pod of a node can have.
 * They are sound, not complete: pods that fit a node together always fit these sums, but the filters may ask for more.
 */
public final class Dimensions {
    private final long[] capacity;
    private final long[][] demands;

    /** The first so many dimensions measure size; the others are exclusions. */
    private final int sizes;

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never leaves this class.
    private record Column(long capacity, long[] demands) {}

    private Dimensions(List<Column> columns, int sizes, int classes) {
        this.sizes = sizes;
        capacity = columns.stream().mapToLong(Column::capacity).toArray();
        demands = new long[classes][columns.size()];
        for (int column = 0; column < columns.size(); column++) {
            for (int i = 0; i < classes; i++) {
                demands[i][column] = columns.get(column).demands()[i];
            }
        }
    }

    /** {@code fresh} has a node of each of the group's templates, each in the snapshot with its DaemonSet pods. */
    static Dimensions of(
            List<PodInfo> samples, List<NodeInfo> fresh, SnapshotView cluster, SchedulerPluginRunner runner) {
        List<Column> columns = new ArrayList<>(resources(samples, fresh, runner));
        columns.addAll(devices(samples, fresh, cluster));
        int sizes = columns.size();
        Exclusions.of(samples, cluster, runner)
                .forEach(members -> columns.add(new Column(
                        1,
                        IntStream.range(0, samples.size())
                                .mapToLong(i -> members.get(i) ? 1 : 0)
                                .toArray())));
        return new Dimensions(columns, sizes, samples.size());
    }

    private static List<Column> resources(List<PodInfo> samples, List<NodeInfo> fresh, SchedulerPluginRunner runner) {
        List<Column> columns = new ArrayList<>();
        for (String resource : fresh.get(0).spec().allocatable().toMap().keySet()) {
            long[] demands = samples.stream()
                    .mapToLong(pod -> runner.enforces(pod, resource)
                            ? pod.shape().requests().get(resource)
                            : 0)
                    .toArray();
            long free =
                    fresh.stream().mapToLong(node -> node.free(resource)).max().orElseThrow();
            if (free > 0 && LongStream.of(demands).anyMatch(demand -> demand > 0)) {
                columns.add(new Column(free, demands));
            }
        }
        return columns;
    }

    /** If the zones' DaemonSets leave different devices free, no one set of sums is sound for all. */
    private static List<Column> devices(List<PodInfo> samples, List<NodeInfo> fresh, SnapshotView cluster) {
        if (fresh.get(0).slices().isEmpty()) {
            return List.of();
        }
        List<DeviceDimensions.Demand> demands = samples.stream()
                .map(pod -> {
                    SortedMap<String, Long> extended = pod.shape().requests().toMap();
                    Set<String> backed = ExtendedResources.backedByDevices(pod, cluster);
                    extended.keySet()
                            .removeIf(resource -> !backed.contains(resource)
                                    || fresh.get(0).spec().allocatable().get(resource) > 0);
                    return new DeviceDimensions.Demand(pod.key(), pod.claims(), extended);
                })
                .toList();
        List<List<DeviceDimension>> byZone = fresh.stream()
                .map(node -> DeviceDimensions.of(cluster.objects().dra(), node.name(), node.labels(), demands))
                .toList();
        if (byZone.stream().map(Object::toString).distinct().count() > 1) {
            return List.of();
        }
        return byZone.get(0).stream()
                .filter(dimension -> dimension.capacity() > 0)
                .map(dimension -> new Column(dimension.capacity(), dimension.demands()))
                .toList();
    }

    public int width() {
        return capacity.length;
    }

    /** Not a copy. */
    public long[] capacity() {
        return capacity;
    }

    /** Not a copy. */
    public long[] demandOf(int podClass) {
        return demands[podClass];
    }

    /** The share of a node that one pod takes in each dimension of size. */
    double[] sharesOf(int podClass) {
        return IntStream.range(0, sizes)
                .mapToDouble(i -> (double) demands[podClass][i] / (double) capacity[i])
                .toArray();
    }

    /** How many pods of the class fit a node by size alone. */
    int bySize(int podClass) {
        long most = Integer.MAX_VALUE;
        for (int i = 0; i < sizes; i++) {
            most = demands[podClass][i] == 0 ? most : Math.min(most, capacity[i] / demands[podClass][i]);
        }
        return (int) most;
    }

    /**
     * No packing of so many pods of each class has fewer nodes. In each dimension the demands must fit in sum; and, for
     * small k, at most k pods that each take more than a (k+1)th of it share a node.
     */
    int lowerBound(int[] counts) {
        long bound = 0;
        for (int i = 0; i < width(); i++) {
            BigInteger sum = BigInteger.ZERO;
            long[] larger = new long[5];
            for (int podClass = 0; podClass < counts.length; podClass++) {
                sum = sum.add(BigInteger.valueOf(demands[podClass][i]).multiply(BigInteger.valueOf(counts[podClass])));
                for (int k = 1; k < larger.length; k++) {
                    larger[k] += demands[podClass][i] > capacity[i] / (k + 1) ? counts[podClass] : 0;
                }
            }
            bound = Math.max(
                    bound,
                    sum.add(BigInteger.valueOf(capacity[i] - 1))
                            .divide(BigInteger.valueOf(capacity[i]))
                            .longValue());
            for (int k = 1; k < larger.length; k++) {
                bound = Math.max(bound, (larger[k] + k - 1) / k);
            }
        }
        return Math.toIntExact(bound);
    }
}
