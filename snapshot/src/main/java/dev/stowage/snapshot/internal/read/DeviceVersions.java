package dev.stowage.snapshot.internal.read;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The older versions of {@code resource.k8s.io}. v1beta2 has the shape of v1 and needs nothing here. */
final class DeviceVersions {
    private static final Set<String> REQUEST_FIELDS = Set.of("name", "firstAvailable", "exactly");

    private DeviceVersions() {}

    /** What took the place of a type that Kubernetes has removed; empty for any other type. */
    static Optional<String> replacementOf(ObjectType type) {
        if (!type.apiVersion().startsWith("resource.k8s.io/")) {
            return Optional.empty();
        }
        return switch (type.kind()) {
            case "ResourceClass" -> Optional.of("a DeviceClass");
            case "ResourceClassParameters" -> Optional.of("the selectors and config of a DeviceClass");
            case "ResourceClaimParameters" -> Optional.of("spec.devices of a ResourceClaim");
            case "PodScheduling", "PodSchedulingContext" ->
                Optional.of("allocation by the scheduler from ResourceSlices");
            case "DeviceClass", "ResourceSlice", "ResourceClaim", "ResourceClaimTemplate" ->
                type.version().startsWith("v1alpha")
                        ? Optional.of("the " + type.kind() + " of resource.k8s.io/v1")
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** The object in the shape of v1. What has the wrong type is left for the binder to refuse. */
    static Mapping fromV1beta1(ObjectType type, Mapping object) {
        return switch (type.kind()) {
            case "ResourceSlice" -> rewrite(object, List.of("spec", "devices"), DeviceVersions::device);
            case "ResourceClaim" -> rewrite(object, List.of("spec", "devices", "requests"), DeviceVersions::request);
            case "ResourceClaimTemplate" ->
                rewrite(object, List.of("spec", "spec", "devices", "requests"), DeviceVersions::request);
            default -> object;
        };
    }

    private static Mapping rewrite(Mapping parent, List<String> path, UnaryOperator<Mapping> change) {
        String key = path.get(0);
        if (path.size() > 1 && parent.get(key) instanceof Mapping child) {
            return parent.with(key, rewrite(child, path.subList(1, path.size()), change));
        }
        if (path.size() == 1 && parent.get(key) instanceof List<?> list) {
            return parent.with(
                    key,
                    list.stream()
                            .map(element -> element instanceof Mapping mapping ? change.apply(mapping) : element)
                            .toList());
        }
        return parent;
    }

    private static Mapping device(Mapping device) {
        if (device.has("basic") && !(device.get("basic") instanceof Mapping)) {
            throw Scalars.wrongType("a mapping", device.get("basic")).inField("spec.devices[].basic");
        }
        Mapping flat = device.filter(key -> !key.equals("basic"));
        flat.addAll(device.child("basic"));
        return flat;
    }

    private static Mapping request(Mapping request) {
        Mapping outer = request.filter(REQUEST_FIELDS::contains);
        boolean alternatives = !request.list("firstAvailable").isEmpty();
        return alternatives || request.has("exactly")
                ? outer
                : outer.with("exactly", request.filter(key -> !REQUEST_FIELDS.contains(key)));
    }
}
