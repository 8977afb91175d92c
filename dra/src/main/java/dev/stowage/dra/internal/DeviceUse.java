package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.Labels;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * How many of a driver's devices on a node are in use. A partition counts as used when the counters that it would
 * need are gone, and a shared device as soon as anyone has a part of it.
 */
public record DeviceUse(String driver, int used, int total) {
    /** The use of the node's own devices, by driver. */
    public static List<DeviceUse> on(DraSnapshot dra, String nodeName) {
        if (dra.slicesOn(nodeName).isEmpty()) {
            return List.of();
        }
        SortedMap<String, DeviceUse> byDriver = new TreeMap<>();
        for (DeviceState device : new ClaimSolver(1).reachable(new NodeDevices(dra, nodeName, Labels.NONE)).devices) {
            if (device.isLocal()) {
                int used = device.holds.isEmpty() && device.hasCountersLeft() ? 0 : 1;
                byDriver.merge(device.pool.driver(), new DeviceUse(device.pool.driver(), used, 1), DeviceUse::plus);
            }
        }
        return List.copyOf(byDriver.values());
    }

    private DeviceUse plus(DeviceUse other) {
        return new DeviceUse(driver, used + other.used, total + other.total);
    }
}
