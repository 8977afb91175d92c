package dev.stowage.estimator;

import dev.stowage.dra.internal.DeviceUse;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;

/** How many of a driver's devices on a node are in use, and how many there are. */
public record DeviceCount(String driver, int used, int total) {
    /** The node's own devices, by driver. */
    public static Vector<DeviceCount> on(NodeInfo node, DraSnapshot dra) {
        return node.slices().isEmpty()
                ? Vector.empty()
                : Vector.ofAll(DeviceUse.on(dra, node.name()))
                        .map(use -> new DeviceCount(use.driver(), use.used(), use.total()));
    }

    public int idle() {
        return total - used;
    }
}
