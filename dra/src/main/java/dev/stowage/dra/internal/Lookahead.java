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
    private record Need(int count, BitSet units, List<Tie> ties) {
        Need or(Need other) {
            BitSet either = (BitSet) units.clone();
            either.or(other.units);
            return new Need(
                    Math.min(count, other.count),
                    either,
                    ties.stream().filter(other.ties::contains).toList());
        }
    }

    private final Budget budget;
    private final List<Need> needs = new ArrayList<>();

    /** The devices that can serve more than one pick, for which counting says nothing. */
    private final BitSet reusable = new BitSet();

    private final Map<String, Double> amountsNeeded = new HashMap<>();
    private final Map<Account, BitSet> positionsDrawnOn = new LinkedHashMap<>();

    Lookahead(Budget budget) {
        this.budget = budget;
    }

    /** False if the option's missing devices, from a position on, and the later requests cannot all be found. */
    boolean allows(Option current, int missing, int from, List<Slot> later) {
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
    private boolean add(List<Option> options, ToIntFunction<Option> counts, int from) {
        Need need = null;
        Map<String, Double> least = null;
        for (Option option : options) {
            int count = counts.applyAsInt(option);
            List<Unit> usable = usable(option, from);
            BitSet units = new BitSet();
            usable.forEach(unit -> units.set(unit.index));
            if (count == 0
                    || usable.size() < count
                    || option.ties.stream().anyMatch(tie -> tie.mostOf(units) < count)) {
                continue;
            }
            Need own = new Need(count, units, option.ties);
            need = need == null ? own : need.or(own);
            for (Unit unit : usable) {
                reusable.set(unit.index, reusable.get(unit.index) || unit.isShared() || option.request.adminAccess());
                least = lower(least, amounts(option, unit, count));
            }
        }
        if (need == null || least == null) {
            return false;
        }
        needs.add(need);
        least.forEach((name, amount) -> amountsNeeded.merge(name, amount, Double::sum));
        return true;
    }

    private List<Unit> usable(Option option, int from) {
        budget.spend(option.candidates.size() - from);
        return option.candidates.subList(from, option.candidates.size()).stream()
                .filter(unit -> option.canUse(unit) && option.satisfiesConstraints(unit))
                .toList();
    }

    /** What so many devices like this one would take. A shared device's counters may be paid for already. */
    private Map<String, Double> amounts(Option option, Unit unit, int count) {
        Account account = unit.isShared() ? unit.capacity : unit.counters;
        Draw draw = unit.isShared() ? option.share(unit) : unit.counterDraw;
        budget.spend(draw.parts().size());
        Map<String, Double> amounts = new HashMap<>();
        for (Draw.Part part : draw.parts()) {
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
        List<Need> exclusive =
                needs.stream().filter(need -> !need.units.intersects(reusable)).toList();
        BitSet all = new BitSet();
        exclusive.forEach(need -> all.or(need.units));
        return holds(all, exclusive) && exclusive.stream().allMatch(need -> holds(need.units, exclusive));
    }

    private boolean holds(BitSet units, List<Need> exclusive) {
        budget.spend(exclusive.size());
        long inside = 0;
        for (Need need : exclusive) {
            BitSet outside = (BitSet) need.units.clone();
            outside.andNot(units);
            inside += Math.max(0, need.count - outside.cardinality());
        }
        return inside <= units.cardinality();
    }

    private boolean hasEnoughForConstraints() {
        return needs.stream().flatMap(need -> need.ties.stream()).distinct().allMatch(tie -> {
            BitSet units = new BitSet();
            long count = 0;
            for (Need need : needs) {
                if (need.ties.contains(tie)) {
                    units.or(need.units);
                    count += need.count;
                }
            }
            boolean oneDeviceMayDo = tie.constraint.kind() == DeviceConstraint.Kind.MATCH && units.intersects(reusable);
            return oneDeviceMayDo || count <= tie.mostOf(units);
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
