package dev.stowage.simulator.internal.plugins.dynamicresources;

import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Extended resources that a DeviceClass backs. */
public final class ExtendedResources {
    private ExtendedResources() {}

    /** The resources in the pod's requests that DynamicResources satisfies on a node that does not advertise them. */
    public static Set<String> backedByDevices(PodInfo pod, SnapshotView cluster) {
        DeviceView devices = cluster.objects().dra();
        if (devices.deviceClasses().isEmpty()) {
            return Set.of();
        }
        Resources requests = pod.shape().requests();
        SortedSet<String> backed = null;
        for (int i = 0; i < requests.size(); i++) {
            if (requests.amountAt(i) > 0 && devices.classFor(requests.nameAt(i)) != null) {
                backed = backed == null ? new TreeSet<>() : backed;
                backed.add(requests.nameAt(i));
            }
        }
        return backed == null ? Set.of() : backed;
    }

    /** The amounts of those resources that the node leaves to devices. */
    static SortedMap<String, Long> notAdvertised(Set<String> backed, PodInfo pod, NodeInfo node) {
        SortedMap<String, Long> amounts = new TreeMap<>();
        for (String resource : backed) {
            if (node.spec().allocatable().get(resource) == 0) {
                amounts.put(resource, pod.shape().requests().get(resource));
            }
        }
        return amounts;
    }

    /** A class that the pod asks for by its implicit resource name, and that is not there. */
    static @Nullable String absentClass(PodInfo pod, DeviceView devices) {
        Resources requests = pod.shape().requests();
        for (int i = 0; devices.version().has(Behaviour.DEVICE_EXTENDED_RESOURCES) && i < requests.size(); i++) {
            String resource = requests.nameAt(i);
            if (resource.startsWith(DeviceClassInfo.IMPLICIT_RESOURCE_PREFIX)
                    && requests.amountAt(i) > 0
                    && devices.classFor(resource) == null) {
                return resource.substring(DeviceClassInfo.IMPLICIT_RESOURCE_PREFIX.length());
            }
        }
        return null;
    }
}
