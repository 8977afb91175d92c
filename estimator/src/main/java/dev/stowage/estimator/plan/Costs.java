package dev.stowage.estimator.plan;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.stream.IntStream;

/**
 * What a node of each group costs the plan, on one scale. The pods' requests are fixed, so the least waste is the least
 * capacity bought: without prices a node costs its size, in which a core counts as 8 GiB, and a device as 20 cores.
 */
final class Costs {
    private static final double GIB_PER_CORE = 8;
    private static final double CORES_PER_DEVICE = 20;
    /** About what a node keeps for its system, which is bought too and favours fewer nodes. */
    private static final double RESERVED_CORES = 0.25;
    /** Machines of one type differ a little in what they can allocate. */
    private static final double SIMILAR = 0.02;
    /** Costs are whole numbers, so that sums compare exactly. The dearest node costs this much. */
    private static final double SCALE = 1e12;

    private final int[] families;
    private final long[] costs;

    Costs(Vector<NodeGroup> groups) {
        families = IntStream.range(0, groups.size())
                .map(i -> groups.indexWhere(other -> areSimilar(groups.get(i), other)))
                .toArray();
        Vector<NodeGroup> priced = groups.filter(group -> group.pricePerHour().isPresent());
        double rate = priced.isEmpty()
                ? 1
                : priced.map(group -> group.pricePerHour().orElseThrow().doubleValue())
                                .sum()
                                .doubleValue()
                        / priced.map(Costs::sizeOf).sum().doubleValue();
        Vector<Double> prices = groups.map(
                group -> group.pricePerHour().map(BigDecimal::doubleValue).orElse(rate * sizeOf(group)));
        double dearest = Math.max(Double.MIN_NORMAL, prices.max().getOrElse(0.0));
        // Size decides between equal prices, and keeps a node that is free from being taken for nothing.
        costs = IntStream.of(families)
                .mapToLong(
                        first -> Math.round(prices.get(first) / dearest * SCALE + 10 * sizeOf(groups.get(first))) + 1)
                .toArray();
    }

    long of(int group) {
        return costs[group];
    }

    /** Equal for groups that differ only in their labels and zones. They cost the same, and are kept in balance. */
    int familyOf(int group) {
        return families[group];
    }

    static double sizeOf(Resources resources, long devices) {
        long accelerators = Accelerators.in(resources).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        return resources.milliCpu() / 1000.0
                + resources.memory() / 0x1p30 / GIB_PER_CORE
                + CORES_PER_DEVICE * Math.max(accelerators, devices);
    }

    private static double sizeOf(NodeGroup group) {
        return RESERVED_CORES + sizeOf(allocatable(group), devices(group));
    }

    private static boolean areSimilar(NodeGroup a, NodeGroup b) {
        return a.pricePerHour()
                        .map(BigDecimal::stripTrailingZeros)
                        .equals(b.pricePerHour().map(BigDecimal::stripTrailingZeros))
                && a.priority() == b.priority()
                && areClose(allocatable(a).milliCpu(), allocatable(b).milliCpu())
                && areClose(allocatable(a).memory(), allocatable(b).memory())
                && Accelerators.in(allocatable(a)).equals(Accelerators.in(allocatable(b)))
                && devices(a) == devices(b)
                && a.templates()
                        .head()
                        .spec()
                        .taints()
                        .equals(b.templates().head().spec().taints());
    }

    private static boolean areClose(long a, long b) {
        return Math.abs(a - b) <= SIMILAR * (double) Math.max(a, b);
    }

    private static Resources allocatable(NodeGroup group) {
        return group.templates().head().spec().allocatable();
    }

    private static long devices(NodeGroup group) {
        return group.templates().head().slices().stream()
                .mapToLong(SliceInfo::deviceCount)
                .sum();
    }
}
