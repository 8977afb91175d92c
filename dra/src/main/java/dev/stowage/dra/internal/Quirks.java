package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceConstraint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Two ways in which the allocator of Kubernetes 1.36 departs from its API. Its verdicts are the ones that count, so
 * both are reproduced. Each makes the answer depend on the path that the search took, which rules out shortcuts.
 *
 * <ul>
 *   <li>It takes a partition's counters before it checks taints and constraints, and keeps them for the rest of the
 *       search if those fail. It also keeps those of a shared partition that it takes back.
 *   <li>For {@code distinctAttribute} it remembers only the latest device of each request, and none after taking one
 *       back.
 * </ul>
 */
final class Quirks {
    private Quirks() {}

    static boolean apply(List<Slot> slots) {
        for (Slot slot : slots) {
            for (Option option : slot.options()) {
                if (canLoseCounters(option)
                        || (!option.ties.isEmpty()
                                && forgetfulTies(option).findAny().isPresent())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The claims without the constraints that are only partly enforced. If these have no solution, nor have those. */
    static List<ClaimInfo> relax(List<ClaimInfo> claims, List<Slot> slots) {
        List<ClaimInfo> relaxed = new ArrayList<>(claims);
        for (Slot slot : slots) {
            slot.options().stream().flatMap(Quirks::forgetfulTies).forEach(tie -> {
                ClaimInfo claim = relaxed.get(slot.claimIndex());
                relaxed.set(
                        slot.claimIndex(),
                        constrainedBy(
                                claim,
                                claim.spec().constraints().stream()
                                        .filter(other -> !other.equals(tie.constraint))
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

    private static boolean canLoseCounters(Option option) {
        for (Unit unit : option.candidates) {
            if (!unit.counterDraw.isEmpty() && (unit.isShared() || !option.ties.isEmpty() || !option.tolerates(unit))) {
                return true;
            }
        }
        return false;
    }

    private static Stream<Tie> forgetfulTies(Option option) {
        return option.ties.stream()
                .filter(tie -> option.count() > 1 && tie.constraint.kind() == DeviceConstraint.Kind.DISTINCT);
    }
}
