package dev.stowage.dra.internal;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.devices.Capacity;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Taint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One alternative of a request, resolved against a node's devices. */
final class Option {
    final int claimIndex;
    final ClaimInfo claim;
    final DeviceRequest.Alternative request;
    final DeviceClassInfo deviceClass;
    final Filter filter;
    final List<Tie> ties;

    /** The devices worth trying, in order. With {@code All}, every one that matches, free or not. */
    final List<Unit> candidates = new ArrayList<>();

    /** The candidates for which a selector has no answer. That matters only if the search gets as far as one. */
    private final BitSet broken = new BitSet();

    /** By device: what a candidate gives of its capacity. Null for the others. */
    private final @Nullable Draw[] shares;

    Option(
            int claimIndex,
            ClaimInfo claim,
            DeviceRequest.Alternative request,
            List<Tie> ties,
            Inventory inventory,
            SelectorCache cache) {
        this.claimIndex = claimIndex;
        this.claim = claim;
        this.request = request;
        this.ties = ties;
        DeviceClassInfo found = inventory.site.view().deviceClass(request.deviceClass());
        if (found == null) {
            throw Stop.failed(this + ": device class " + request.deviceClass() + " does not exist");
        }
        this.deviceClass = found;
        this.filter = new Filter(claim, request, found, cache);
        this.shares = new Draw[inventory.units.size()];
        if (wantsAll()) {
            inventory.pools.forEach(this::requireUsable);
        }
        for (Unit unit : inventory.units) {
            if (wantsAll() || request.adminAccess() || !unit.isTaken()) {
                consider(unit);
            }
        }
    }

    boolean wantsAll() {
        return request.count().isEmpty();
    }

    /** How many devices it takes. */
    long count() {
        return request.count().orElse(candidates.size());
    }

    /** Whether trying it can end in an error, in which case no shortcut may skip it. */
    boolean canFail() {
        return !broken.isEmpty() || (wantsAll() && !ties.isEmpty());
    }

    boolean isBroken(Unit unit) {
        return broken.get(unit.index);
    }

    /** Admin access ignores other claims, but even so takes a device only once for its own. */
    boolean isFree(Unit unit) {
        return request.adminAccess() ? !unit.isPickedBy(claimIndex) : !unit.isInUse();
    }

    boolean tolerates(Unit unit) {
        for (Taint taint : unit.device.taints()) {
            if (taint.repels(request.tolerations())) {
                return false;
            }
        }
        return true;
    }

    /** Whether a candidate could be picked now, constraints aside. */
    boolean canUse(Unit unit) {
        return hasRoomIn(unit) && !isBroken(unit) && tolerates(unit);
    }

    boolean hasRoomIn(Unit unit) {
        return isFree(unit) && unit.hasCountersLeft() && unit.capacity.covers(share(unit));
    }

    boolean satisfiesConstraints(Unit unit) {
        for (Tie tie : ties) {
            if (!tie.admits(unit)) {
                return false;
            }
        }
        return true;
    }

    Draw share(Unit candidate) {
        return requireNonNull(shares[candidate.index]);
    }

    /** Whether this option would make no difference between two devices. */
    boolean treatsAlike(Unit first, Unit second) {
        if (!Objects.equals(shares[first.index], shares[second.index])
                || isBroken(first) != isBroken(second)
                || tolerates(first) != tolerates(second)) {
            return false;
        }
        return ties.stream().allMatch(tie -> Objects.equals(tie.valueOf(first), tie.valueOf(second)));
    }

    /** What it would take of a device's capacity; null if the device lacks that much, or its policy forbids it. */
    @Nullable
    Draw capacityWanted(Unit unit) {
        if (!unit.isShared() && request.capacity().isEmpty()) {
            return Draw.NOTHING;
        }
        SortedMap<String, Capacity> offered = unit.device.properties().capacity();
        if (!offered.keySet().containsAll(request.capacity().keySet())) {
            return null;
        }
        List<Draw.Part> parts = new ArrayList<>(offered.size());
        for (Map.Entry<String, Capacity> capacity : offered.entrySet()) {
            Quantity amount = capacity.getValue().consumedBy(request.capacity().get(capacity.getKey()));
            if (amount == null || amount.compareTo(capacity.getValue().value()) > 0) {
                return null;
            }
            parts.add(new Draw.Part(parts.size(), amount));
        }
        return unit.isShared() ? new Draw(parts) : Draw.NOTHING;
    }

    private void consider(Unit unit) {
        Match match = filter.test(unit);
        if (match.isProblem() && wantsAll()) {
            throw filter.problemWith(unit);
        }
        Draw share = match.kind() == Match.Kind.YES ? capacityWanted(unit) : null;
        if (match.isProblem()) {
            broken.set(unit.index);
            share = Draw.NOTHING;
        }
        if (share != null && unit.capacity.covers(share)) {
            shares[unit.index] = share;
            candidates.add(unit);
        }
    }

    private void requireUsable(Pool pool) {
        if (!pool.isUsable()) {
            throw Stop.failed(this + ": asks for all devices, but resource pool " + pool.id() + " is currently "
                    + (pool.isComplete() ? "invalid" : "being updated"));
        }
    }

    @Override
    public String toString() {
        return "claim " + claim.key() + ", request " + request.name();
    }
}
