package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.internal.Phrases;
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
final class DeviceShortage {
    private final ResolvedAlternative option;
    private final List<DeviceState> reachable;
    private final List<DeviceState> matching;
    private final List<DeviceState> free;

    DeviceShortage(ResolvedAlternative option, ReachableDevices node) {
        this.option = option;
        this.reachable = node.devices;
        this.matching = reachable.stream()
                .filter(device -> option.filter.test(device).kind() == SelectorResult.Kind.YES)
                .toList();
        this.free = option.candidates.stream().filter(option::canUse).toList();
    }

    boolean exists() {
        return free.size() < Math.max(1, option.count()) || option.count() > ResolvedRequest.MAX_DEVICES;
    }

    String describe() {
        String wanted = option + ": needs "
                + (option.wantsAll() ? "all matching devices" : Phrases.count(option.count(), "device")) + " of class "
                + option.deviceClass.name() + "; ";
        if (option.count() > ResolvedRequest.MAX_DEVICES) {
            return wanted + "a claim holds at most " + ResolvedRequest.MAX_DEVICES;
        }
        if (matching.isEmpty()) {
            return wanted + whyNoneMatch();
        }
        List<String> facts = new ArrayList<>();
        facts.add(matching.size() + (matching.size() == 1 ? " matches, " : " match, ") + free.size() + " free");
        List<DeviceState> rest = new ArrayList<>(matching);
        rest.removeAll(new HashSet<>(free));
        note(facts, rest, device -> option.capacityWanted(device) == null, devices -> "cannot give " + amounts());
        note(facts, rest, device -> !option.isFree(device), devices -> "held by " + holders(devices));
        note(facts, rest, device -> !option.tolerates(device), devices -> "tainted " + taints(devices));
        note(
                facts,
                rest,
                device -> !device.hasCountersLeft(),
                devices -> "short of counters used by " + holders(partitionsBeside(devices)));
        note(facts, rest, device -> true, devices -> "with too little capacity left by " + holders(devices));
        return wanted + String.join("; ", facts);
    }

    private String whyNoneMatch() {
        if (reachable.isEmpty()) {
            return "the node has no devices";
        }
        List<DeviceState> ofClass =
                reachable.stream().filter(option.filter::isOfClass).toList();
        return ofClass.isEmpty()
                ? "the node has " + Phrases.count(reachable.size(), "device") + ", none of that class"
                : "the node has " + ofClass.size() + ", none matching "
                        + Phrases.list(ofClass.stream()
                                .map(device -> "`" + option.filter.obstacle(device) + "`")
                                .distinct()
                                .toList());
    }

    /** Accounts for those of the remaining devices that have one obstacle. */
    private static void note(
            List<String> facts,
            List<DeviceState> rest,
            Predicate<DeviceState> obstacle,
            Function<List<DeviceState>, String> words) {
        List<DeviceState> affected = rest.stream().filter(obstacle).toList();
        if (!affected.isEmpty()) {
            facts.add(affected.size() + " " + words.apply(affected));
            rest.removeIf(obstacle);
        }
    }

    private String amounts() {
        return option.request.capacity().isEmpty()
                ? "the default capacity"
                : Phrases.list(option.request.capacity().entrySet().stream()
                        .map(amount -> amount.getValue() + " of " + amount.getKey())
                        .toList());
    }

    private String taints(List<DeviceState> devices) {
        return Phrases.list(devices.stream()
                .flatMap(device -> device.info.taints().stream())
                .filter(taint -> taint.repels(option.request.tolerations()))
                .distinct()
                .toList());
    }

    private List<DeviceState> partitionsBeside(List<DeviceState> devices) {
        Set<List<Object>> sets =
                devices.stream().flatMap(DeviceShortage::counterSets).collect(Collectors.toSet());
        return reachable.stream()
                .filter(device -> counterSets(device).anyMatch(sets::contains))
                .toList();
    }

    private static Stream<List<Object>> counterSets(DeviceState device) {
        return device.info.consumesCounters().stream().map(set -> List.of(device.pool, set.name()));
    }

    private static String holders(List<DeviceState> devices) {
        List<ObjectKey> claims = devices.stream()
                .flatMap(device -> device.holds.stream())
                .map(PoolUsage.Hold::claim)
                .distinct()
                .sorted()
                .toList();
        return claims.isEmpty() ? "other devices" : (claims.size() == 1 ? "claim " : "claims ") + Phrases.list(claims);
    }
}
