package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import java.util.ArrayList;
import java.util.List;

/** A request to be met, by the first of its options that leads to a solution. */
record Slot(int claimIndex, List<Option> options) {
    /** The most devices that one claim can hold. */
    static final int MAX_DEVICES = 32;

    /** The requests of all the claims, in order. */
    static List<Slot> of(List<ClaimInfo> claims, Inventory inventory, SelectorCache selectors) {
        List<Slot> slots = new ArrayList<>();
        for (int index = 0; index < claims.size(); index++) {
            ClaimInfo claim = claims.get(index);
            List<Tie> ties = new ArrayList<>(0);
            claim.spec().constraints().forEach(constraint -> ties.add(new Tie(constraint, inventory.units)));
            long fewest = 0;
            for (DeviceRequest request : claim.spec().requests()) {
                List<Option> options = new ArrayList<>(request.alternatives().size());
                for (DeviceRequest.Alternative alternative : request.alternatives()) {
                    List<Tie> binding = ties.isEmpty()
                            ? List.of()
                            : ties.stream()
                                    .filter(tie -> tie.constraint.binds(request, alternative))
                                    .toList();
                    options.add(new Option(index, claim, alternative, binding, inventory, selectors));
                }
                Slot slot = new Slot(index, options);
                slots.add(slot);
                fewest += Math.min(slot.fewestDevices(), Integer.MAX_VALUE);
            }
            if (fewest > MAX_DEVICES) {
                throw Stop.failed("claim " + claim.key() + ": number of requested devices " + fewest
                        + " exceeds the claim limit of " + MAX_DEVICES);
            }
        }
        return slots;
    }

    long fewestDevices() {
        long fewest = Long.MAX_VALUE;
        for (Option option : options) {
            fewest = Math.min(fewest, option.count());
        }
        return fewest;
    }

    boolean canFail() {
        return options.stream().anyMatch(Option::canFail);
    }
}
