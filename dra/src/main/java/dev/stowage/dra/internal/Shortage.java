package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts what stands between one option and its devices, as if the pod asked for nothing else. */
final class Shortage {
    private final Option option;
    private final List<Unit> reachable;
    private final List<Unit> matching;
    private final List<Unit> free;

    Shortage(Option option, Inventory inventory) {
        this.option = option;
        this.reachable = inventory.units;
        this.matching = reachable.stream()
                .filter(unit -> option.filter.test(unit).kind() == Match.Kind.YES)
                .toList();
        this.free = option.candidates.stream().filter(option::canUse).toList();
    }

    boolean exists() {
        return free.size() < Math.max(1, option.count()) || option.count() > Slot.MAX_DEVICES;
    }

    String describe() {
        String wanted = option + ": needs "
                + (option.wantsAll() ? "all matching devices" : Words.count(option.count(), "device")) + " of class "
                + option.deviceClass.name() + "; ";
        if (option.count() > Slot.MAX_DEVICES) {
            return wanted + "a claim holds at most " + Slot.MAX_DEVICES;
        }
        if (matching.isEmpty()) {
            return wanted + whyNoneMatch();
        }
        List<String> facts = new ArrayList<>();
        facts.add(matching.size() + (matching.size() == 1 ? " matches, " : " match, ") + free.size() + " free");
        List<Unit> rest = new ArrayList<>(matching);
        rest.removeAll(new HashSet<>(free));
        note(facts, rest, unit -> option.capacityWanted(unit) == null, units -> "cannot give " + amounts());
        note(facts, rest, unit -> !option.isFree(unit), units -> "held by " + holders(units));
        note(facts, rest, unit -> !option.tolerates(unit), units -> "tainted " + taints(units));
        note(
                facts,
                rest,
                unit -> !unit.hasCountersLeft(),
                units -> "short of counters used by " + holders(partitionsBeside(units)));
        note(facts, rest, unit -> true, units -> "with too little capacity left by " + holders(units));
        return wanted + String.join("; ", facts);
    }

    private String whyNoneMatch() {
        if (reachable.isEmpty()) {
            return "the node has no devices";
        }
        List<Unit> ofClass = reachable.stream().filter(option.filter::isOfClass).toList();
        return ofClass.isEmpty()
                ? "the node has " + Words.count(reachable.size(), "device") + ", none of that class"
                : "the node has " + ofClass.size() + ", none matching "
                        + Words.list(ofClass.stream()
                                .map(unit -> "`" + option.filter.obstacle(unit) + "`")
                                .distinct()
                                .toList());
    }

    /** Accounts for those of the remaining devices that have one obstacle. */
    private static void note(
            List<String> facts, List<Unit> rest, Predicate<Unit> obstacle, Function<List<Unit>, String> words) {
        List<Unit> affected = rest.stream().filter(obstacle).toList();
        if (!affected.isEmpty()) {
            facts.add(affected.size() + " " + words.apply(affected));
            rest.removeIf(obstacle);
        }
    }

    private String amounts() {
        return option.request.capacity().isEmpty()
                ? "the default capacity"
                : Words.list(option.request.capacity().entrySet().stream()
                        .map(amount -> amount.getValue() + " of " + amount.getKey())
                        .toList());
    }

    private String taints(List<Unit> units) {
        return Words.list(units.stream()
                .flatMap(unit -> unit.device.taints().stream())
                .filter(taint -> taint.repels(option.request.tolerations()))
                .distinct()
                .toList());
    }

    private List<Unit> partitionsBeside(List<Unit> units) {
        Set<List<Object>> sets = units.stream().flatMap(Shortage::counterSets).collect(Collectors.toSet());
        return reachable.stream()
                .filter(unit -> counterSets(unit).anyMatch(sets::contains))
                .toList();
    }

    private static Stream<List<Object>> counterSets(Unit unit) {
        return unit.device.consumesCounters().stream().map(set -> List.of(unit.pool, set.name()));
    }

    private static String holders(List<Unit> units) {
        List<ObjectKey> claims = units.stream()
                .flatMap(unit -> unit.holds.stream())
                .map(PoolUsage.Hold::claim)
                .distinct()
                .sorted()
                .toList();
        return claims.isEmpty() ? "other devices" : (claims.size() == 1 ? "claim " : "claims ") + Words.list(claims);
    }
}
