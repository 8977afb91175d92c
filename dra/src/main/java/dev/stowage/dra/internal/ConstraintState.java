package dev.stowage.dra.internal;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.DeviceConstraint;
import dev.stowage.snapshot.model.Behaviour;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A claim's constraint during one search, with the values of the devices picked so far. */
final class ConstraintState {
    final DeviceConstraint spec;

    /** Whether it compares a device only with {@link #latest}: see {@link AllocatorFaults}. */
    final boolean forgetful;

    private final @Nullable Attribute[] valueByDevice;
    private final List<Attribute> picked = new ArrayList<>();

    /** The value that each request picked last. */
    private final Map<Integer, Attribute> latest = new HashMap<>();

    ConstraintState(DeviceConstraint spec, ReachableDevices reachable) {
        List<DeviceState> devices = reachable.devices;
        this.forgetful = spec.kind() == DeviceConstraint.Kind.DISTINCT
                && !reachable.node.has(Behaviour.DISTINCT_AMONG_ALL_DEVICES);
        this.spec = spec;
        this.valueByDevice = new Attribute[devices.size()];
        for (DeviceState device : devices) {
            valueByDevice[device.index] = device.info.properties().attribute(spec.attribute());
        }
    }

    @Nullable
    Attribute valueOf(DeviceState device) {
        return valueByDevice[device.index];
    }

    boolean admits(DeviceState device) {
        Attribute value = valueOf(device);
        if (value == null) {
            return false;
        }
        return switch (spec.kind()) {
            case MATCH -> picked.isEmpty() || picked.get(0).equals(value);
            case DISTINCT -> forgetful ? !latest.containsValue(value) : !picked.contains(value);
        };
    }

    void push(int slot, DeviceState device) {
        Attribute value = requireNonNull(valueOf(device));
        picked.add(value);
        latest.put(slot, value);
    }

    void pop(int slot) {
        picked.remove(picked.size() - 1);
        latest.remove(slot);
    }

    /** The most of these devices, each of which it admits, that it could admit together. */
    int mostOf(BitSet devices) {
        Map<Attribute, Integer> counts = new HashMap<>();
        devices.stream().forEach(index -> counts.merge(requireNonNull(valueByDevice[index]), 1, Integer::sum));
        return switch (spec.kind()) {
            case MATCH -> counts.isEmpty() ? 0 : Collections.max(counts.values());
            case DISTINCT -> counts.size();
        };
    }
}
