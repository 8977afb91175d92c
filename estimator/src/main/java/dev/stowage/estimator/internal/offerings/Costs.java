package dev.stowage.estimator.internal.offerings;

import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.CoreEquivalents;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What the nodes of some offerings cost, on one scale. The pods' requests are fixed, so the least waste is the least
 * capacity bought: without a price a node costs its size in {@link CoreEquivalents}.
 */
public final class Costs {

    /** About what a node keeps for its system, which is bought too and favours fewer nodes. */
    private static final double RESERVED_CORES = 0.25;

    /** Machines of one type differ a little in what they can allocate. */
    private static final double SIMILAR = 0.02;

    /** Costs are whole numbers, so that sums compare exactly. The dearest node costs this much. */
    private static final double SCALE = 1e12;

    private final int[] families;
    private final long[] costs;

    /** Offerings are known by their position in the list. */
    public Costs(List<Offering> offerings) {
        families = families(offerings);
        double[] sizes = offerings.stream().mapToDouble(Costs::sizeOf).toArray();
        double[] prices = new double[sizes.length];
        double pricedSize = 0;
        for (int i = 0; i < prices.length; i++) {
            Optional<BigDecimal> price = offerings.get(i).pricePerHour();
            prices[i] = price.map(BigDecimal::doubleValue).orElse(0.0);
            pricedSize += price.isPresent() ? sizes[i] : 0;
        }
        double rate = pricedSize == 0 ? 1 : Arrays.stream(prices).sum() / pricedSize;
        Arrays.setAll(prices, i -> offerings.get(i).pricePerHour().isPresent() ? prices[i] : rate * sizes[i]);
        double dearest = Arrays.stream(prices).reduce(Double.MIN_NORMAL, Math::max);
        // Size decides between equal prices, and keeps a node that is free from being taken for nothing.
        costs = IntStream.of(families)
                .mapToLong(first -> Math.round(prices[first] / dearest * SCALE + 10 * sizes[first]) + 1)
                .toArray();
    }

    public long of(int offering) {
        return costs[offering];
    }

    /** Equal for offerings that differ only in their labels and zones. They cost the same, and are kept in balance. */
    public int familyOf(int offering) {
        return families[offering];
    }

    /** What a pod asks for, in cores. */
    public static double sizeOf(PodInfo pod) {
        return sizeOf(pod.shape().requests(), pod.claims().size());
    }

    /** What a node has, in cores. */
    public static double sizeOf(Offering offering) {
        return RESERVED_CORES + sizeOf(offering.allocatable(), devices(offering));
    }

    private static double sizeOf(Resources resources, long devices) {
        long accelerators = 0;
        for (int i = 0; i < resources.size(); i++) {
            accelerators += Accelerators.isOne(resources.nameAt(i)) ? resources.amountAt(i) : 0;
        }
        return CoreEquivalents.of(resources, (double) Math.max(accelerators, devices));
    }

    private static int[] families(List<Offering> offerings) {
        Map<Object, List<Integer>> firstsByPrice = new HashMap<>();
        int[] families = new int[offerings.size()];
        for (int i = 0; i < families.length; i++) {
            Offering offering = offerings.get(i);
            List<Integer> firsts = firstsByPrice.computeIfAbsent(
                    offering.pricePerHour().map(BigDecimal::doubleValue), unused -> new ArrayList<>());
            families[i] = firsts.stream()
                    .filter(first -> areSimilar(offerings.get(first), offering))
                    .findFirst()
                    .orElse(i);
            if (families[i] == i) {
                firsts.add(i);
            }
        }
        return families;
    }

    private static boolean areSimilar(Offering a, Offering b) {
        return a.group().priority() == b.group().priority()
                && a.group().weight() == b.group().weight()
                && areClose(a.allocatable().milliCpu(), b.allocatable().milliCpu())
                && areClose(a.allocatable().memory(), b.allocatable().memory())
                && Accelerators.in(a.allocatable()).equals(Accelerators.in(b.allocatable()))
                && devices(a) == devices(b)
                && a.taints().equals(b.taints());
    }

    private static boolean areClose(long a, long b) {
        return Math.abs(a - b) <= SIMILAR * (double) Math.max(a, b);
    }

    private static long devices(Offering offering) {
        long devices = 0;
        for (SliceInfo slice : offering.slices()) {
            devices += slice.deviceCount();
        }
        return devices;
    }
}
