package dev.stowage.snapshot.devices;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Classes by name and by extended resource. They are few and seldom change, so every change copies them. */
record ClassTable(
        List<DeviceClassInfo> all, Map<String, DeviceClassInfo> byName, Map<String, DeviceClassInfo> byResource) {
    static final ClassTable EMPTY = of(List.of());

    /** Of two classes with one name, the later counts. */
    static ClassTable of(Iterable<DeviceClassInfo> classes) {
        SortedMap<String, DeviceClassInfo> byName = new TreeMap<>();
        classes.forEach(deviceClass -> byName.put(deviceClass.name(), deviceClass));
        Map<String, DeviceClassInfo> byResource = new HashMap<>();
        for (DeviceClassInfo deviceClass : byName.values()) {
            byResource.put(DeviceClassInfo.IMPLICIT_RESOURCE_PREFIX + deviceClass.name(), deviceClass);
            String resource = deviceClass.extendedResource();
            if (resource != null) {
                byResource.merge(
                        resource, deviceClass, (first, next) -> next.created().isAfter(first.created()) ? next : first);
            }
        }
        return new ClassTable(List.copyOf(byName.values()), Map.copyOf(byName), Map.copyOf(byResource));
    }

    ClassTable with(DeviceClassInfo deviceClass) {
        return of(Stream.concat(all.stream(), Stream.of(deviceClass)).toList());
    }

    ClassTable without(String name) {
        return of(Sorted.without(all, deviceClass -> deviceClass.name().equals(name)));
    }
}
