package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DeviceConstraint;
import dev.stowage.snapshot.model.Quantity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Proves by counting that the rest of a search cannot succeed. An instance serves for one question. */
final class Lookahead {
    /** Sums are approximate, so only a clear excess counts. */
    private static final double TOLERANCE = 1 + 1e-9;

    /** A request needs at least {@code count} of these devices, under these constraints whichever option it takes. */
    private record Need(int count, BitSet devices, List<ConstraintState> constraints) {
        Need or(Need other) {
            BitSet either = (BitSet) devices.clone();
            either.or(other.devices);
            return new Need(
                    Math.min(count, other.count),
                    either,
                    constraints.stream().filter(other.constraints::contains).toList());
        }
    }

    private final SearchBudget budget;
    private final List<Need> needs = new ArrayList<>();

    /** The devices that can serve more than one pick, for which counting says nothing. */
    private final BitSet reusable = new BitSet();

    private final Map<String, Double> amountsNeeded = new HashMap<>();
    private final Map<AmountsLeft, BitSet> positionsDrawnOn = new LinkedHashMap<>();

    Lookahead(SearchBudget budget) {
        this.budget = budget;
    }

    /** False if the option's missing devices, from a position on, and the later requests cannot all be found. */
    boolean allows(ResolvedAlternative current, int missing, int from, List<ResolvedRequest> later) {
        if (current.canFail()) {
            return true;
        }
        if (!add(List.of(current), option -> missing, from)) {
            return false;
        }
        // A plain search would run into an error before it saw that a request behind it cannot be met.
        for (int i = 0; i < later.size() && !later.get(i).canFail(); i++) {
            if (!add(later.get(i).options(), option -> (int) Math.min(option.count(), Integer.MAX_VALUE), 0)) {
                return false;
            }
        }
        return hasEnoughDevices() && hasEnoughForConstraints() && hasEnoughAmounts();
    }

    /** Notes what a request needs whichever option it takes; false if it can take none. */
    private boolean add(List<ResolvedAlternative> options, ToIntFunction<ResolvedAlternative> counts, int from) {
        Need need = null;
        Map<String, Double> least = null;
        for (ResolvedAlternative option : options) {
            int count = counts.applyAsInt(option);
            List<DeviceState> usable = usable(option, from);
            BitSet devices = new BitSet();
            usable.forEach(device -> devices.set(device.index));
            if (count == 0
                    || usable.size() < count
                    || option.constraints.stream().anyMatch(constraint -> constraint.mostOf(devices) < count)) {
                continue;
            }
            Need own = new Need(count, devices, option.constraints);
            need = need == null ? own : need.or(own);
            for (DeviceState device : usable) {
                reusable.set(
                        device.index, reusable.get(device.index) || device.isShared() || option.request.adminAccess());
                least = lower(least, amounts(option, device, count));
            }
        }
        if (need == null || least == null) {
            return false;
        }
        needs.add(need);
        least.forEach((name, amount) -> amountsNeeded.merge(name, amount, Double::sum));
        return true;
    }

    private List<DeviceState> usable(ResolvedAlternative option, int from) {
        budget.spend(option.candidates.size() - from);
        return option.candidates.subList(from, option.candidates.size()).stream()
                .filter(device -> option.canUse(device) && option.satisfiesConstraints(device))
                .toList();
    }

    /** What so many devices like this one would take. A shared device's counters may be paid for already. */
    private Map<String, Double> amounts(ResolvedAlternative option, DeviceState device, int count) {
        AmountsLeft account = device.isShared() ? device.capacity : device.counters;
        Consumption draw = device.isShared() ? option.share(device) : device.counterDraw;
        budget.spend(draw.parts().size());
        Map<String, Double> amounts = new HashMap<>();
        for (Consumption.Part part : draw.parts()) {
            amounts.merge(account.name(part.position()), count * approximate(part.amount()), Double::sum);
            positionsDrawnOn.computeIfAbsent(account, key -> new BitSet()).set(part.position());
        }
        return amounts;
    }

    private static Map<String, Double> lower(@Nullable Map<String, Double> least, Map<String, Double> amounts) {
        if (least == null) {
            return amounts;
        }
        least.replaceAll((name, amount) -> Math.min(amount, amounts.getOrDefault(name, 0.0)));
        return least;
    }

    /** Hall's condition, on each request's devices and on all of them together. */
    private boolean hasEnoughDevices() {
        List<Need> exclusive = needs.stream()
                .filter(need -> !need.devices.intersects(reusable))
                .toList();
        BitSet all = new BitSet();
        exclusive.forEach(need -> all.or(need.devices));
        return holds(all, exclusive) && exclusive.stream().allMatch(need -> holds(need.devices, exclusive));
    }

    private boolean holds(BitSet devices, List<Need> exclusive) {
        budget.spend(exclusive.size());
        long inside = 0;
        for (Need need : exclusive) {
            BitSet outside = (BitSet) need.devices.clone();
            outside.andNot(devices);
            inside += Math.max(0, need.count - outside.cardinality());
        }
        return inside <= devices.cardinality();
    }

    private boolean hasEnoughForConstraints() {
        return needs.stream()
                .flatMap(need -> need.constraints.stream())
                .distinct()
                .allMatch(constraint -> {
                    BitSet devices = new BitSet();
                    long count = 0;
                    for (Need need : needs) {
                        if (need.constraints.contains(constraint)) {
                            devices.or(need.devices);
                            count += need.count;
                        }
                    }
                    boolean oneDeviceMayDo =
                            constraint.spec.kind() == DeviceConstraint.Kind.MATCH && devices.intersects(reusable);
                    return oneDeviceMayDo || count <= constraint.mostOf(devices);
                });
    }

    private boolean hasEnoughAmounts() {
        Map<String, Double> left = new HashMap<>();
        positionsDrawnOn.forEach((account, positions) -> positions.stream()
                .forEach(position ->
                        left.merge(account.name(position), approximate(account.left(position)), Double::sum)));
        return amountsNeeded.entrySet().stream()
                .allMatch(needed -> needed.getValue() <= left.getOrDefault(needed.getKey(), 0.0) * TOLERANCE);
    }

    private static double approximate(Quantity quantity) {
        return (double) quantity.units() + quantity.nanos() / 1e9;
    }
}
