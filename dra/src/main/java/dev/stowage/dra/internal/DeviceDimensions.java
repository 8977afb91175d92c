package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.ObjectKey;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Reduces claims to numbers that add up, for ordering pods and bounding node counts. Each dimension puts a weight on
 * devices; a request then takes at least its lightest candidates, under its lightest option. Shared claims, admin access
 * and devices that other nodes can reach weigh nothing.
 */
public final class DeviceDimensions {
    /** What a pod asks for, with those of its extended resources that the node does not advertise itself. */
    public record Demand(ObjectKey pod, List<PodClaim> claims, SortedMap<String, Long> extendedResources) {}

    /** A driver's counter or consumable capacity, summed over the node. */
    private record Amount(String driver, String name) {}

    private final ReachableDevices reachable;
    private final List<List<ResolvedRequest>> slotsByPod = new ArrayList<>();
    private final List<DeviceDimension> dimensions = new ArrayList<>();

    DeviceDimensions(ClaimSolver solver, NodeDevices node, List<Demand> pods) {
        this.reachable = solver.reachable(node);
        for (Demand pod : pods) {
            try {
                slotsByPod.add(
                        reachable.devices.isEmpty() ? List.of() : solver.slots(reachable, ownClaims(node.view(), pod)));
            } catch (SearchStopped neverFits) {
                slotsByPod.add(List.of());
            }
        }
        addDeviceCounts();
        addAmounts();
    }

    List<DeviceDimension> all() {
        return List.copyOf(dimensions);
    }

    private static List<ClaimInfo> ownClaims(DeviceView view, Demand pod) {
        return Stream.concat(
                        pod.claims.stream().map(entry -> view.claim(pod.pod, entry)),
                        Stream.of(ExtendedResourceClaims.of(view, pod.pod, pod.extendedResources)))
                .filter(Objects::nonNull)
                .filter(claim -> claim.isOwnedBy(pod.pod) && !claim.isAllocated())
                .distinct()
                .toList();
    }

    /** One dimension for each driver's devices, and one for each set of devices that a request is confined to. */
    private void addDeviceCounts() {
        Map<Set<DeviceState>, String> sets = new LinkedHashMap<>();
        List<ResolvedRequest> slots = slotsByPod.stream().flatMap(List::stream).toList();
        countable(slots.stream().flatMap(slot -> slot.options().stream())).stream()
                .collect(Collectors.groupingBy(device -> device.pool.driver(), TreeMap::new, Collectors.toSet()))
                .forEach((driver, devices) -> sets.put(devices, driver));
        for (ResolvedRequest slot : slots) {
            Set<DeviceState> devices = countable(slot.options().stream());
            if (!devices.isEmpty()) {
                sets.computeIfAbsent(
                        devices, key -> key.iterator().next().pool.driver() + " (subset " + sets.size() + ")");
            }
        }
        sets.forEach((devices, name) -> add(
                name,
                BigDecimal.valueOf(devices.size()),
                (option, device) -> devices.contains(device) ? BigDecimal.ONE : BigDecimal.ZERO));
    }

    private static Set<DeviceState> countable(Stream<ResolvedAlternative> options) {
        return options.filter(option -> !option.request.adminAccess())
                .flatMap(option -> usable(option).stream())
                .filter(device -> device.isLocal() && !device.isShared())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void addAmounts() {
        Map<Amount, BigDecimal> totals = new LinkedHashMap<>();
        Set<AmountsLeft> counted = new HashSet<>();
        for (DeviceState device : reachable.devices) {
            AmountsLeft account = accountOf(device);
            if (device.isLocal() && counted.add(account)) {
                for (int i = 0; i < account.size(); i++) {
                    totals.merge(
                            new Amount(device.pool.driver(), account.name(i)),
                            account.left(i).toBigDecimal(),
                            BigDecimal::add);
                }
            }
        }
        totals.forEach((amount, total) ->
                add(amount.driver + "/" + amount.name, total, (option, device) -> drawn(amount, option, device)));
    }

    /** A shared device's counters are drawn once for all its holders, so only its capacity adds up. */
    private static AmountsLeft accountOf(DeviceState device) {
        return device.isShared() ? device.capacity : device.counters;
    }

    private static BigDecimal drawn(Amount amount, ResolvedAlternative option, DeviceState device) {
        // What All takes of shared devices shrinks as they fill up.
        if (!device.isLocal()
                || !device.pool.driver().equals(amount.driver)
                || (option.wantsAll() && device.isShared())) {
            return BigDecimal.ZERO;
        }
        return (device.isShared() ? option.share(device) : device.counterDraw)
                .parts().stream()
                        .filter(part -> accountOf(device).name(part.position()).equals(amount.name))
                        .map(part -> part.amount().toBigDecimal())
                        .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private void add(
            String name, BigDecimal capacity, BiFunction<ResolvedAlternative, DeviceState, BigDecimal> weight) {
        List<BigDecimal> demands = slotsByPod.stream()
                .map(slots ->
                        slots.stream().map(slot -> lightest(slot, weight)).reduce(BigDecimal.ZERO, BigDecimal::add))
                .toList();
        int shift = decimalShift(capacity, demands);
        long[] whole = demands.stream()
                .mapToLong(demand -> roundDown(demand.min(capacity), shift))
                .toArray();
        DeviceDimension dimension = new DeviceDimension(name, roundDown(capacity, shift), whole);
        if (LongStream.of(whole).anyMatch(demand -> demand > 0)
                && dimensions.stream().noneMatch(known -> known.implies(dimension))) {
            dimensions.add(dimension);
        }
    }

    private static BigDecimal lightest(
            ResolvedRequest slot, BiFunction<ResolvedAlternative, DeviceState, BigDecimal> weight) {
        return slot.options().stream()
                .filter(option ->
                        option.wantsAll() ? option.count() > 0 : usable(option).size() >= option.count())
                .map(option -> option.request.adminAccess()
                        ? BigDecimal.ZERO
                        : usable(option).stream()
                                .map(device -> weight.apply(option, device))
                                .sorted()
                                .limit(option.count())
                                .reduce(BigDecimal.ZERO, BigDecimal::add))
                .min(Comparator.naturalOrder())
                .orElse(BigDecimal.ZERO);
    }

    private static List<DeviceState> usable(ResolvedAlternative option) {
        return option.candidates.stream()
                .filter(device -> option.canUse(device) && option.satisfiesConstraints(device))
                .toList();
    }

    /** Counts in thousandths where there are fractions, and in larger units where sums over many pods could overflow. */
    private static int decimalShift(BigDecimal capacity, List<BigDecimal> demands) {
        boolean fractions =
                demands.stream().anyMatch(demand -> demand.stripTrailingZeros().scale() > 0);
        return Math.min(fractions ? 3 : 0, 13 - (capacity.precision() - capacity.scale()));
    }

    private static long roundDown(BigDecimal value, int shift) {
        return value.scaleByPowerOfTen(shift).setScale(0, RoundingMode.FLOOR).longValueExact();
    }
}
