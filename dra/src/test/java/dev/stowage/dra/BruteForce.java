package dev.stowage.dra;

import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.Allocation.Access;
import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceConstraint;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.devices.DeviceRequest.Alternative;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.SliceContent;
import dev.stowage.testdata.devices.DeviceCase;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Judges a {@link DeviceCase} by trying every subset of devices for every request. It shares no code with the allocator. */
final class BruteForce {
    private record Use(int claim, DeviceRequest request, Alternative option, DeviceInfo device) {}

    private final SliceContent slice;
    private final List<Allocation.Result> held;
    private final List<ClaimInfo> claims;

    BruteForce(DraSnapshot dra, List<ClaimInfo> claims) {
        this.slice = dra.slicesOn(DeviceCase.NODE).get(0).content();
        this.held = dra.claims().stream()
                .flatMap(claim -> claim.allocation().results().stream())
                .filter(result -> result.access() != Access.ADMIN)
                .toList();
        this.claims = claims;
    }

    boolean hasSolution() {
        return extend(List.of(), 0, 0);
    }

    /** Whether the scheduler can be expected to follow its API here, and so to agree with brute force. */
    boolean isFreeOfQuirks() {
        List<DeviceInfo> partitions = slice.devices().stream()
                .filter(device -> !device.consumesCounters().isEmpty())
                .toList();
        return !hasPartlyEnforcedConstraint()
                && partitions.stream()
                        .noneMatch(
                                device -> isShared(device) || !device.taints().isEmpty())
                && (partitions.isEmpty()
                        || claims.stream()
                                .allMatch(claim -> claim.spec().constraints().isEmpty()));
    }

    boolean hasPartlyEnforcedConstraint() {
        return claims.stream()
                .map(ClaimInfo::spec)
                .anyMatch(spec -> spec.constraints().stream()
                                .anyMatch(constraint -> constraint.kind() == DeviceConstraint.Kind.DISTINCT)
                        && spec.requests().stream()
                                .flatMap(request -> request.alternatives().stream())
                                .anyMatch(option -> option.count().orElse(2) > 1));
    }

    boolean accepts(List<Allocation> allocations) {
        List<Use> uses = new ArrayList<>();
        for (int claim = 0; claim < claims.size(); claim++) {
            for (DeviceRequest request : claims.get(claim).spec().requests()) {
                int met = 0;
                for (Alternative option : request.alternatives()) {
                    List<DeviceInfo> devices = allocations.get(claim).results().stream()
                            .filter(result -> result.request().equals(option.name()))
                            .map(result -> device(result.device()))
                            .toList();
                    if (!devices.isEmpty() && !meets(option, devices)) {
                        return false;
                    }
                    met += devices.isEmpty() ? 0 : 1;
                    for (DeviceInfo device : devices) {
                        uses.add(new Use(claim, request, option, device));
                    }
                }
                if (met != 1) {
                    return false;
                }
            }
        }
        return isLegal(uses);
    }

    /** Whether the claims that are allocated already take more of anything than there is. */
    boolean isOverAllocated() {
        return !amountsSuffice(List.of())
                || slice.devices().stream()
                        .anyMatch(device -> !isShared(device) && holds(device).count() > 1);
    }

