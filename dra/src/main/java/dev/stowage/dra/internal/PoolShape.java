package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.CounterSet;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.SliceContent;
import dev.stowage.snapshot.model.Quantity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What follows from a complete pool's slices alone, worked out once for all the nodes with that hardware. */
final class PoolShape {
    private final List<String> counterNames = new ArrayList<>();
    private final List<Quantity> counterTotals = new ArrayList<>();
    private final Map<String, Map<String, Integer>> positionsBySet = new HashMap<>();
    private final Map<String, Consumption> drawsByDevice = new HashMap<>();
    private final Set<String> problems = new LinkedHashSet<>();
    private boolean hasBindingConditions;

    PoolShape(List<SliceContent> slices) {
        slices.forEach(slice -> slice.sharedCounters().forEach(this::add));
        slices.forEach(slice -> slice.devices().forEach(this::add));
    }

    /** Why the pool is invalid, if it is. */
    @Nullable
    String problem() {
        return problems.isEmpty() ? null : problems.iterator().next();
    }

    boolean hasBindingConditions() {
        return hasBindingConditions;
    }

    AmountsLeft newCounters() {
        return counterNames.isEmpty() ? AmountsLeft.NONE : new AmountsLeft(counterNames, counterTotals);
    }

    Consumption counterDraw(DeviceInfo device) {
        return device.consumesCounters().isEmpty()
                ? Consumption.NOTHING
                : drawsByDevice.getOrDefault(device.name(), Consumption.NOTHING);
    }

    private void add(CounterSet set) {
        Map<String, Integer> positions = new HashMap<>();
        set.counters().forEach((name, total) -> {
            positions.put(name, counterNames.size());
            counterNames.add(name);
            counterTotals.add(total);
        });
        if (positionsBySet.put(set.name(), positions) != null) {
            problems.add("two counter sets are named " + set.name());
        }
    }

    private void add(DeviceInfo device) {
        hasBindingConditions |= !device.binding().conditions().isEmpty();
        SortedMap<Integer, Quantity> amounts = new TreeMap<>();
        for (CounterSet use : device.consumesCounters()) {
            Map<String, Integer> positions = positionsBySet.get(use.name());
            if (positions == null) {
                problems.add("device " + device.name() + " consumes from the unknown counter set " + use.name());
                continue;
            }
            use.counters().forEach((name, amount) -> {
                Integer position = positions.get(name);
                if (position == null) {
                    problems.add(
                            "device " + device.name() + " consumes the unknown counter " + name + " of " + use.name());
                } else if (amounts.put(position, amount) != null) {
                    problems.add("device " + device.name() + " names the counter set " + use.name() + " twice");
                }
            });
        }
        List<Consumption.Part> parts = new ArrayList<>();
        amounts.forEach((position, amount) -> parts.add(new Consumption.Part(position, amount)));
        if (drawsByDevice.put(device.name(), new Consumption(List.copyOf(parts))) != null) {
            problems.add("two devices are named " + device.name());
        }
    }
}
