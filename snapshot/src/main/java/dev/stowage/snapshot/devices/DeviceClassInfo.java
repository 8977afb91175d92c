package dev.stowage.snapshot.devices;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A DeviceClass.
 *
 * @param selectors CEL expressions that a device must all pass
 * @param extendedResource the extended resource that this class serves where a node does not advertise it
 */
public record DeviceClassInfo(
        String name,
        List<String> selectors,
        List<DeviceConfig> config,
        @Nullable String extendedResource,
        Instant created) {

    /** With a class's name after it, an extended resource that every class serves. */
    public static final String IMPLICIT_RESOURCE_PREFIX = "deviceclass.resource.kubernetes.io/";

    public DeviceClassInfo {
        selectors = List.copyOf(selectors);
        config = List.copyOf(config);
    }
}
