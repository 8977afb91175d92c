package dev.stowage.dra.internal;

import dev.stowage.dra.AllocationOutcome;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceConstraint;
import dev.stowage.snapshot.internal.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Works out why claims cannot be met on a node, from the plainest cause to the most involved. */
final class RefusalDetails {
    private final ClaimSolver solver;
    private final NodeDevices node;

    RefusalDetails(ClaimSolver solver, NodeDevices node) {
        this.solver = solver;
        this.node = node;
    }

    List<String> of(List<ClaimInfo> claims) {
        ReachableDevices reachable = solver.reachable(node);
        List<ResolvedRequest> slots = solver.slots(reachable, claims);
        List<String> lines = new ArrayList<>();
        for (ResolvedRequest slot : slots) {
            List<DeviceShortage> shortages = slot.options().stream()
                    .map(option -> new DeviceShortage(option, reachable))
                    .toList();
            if (shortages.stream().allMatch(DeviceShortage::exists)) {
                shortages.forEach(shortage -> lines.add(shortage.describe()));
            }
        }
        if (lines.isEmpty()
                && AllocatorFaults.losesCounters(node)
                && AllocatorFaults.apply(node, slots)
                && isMissed(AllocatorFaults.relax(claims, slots))) {
            lines.add(
                    "there are free devices for every request, but the scheduler misses them: it keeps the shared counters"
                            + " of the partitions that it passes over for a taint or constraint");
        }
        if (lines.isEmpty()) {
            claims.stream()
                    .filter(claim -> !claim.spec().constraints().isEmpty())
                    .forEach(claim -> lines.addAll(constraintsAtFault(claim, slots)));
        }
        if (lines.isEmpty()) {
            lines.add(competition(slots));
        }
        reachable.pools.stream()
                .filter(pool -> !pool.isUsable())
                .map(RefusalDetails::describe)
                .forEach(lines::add);
        return List.copyOf(lines);
    }

    /** The constraints that each defeat a claim which could be met without any; or all, if it takes them together. */
    private List<String> constraintsAtFault(ClaimInfo claim, List<ResolvedRequest> slots) {
        List<DeviceConstraint> constraints = claim.spec().constraints();
        if (!isRefused(claim, constraints) || isRefused(claim, List.of())) {
            return List.of();
        }
        List<String> lines = constraints.stream()
                .filter(constraint -> isRefused(claim, List.of(constraint)))
                .map(constraint -> "claim " + claim.key() + ": enough devices are free, but not with " + constraint
                        + "; " + valuesOf(constraint, claim, slots))
                .toList();
        return lines.isEmpty()
                ? List.of("claim " + claim.key() + ": enough devices are free, but not with all of "
                        + Phrases.list(constraints))
                : lines;
    }

    private boolean isRefused(ClaimInfo claim, List<DeviceConstraint> constraints) {
        return solver.solve(node, List.of(AllocatorFaults.constrainedBy(claim, constraints)))
                instanceof AllocationOutcome.Unavailable;
    }

    private boolean isMissed(List<ClaimInfo> relaxed) {
        return solver.solve(node, relaxed) instanceof AllocationOutcome.Unavailable
                && solver.hasSolution(node, relaxed);
    }

    private static String valuesOf(DeviceConstraint constraint, ClaimInfo claim, List<ResolvedRequest> slots) {
        String name = constraint.attribute().substring(constraint.attribute().indexOf('/') + 1);
        SortedMap<String, Long> counts = slots.stream()
                .flatMap(slot -> slot.options().stream())
                .filter(option -> option.claim.key().equals(claim.key())
                        && option.constraints.stream().anyMatch(state -> state.spec.equals(constraint)))
                .flatMap(option -> option.candidates.stream().filter(option::canUse))
                .distinct()
                .map(device -> Optional.ofNullable(device.info.properties().attribute(constraint.attribute()))
                        .map(value -> "with " + name + "=" + value)
                        .orElse("without " + name))
                .collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()));
        return "the free ones are "
                + Phrases.list(counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .toList());
    }

    private static String competition(List<ResolvedRequest> slots) {
        List<ResolvedAlternative> options =
                slots.stream().flatMap(slot -> slot.options().stream()).toList();
        List<DeviceState> free = options.stream()
                .flatMap(option -> option.candidates.stream().filter(option::canUse))
                .distinct()
                .toList();
        long needed = slots.stream().mapToLong(ResolvedRequest::fewestDevices).sum();
        String cause = "";
        if (free.stream().anyMatch(device -> !device.counterDraw.isEmpty()) && needed <= free.size()) {
            cause = ", but they are partitions that draw on the same counters";
        } else if (free.stream().anyMatch(DeviceState::isShared)) {
            cause = ", but too little of their capacity is left for all";
        } else if (needed <= free.size()) {
            cause = ", but no choice among them meets every request and constraint at once";
        }
        return (slots.size() == 1
                        ? options.get(0) + " needs "
                        : "the " + slots.size() + " requests of "
                                + Phrases.list(options.stream()
                                        .map(option -> "claim " + option.claim.key())
                                        .distinct()
                                        .toList())
                                + " together need ")
                + Phrases.count(needed, "device") + "; " + free.size() + " that match "
                + (free.size() == 1 ? "is" : "are") + " free" + cause;
    }

    private static String describe(ResourcePool pool) {
        return "pool " + pool.id() + " gives no devices: "
                + (pool.isComplete()
                        ? pool.shape().problem()
                        : "generation " + pool.slices().get(0).generation() + " has "
                                + Phrases.count(pool.slices().size(), "slice") + " and should have "
                                + pool.slices().get(0).sliceCount());
    }
}
