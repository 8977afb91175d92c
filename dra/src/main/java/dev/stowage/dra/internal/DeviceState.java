package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.CapacityInfo;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.PoolUsage;
import dev.stowage.snapshot.devices.Reach;
import dev.stowage.snapshot.model.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/** A device during one search: who held it before, and what the search has taken of it so far. */
final class DeviceState {
    final int index;
    final PoolId pool;
    final DeviceInfo info;
    final Reach reach;
    final List<PoolUsage.Hold> holds;
    final AmountsLeft counters;
    final Consumption counterDraw;

    /** What is left of a shared device's capacity, in the order of the names. */
    final AmountsLeft capacity;

    private final boolean taken;

    /** The claims that have picked it in this search, the latest last. */
    private io.vavr.collection.List<Integer> pickedBy = io.vavr.collection.List.empty();

    DeviceState(
            int index,
            PoolId pool,
            DeviceInfo info,
            Reach reach,
            List<PoolUsage.Hold> holds,
            AmountsLeft counters,
            Consumption counterDraw) {
        this.index = index;
        this.pool = pool;
        this.info = info;
        this.reach = reach;
        this.holds = holds;
        this.counters = counters;
        this.counterDraw = counterDraw;
        this.capacity = isShared() ? capacityLeft() : AmountsLeft.NONE;
        this.taken = isShared()
                ? holds.stream().anyMatch(hold -> hold.result().access() == Allocation.Access.EXCLUSIVE)
                : !holds.isEmpty();
    }

    boolean isShared() {
        return info.properties().allowsMultipleAllocations();
    }

    /** Whether the device is this node's alone. */
    boolean isLocal() {
        return reach.nodeName() != null;
    }

    /** Whether a claim had all of it before the search began. */
    boolean isTaken() {
        return taken;
    }

    boolean isInUse() {
        return taken || (!isShared() && !pickedBy.isEmpty());
    }

    /** Claims are searched in order, so only the latest pick can be the current claim's. */
    boolean isPickedBy(int claim) {
        return !isShared() && !pickedBy.isEmpty() && pickedBy.head() == claim;
    }

    boolean hasCountersLeft() {
        return countersArePaid() || counters.covers(counterDraw);
    }

    void pick(int claim, Consumption share) {
        if (!countersArePaid()) {
            counters.take(counterDraw);
        }
        capacity.take(share);
        pickedBy = pickedBy.prepend(claim);
    }

    void unpick(Consumption share) {
        pickedBy = pickedBy.tail();
        capacity.giveBack(share);
        if (!countersArePaid()) {
            counters.giveBack(counterDraw);
        }
    }

    /** Takes the counters without the device: see {@link AllocatorFaults}. */
    void loseCounters() {
        if (!countersArePaid()) {
            counters.take(counterDraw);
        }
    }

    /** Whether the two differ in nothing but what selectors and constraints see. */
    @SuppressWarnings("ReferenceEquality") // Draws compare only within one account.
    boolean isInSameStateAs(DeviceState other) {
        return taken == other.taken
                && isShared() == other.isShared()
                && holds.isEmpty() == other.holds.isEmpty()
                && pickedBy.equals(other.pickedBy)
                && counterDraw.equals(other.counterDraw)
                && (counterDraw.isEmpty() || counters == other.counters)
                && capacity.hasSameBalance(other.capacity);
    }

    /** A shared device draws on the counters once, however many hold it. */
    private boolean countersArePaid() {
        return isShared() && !(holds.isEmpty() && pickedBy.isEmpty());
    }

    private AmountsLeft capacityLeft() {
        SortedMap<String, CapacityInfo> totals = info.properties().capacity();
        List<String> names = List.copyOf(totals.keySet());
        AmountsLeft account = new AmountsLeft(
                names, totals.values().stream().map(CapacityInfo::value).toList());
        for (PoolUsage.Hold hold : holds) {
            List<Consumption.Part> parts = new ArrayList<>(names.size());
            for (int i = 0; i < names.size(); i++) {
                parts.add(new Consumption.Part(
                        i, hold.result().consumedCapacity().getOrDefault(names.get(i), Quantity.ZERO)));
            }
            account.charge(new Consumption(parts));
        }
        return account;
    }

    @Override
    public String toString() {
        return pool + "/" + info.name();
    }
}
