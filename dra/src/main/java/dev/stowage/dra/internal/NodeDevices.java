package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.Reach;
import dev.stowage.snapshot.model.Labels;
import org.jspecify.annotations.Nullable;

/** A node, with the claims, slices and classes around it. */
public record NodeDevices(DeviceView view, String nodeName, Labels labels) {
    boolean isIn(@Nullable Reach reach) {
        return reach != null && reach.includes(nodeName, labels);
    }
}
