package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceConstraint;
import dev.stowage.snapshot.model.Behaviour;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Two ways in which older allocators depart from their API. Their verdicts are the ones that count, so both are
 * reproduced for the versions that have them. Each makes the answer depend on the path that the search took, which rules out shortcuts.
 *
 * <ul>
 *   <li>It takes a partition's counters before it checks taints and constraints, and keeps them for the rest of the
 *       search if those fail. It also keeps those of a shared partition that it takes back.
 *   <li>For {@code distinctAttribute} it remembers only the latest device of each request, and none after taking one
 *       back.
 * </ul>
 */
final class AllocatorFaults {
    private AllocatorFaults() {}

    static boolean apply(NodeDevices node, List<ResolvedRequest> slots) {
        for (ResolvedRequest slot : slots) {
            for (ResolvedAlternative option : slot.options()) {
                if ((losesCounters(node) && canLoseCounters(option))
                        || (!option.constraints.isEmpty()
                                && partlyEnforced(option).findAny().isPresent())) {
                    return true;
                }
            }
        }
        return false;
    }

    static boolean losesCounters(NodeDevices node) {
        return !node.has(Behaviour.COUNTERS_GIVEN_BACK);
    }

    /** The claims without the constraints that are only partly enforced. If these have no solution, nor have those. */
    static List<ClaimInfo> relax(List<ClaimInfo> claims, List<ResolvedRequest> slots) {
        List<ClaimInfo> relaxed = new ArrayList<>(claims);
        for (ResolvedRequest slot : slots) {
            slot.options().stream().flatMap(AllocatorFaults::partlyEnforced).forEach(constraint -> {
                ClaimInfo claim = relaxed.get(slot.claimIndex());
                relaxed.set(
                        slot.claimIndex(),
                        constrainedBy(
                                claim,
                                claim.spec().constraints().stream()
                                        .filter(other -> !other.equals(constraint.spec))
                                        .toList()));
            });
        }
        return relaxed;
    }

    /** The claim with other constraints than its own. */
    static ClaimInfo constrainedBy(ClaimInfo claim, List<DeviceConstraint> constraints) {
        return new ClaimInfo(
                claim.key(),
                null,
                new ClaimSpec(claim.spec().requests(), constraints, List.of()),
                null,
                List.of(),
                Set.of());
    }

    private static boolean canLoseCounters(ResolvedAlternative option) {
        for (DeviceState device : option.candidates) {
            if (!device.counterDraw.isEmpty()
                    && (device.isShared() || !option.constraints.isEmpty() || !option.tolerates(device))) {
                return true;
            }
        }
        return false;
    }

    private static Stream<ConstraintState> partlyEnforced(ResolvedAlternative option) {
        return option.constraints.stream().filter(constraint -> option.count() > 1 && constraint.forgetful);
    }
}
