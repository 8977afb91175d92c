package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Makes the claim through which device classes serve a pod's extended resources. */
public final class ExtendedResourceClaims {
    private ExtendedResourceClaims() {}

    /** One request for each resource that a class serves; null if there is none. */
    public static @Nullable ClaimInfo of(DeviceView view, ObjectKey pod, SortedMap<String, Long> amounts) {
        List<DeviceRequest> requests = new ArrayList<>();
        amounts.forEach((resource, amount) -> {
            DeviceClassInfo deviceClass = view.classFor(resource);
            if (deviceClass != null && amount > 0) {
                requests.add(DeviceRequest.of(resource, deviceClass.name(), amount));
            }
        });
        if (requests.isEmpty()) {
            return null;
        }
        // No real claim has a colon in its name, so this one replaces none.
        return new ClaimInfo(
                new ObjectKey(pod.namespace(), pod.name() + ":extended-resources"),
                pod.name(),
                new ClaimSpec(requests, List.of(), List.of()),
                null,
                List.of(),
                Set.of(ClaimInfo.Mark.EXTENDED_RESOURCES));
    }
}
