package dev.stowage.dra.internal;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.devices.CapacityInfo;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.model.Behaviour;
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
final class ResolvedAlternative {
    final int claimIndex;
    final ClaimInfo claim;
    final DeviceRequest.Alternative request;
    final DeviceClassInfo deviceClass;
    final DeviceSelectors filter;
    final List<ConstraintState> constraints;

    /** The devices worth trying, in order. With {@code All}, every one that matches, free or not. */
    final List<DeviceState> candidates = new ArrayList<>();

    /** The candidates for which a selector has no answer. That matters only if the search gets as far as one. */
    private final BitSet broken = new BitSet();

    /** By device: what a candidate gives of its capacity. Null for the others. */
    private final @Nullable Consumption[] shares;

    private final boolean weighsCapacity;

    ResolvedAlternative(
            int claimIndex,
            ClaimInfo claim,
            DeviceRequest.Alternative request,
            List<ConstraintState> constraints,
            ReachableDevices reachable,
            SelectorCache cache) {
        this.claimIndex = claimIndex;
        this.claim = claim;
        this.request = request;
        this.constraints = constraints;
        this.weighsCapacity = reachable.node.has(Behaviour.CONSUMABLE_CAPACITY);
        DeviceClassInfo found = reachable.node.view().deviceClass(request.deviceClass());
        if (found == null) {
            throw SearchStopped.failed(this + ": device class " + request.deviceClass() + " does not exist");
        }
        this.deviceClass = found;
        this.filter = new DeviceSelectors(claim, request, found, cache);
        this.shares = new Consumption[reachable.devices.size()];
        if (wantsAll()) {
            reachable.pools.forEach(this::requireUsable);
        }
        for (DeviceState device : reachable.devices) {
            if (considersTakenDevices(request) || !device.isTaken()) {
                consider(device);
            }
        }
    }

    static boolean considersTakenDevices(DeviceRequest.Alternative request) {
        return request.count().isEmpty() || request.adminAccess();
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
        return !broken.isEmpty() || (wantsAll() && !constraints.isEmpty());
    }

    boolean isBroken(DeviceState device) {
        return broken.get(device.index);
    }

    /** Admin access ignores other claims, but even so takes a device only once for its own. */
    boolean isFree(DeviceState device) {
        return request.adminAccess() ? !device.isPickedBy(claimIndex) : !device.isInUse();
    }

    boolean tolerates(DeviceState device) {
        for (Taint taint : device.info.taints()) {
            if (taint.repels(request.tolerations())) {
                return false;
            }
        }
        return true;
    }

    /** Whether a candidate could be picked now, constraints aside. */
    boolean canUse(DeviceState device) {
        return hasRoomIn(device) && !isBroken(device) && tolerates(device);
    }

    boolean hasRoomIn(DeviceState device) {
        return isFree(device) && device.hasCountersLeft() && device.capacity.covers(share(device));
    }

    boolean satisfiesConstraints(DeviceState device) {
        for (ConstraintState constraint : constraints) {
            if (!constraint.admits(device)) {
                return false;
            }
        }
        return true;
    }

    Consumption share(DeviceState candidate) {
        return requireNonNull(shares[candidate.index]);
    }

    /** Whether this option would make no difference between two devices. */
    boolean treatsAlike(DeviceState first, DeviceState second) {
        if (!Objects.equals(shares[first.index], shares[second.index])
                || isBroken(first) != isBroken(second)
                || tolerates(first) != tolerates(second)) {
            return false;
        }
        return constraints.stream()
                .allMatch(constraint -> Objects.equals(constraint.valueOf(first), constraint.valueOf(second)));
    }

    /** What it would take of a device's capacity; null if the device lacks that much, or its policy forbids it. */
    @Nullable
    Consumption capacityWanted(DeviceState device) {
        if (!device.isShared() && (request.capacity().isEmpty() || !weighsCapacity)) {
            return Consumption.NOTHING;
        }
        SortedMap<String, CapacityInfo> offered = device.info.properties().capacity();
        if (!offered.keySet().containsAll(request.capacity().keySet())) {
            return null;
        }
        List<Consumption.Part> parts = new ArrayList<>(offered.size());
        for (Map.Entry<String, CapacityInfo> capacity : offered.entrySet()) {
            Quantity amount = capacity.getValue().consumedBy(request.capacity().get(capacity.getKey()));
            if (amount == null || amount.compareTo(capacity.getValue().value()) > 0) {
                return null;
            }
            parts.add(new Consumption.Part(parts.size(), amount));
        }
        return device.isShared() ? new Consumption(parts) : Consumption.NOTHING;
    }

    private void consider(DeviceState device) {
        SelectorResult match = filter.test(device);
        if (match.isProblem() && wantsAll()) {
            throw filter.problemWith(device);
        }
        Consumption share = match.kind() == SelectorResult.Kind.YES ? capacityWanted(device) : null;
        if (match.isProblem()) {
            broken.set(device.index);
            share = Consumption.NOTHING;
        }
        if (share != null && device.capacity.covers(share)) {
            shares[device.index] = share;
            candidates.add(device);
        }
    }

    private void requireUsable(ResourcePool pool) {
        if (!pool.isUsable()) {
            throw SearchStopped.failed(this + ": asks for all devices, but resource pool " + pool.id()
                    + " is currently " + (pool.isComplete() ? "invalid" : "being updated"));
        }
    }

    @Override
    public String toString() {
        return "claim " + claim.key() + ", request " + request.name();
    }
}
