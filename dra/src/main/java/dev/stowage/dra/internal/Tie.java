package dev.stowage.dra.internal;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.DeviceConstraint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A claim's constraint during one search, with the values of the devices picked so far. */
final class Tie {
    final DeviceConstraint constraint;
    private final @Nullable Attribute[] valueByUnit;
    private final List<Attribute> picked = new ArrayList<>();

    /** By request, all that the scheduler remembers to keep values distinct: see {@link Quirks}. */
    private final Map<Integer, Attribute> latest = new HashMap<>();

    Tie(DeviceConstraint constraint, List<Unit> units) {
        this.constraint = constraint;
        this.valueByUnit = new Attribute[units.size()];
        for (Unit unit : units) {
            valueByUnit[unit.index] = unit.device.properties().attribute(constraint.attribute());
        }
    }

    @Nullable
    Attribute valueOf(Unit unit) {
        return valueByUnit[unit.index];
    }

    boolean admits(Unit unit) {
        Attribute value = valueOf(unit);
        if (value == null) {
            return false;
        }
        return switch (constraint.kind()) {
            case MATCH -> picked.isEmpty() || picked.get(0).equals(value);
            case DISTINCT -> !latest.containsValue(value);
        };
    }

    void push(int slot, Unit unit) {
        Attribute value = requireNonNull(valueOf(unit));
        picked.add(value);
        latest.put(slot, value);
    }

    void pop(int slot) {
        picked.remove(picked.size() - 1);
        latest.remove(slot);
    }

    /** The most of these devices, each of which it admits, that it could admit together. */
    int mostOf(BitSet units) {
        Map<Attribute, Integer> counts = new HashMap<>();
        units.stream().forEach(index -> counts.merge(requireNonNull(valueByUnit[index]), 1, Integer::sum));
        return switch (constraint.kind()) {
            case MATCH -> counts.isEmpty() ? 0 : Collections.max(counts.values());
            case DISTINCT -> counts.size();
        };
    }
}
