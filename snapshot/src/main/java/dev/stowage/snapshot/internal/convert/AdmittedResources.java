package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Quantity;
import java.util.Map;

/** What admission gives a pod that does not state it: each container's requests and limits, and the pod's overhead. */
public record AdmittedResources(
        Map<String, Quantity> containerRequests,
        Map<String, Quantity> containerLimits,
        Map<String, Quantity> overhead) {
    public static final AdmittedResources NONE = new AdmittedResources(Map.of(), Map.of(), Map.of());
}