    private boolean extend(List<Use> uses, int claim, int index) {
        if (claim == claims.size()) {
            return true;
        }
        if (index == claims.get(claim).spec().requests().size()) {
            return extend(uses, claim + 1, 0);
        }
        DeviceRequest request = claims.get(claim).spec().requests().get(index);
        for (Alternative option : request.alternatives()) {
            for (int subset = 1; subset < 1 << slice.devices().size(); subset++) {
                if (option.count().isPresent()
                        && Integer.bitCount(subset) != option.count().getAsLong()) {
                    continue;
                }
                List<DeviceInfo> devices = BitSet.valueOf(new long[] {subset}).stream()
                        .mapToObj(slice.devices()::get)
                        .toList();
                List<Use> more = Stream.concat(
                                uses.stream(), devices.stream().map(device -> new Use(claim, request, option, device)))
                        .toList();
                if (meets(option, devices) && isLegal(more) && extend(more, claim, index + 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean meets(Alternative option, List<DeviceInfo> devices) {
        List<DeviceInfo> matching = slice.devices().stream()
                .filter(device -> option.selectors().stream()
                        .allMatch(selector -> Long.parseLong(device.properties()
                                        .attributes()
                                        .get("size")
                                        .text())
                                >= Long.parseLong(selector.substring(DeviceCase.SIZE_AT_LEAST.length()))))
                .filter(device -> memory(option, device) + memoryHeld(device) <= memory(device))
                .toList();
        return matching.containsAll(devices)
                && Set.copyOf(devices).size() == option.count().orElse(matching.size())
                && devices.stream()
                        .allMatch(device -> device.taints().isEmpty()
                                || !option.tolerations().isEmpty());
    }

    private boolean isLegal(List<Use> uses) {
        for (int i = 0; i < uses.size(); i++) {
            Use use = uses.get(i);
            Stream<Use> earlier = uses.subList(0, i).stream().filter(other -> other.device.equals(use.device));
            boolean clashes = use.option.adminAccess()
                    ? earlier.anyMatch(other -> other.claim == use.claim)
                    : earlier.findAny().isPresent()
                            || holds(use.device).findAny().isPresent();
            if (clashes && !isShared(use.device)) {
                return false;
            }
        }
        return amountsSuffice(uses)
                && IntStream.range(0, claims.size())
                        .allMatch(claim -> claims.get(claim).spec().constraints().stream()
                                .allMatch(constraint -> respects(uses, claim, constraint)));
    }

    private static boolean respects(List<Use> uses, int claim, DeviceConstraint constraint) {
        List<Use> bound = uses.stream()
                .filter(use -> use.claim == claim
                        && (constraint.requests().isEmpty()
                                || constraint.requests().contains(use.request.name())))
                .toList();
        List<Attribute> values = bound.stream()
                .map(use -> use.device.properties().attributes().get("numa"))
                .toList();
        if (values.stream().anyMatch(Objects::isNull)) {
            return false;
        }
        long different = values.stream().distinct().count();
        return constraint.kind() == DeviceConstraint.Kind.MATCH ? different <= 1 : different == values.size();
    }

    private boolean amountsSuffice(List<Use> uses) {
        Map<String, Long> slots = new HashMap<>();
        for (DeviceInfo device : slice.devices()) {
            List<Use> own =
                    uses.stream().filter(use -> use.device.equals(device)).toList();
            long users = own.size() + holds(device).count();
            if (isShared(device)
                    && memoryHeld(device)
                                    + own.stream()
                                            .mapToLong(use -> memory(use.option, device))
                                            .sum()
                            > memory(device)) {
                return false;
            }
            device.consumesCounters()
                    .forEach(set -> slots.merge(
                            set.name(),
                            set.counters().get("slots").units() * (isShared(device) ? Math.min(1, users) : users),
                            Long::sum));
        }
        return slice.sharedCounters().stream()
                .allMatch(set -> slots.getOrDefault(set.name(), 0L)
                        <= set.counters().get("slots").units());
    }

    private DeviceInfo device(String name) {
        return slice.devices().stream()
                .filter(device -> device.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Stream<Allocation.Result> holds(DeviceInfo device) {
        return held.stream().filter(result -> result.device().equals(device.name()));
    }

    private long memoryHeld(DeviceInfo device) {
        return isShared(device)
                ? holds(device)
                        .mapToLong(result ->
                                result.consumedCapacity().get("memory").units())
                        .sum()
                : 0;
    }

    private static long memory(Alternative option, DeviceInfo device) {
        return option.capacity().isEmpty()
                ? memory(device)
                : option.capacity().get("memory").units();
    }

    private static long memory(DeviceInfo device) {
        return device.properties().capacity().get("memory").value().units();
    }

    private static boolean isShared(DeviceInfo device) {
        return device.properties().allowsMultipleAllocations();
    }
}
