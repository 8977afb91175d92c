package dev.stowage.simulator.plugins.dynamicresources;

import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Set;

/** Extended resources that a DeviceClass backs. */
public final class ExtendedResources {
    private ExtendedResources() {}

    /** The resources in the pod's requests that DynamicResources satisfies on a node that does not advertise them. */
    public static Set<String> backedByDevices(PodInfo pod, SnapshotView cluster) {
        return Set.of();
    }
}
