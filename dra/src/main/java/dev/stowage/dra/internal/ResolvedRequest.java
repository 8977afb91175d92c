package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import java.util.ArrayList;
import java.util.List;

/** A request to be met, by the first of its options that leads to a solution. */
record ResolvedRequest(int claimIndex, List<ResolvedAlternative> options) {
    /** The most devices that one claim can hold. */
    static final int MAX_DEVICES = 32;

    /** The requests of all the claims, in order. */
    static List<ResolvedRequest> of(List<ClaimInfo> claims, ReachableDevices reachable, SelectorCache selectors) {
        List<ResolvedRequest> slots = new ArrayList<>();
        for (int index = 0; index < claims.size(); index++) {
            ClaimInfo claim = claims.get(index);
            List<ConstraintState> constraints = new ArrayList<>(0);
            claim.spec()
                    .constraints()
                    .forEach(constraint -> constraints.add(new ConstraintState(constraint, reachable)));
            long fewest = 0;
            for (DeviceRequest request : claim.spec().requests()) {
                List<ResolvedAlternative> options =
                        new ArrayList<>(request.alternatives().size());
                for (DeviceRequest.Alternative alternative : request.alternatives()) {
                    List<ConstraintState> binding = constraints.isEmpty()
                            ? List.of()
                            : constraints.stream()
                                    .filter(constraint -> constraint.spec.binds(request, alternative))
                                    .toList();
                    options.add(new ResolvedAlternative(index, claim, alternative, binding, reachable, selectors));
                }
                ResolvedRequest slot = new ResolvedRequest(index, options);
                slots.add(slot);
                fewest += Math.min(slot.fewestDevices(), Integer.MAX_VALUE);
            }
            if (fewest > MAX_DEVICES) {
                throw SearchStopped.failed("claim " + claim.key() + ": number of requested devices " + fewest
                        + " exceeds the claim limit of " + MAX_DEVICES);
            }
        }
        return slots;
    }

    long fewestDevices() {
        long fewest = Long.MAX_VALUE;
        for (ResolvedAlternative option : options) {
            fewest = Math.min(fewest, option.count());
        }
        return fewest;
    }

    boolean canFail() {
        return options.stream().anyMatch(ResolvedAlternative::canFail);
    }
}
