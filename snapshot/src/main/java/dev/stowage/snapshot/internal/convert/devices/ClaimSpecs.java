package dev.stowage.snapshot.internal.convert.devices;

import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceConfig;
import dev.stowage.snapshot.devices.DeviceConstraint;
import dev.stowage.snapshot.devices.DeviceRequest;
import dev.stowage.snapshot.devices.DeviceRequest.Alternative;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Toleration;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequirements;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceSelector;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceSubRequest;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceToleration;
import io.fabric8.kubernetes.api.model.resource.v1.ExactDeviceRequest;
import io.fabric8.kubernetes.api.model.resource.v1.OpaqueDeviceConfiguration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Converts what a claim asks for, and applies the API server's defaults. */
final class ClaimSpecs {
    /** Loaded by the first configuration, which most clusters never have. */
    private static final class Json {
        static final JsonMapper CANONICAL = JsonMapper.builder()
                .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .build();
    }

    private ClaimSpecs() {}

    static ClaimSpec of(DeviceClaim claim) {
        return new ClaimSpec(
                Fields.each("requests", claim.getRequests(), ClaimSpecs::request),
                Fields.each("constraints", claim.getConstraints(), ClaimSpecs::constraint),
                Fields.each(
                        "config",
                        claim.getConfig(),
                        config -> config(DeviceConfig.Source.CLAIM, config.getRequests(), config.getOpaque())));
    }

    static String expression(DeviceSelector selector) {
        return Fields.required(
                "cel.expression",
                selector.getCel() == null ? null : selector.getCel().getExpression());
    }

    static DeviceConfig config(
            DeviceConfig.Source source, @Nullable List<String> requests, @Nullable OpaqueDeviceConfiguration opaque) {
        return new DeviceConfig(
                source,
                Fields.list(requests),
                opaque == null ? "" : Fields.text(opaque.getDriver()),
                opaque == null || opaque.getParameters() == null
                        ? "{}"
                        : Json.CANONICAL.writeValueAsString(opaque.getParameters()));
    }

    private static DeviceRequest request(io.fabric8.kubernetes.api.model.resource.v1.DeviceRequest request) {
        String name = Fields.required("name", request.getName());
        ExactDeviceRequest exactly = request.getExactly();
        List<Alternative> listed =
                Fields.each("firstAvailable", request.getFirstAvailable(), sub -> subrequest(name, sub));
        if ((exactly == null) == listed.isEmpty()) {
            throw new InputException("needs either exactly or firstAvailable, as in exactly: {deviceClassName: gpu}");
        }
        return new DeviceRequest(
                name, exactly == null ? listed : List.of(Fields.in("exactly", () -> exact(name, exactly))));
    }

    private static Alternative exact(String name, ExactDeviceRequest request) {
        return new Alternative(
                name,
                Fields.required("deviceClassName", request.getDeviceClassName()),
                Fields.each("selectors", request.getSelectors(), ClaimSpecs::expression),
                count(request.getAllocationMode(), request.getCount()),
                Fields.isTrue(request.getAdminAccess()),
                Fields.each("tolerations", request.getTolerations(), ClaimSpecs::toleration),
                capacity(request.getCapacity()));
    }

    private static Alternative subrequest(String parent, DeviceSubRequest request) {
        return new Alternative(
                parent + "/" + Fields.required("name", request.getName()),
                Fields.required("deviceClassName", request.getDeviceClassName()),
                Fields.each("selectors", request.getSelectors(), ClaimSpecs::expression),
                count(request.getAllocationMode(), request.getCount()),
                false,
                Fields.each("tolerations", request.getTolerations(), ClaimSpecs::toleration),
                capacity(request.getCapacity()));
    }

    private static OptionalLong count(@Nullable String mode, @Nullable Long count) {
        if (Fields.oneOf("allocationMode", mode, "", "ExactCount", "All").equals("All")) {
            return OptionalLong.empty();
        }
        if (count != null && count < 0) {
            throw new InputException(count + " is negative; it must be one or more").inField("count");
        }
        return OptionalLong.of(count == null || count == 0 ? 1 : count);
    }

    private static SortedMap<String, Quantity> capacity(@Nullable CapacityRequirements capacity) {
        return capacity == null
                ? Collections.emptySortedMap()
                : Quantities.byName("capacity.requests", capacity.getRequests());
    }

    private static Toleration toleration(DeviceToleration toleration) {
        boolean anyValue = Fields.oneOf("operator", toleration.getOperator(), "", "Equal", "Exists")
                .equals("Exists");
        return new Toleration(
                Fields.text(toleration.getKey()),
                anyValue ? null : Fields.text(toleration.getValue()),
                Fields.text(toleration.getEffect()));
    }

    private static DeviceConstraint constraint(
            io.fabric8.kubernetes.api.model.resource.v1.DeviceConstraint constraint) {
        String match = Fields.text(constraint.getMatchAttribute());
        String distinct = Fields.text(constraint.getDistinctAttribute());
        if (match.isEmpty() == distinct.isEmpty()) {
            throw new InputException("needs either matchAttribute or distinctAttribute");
        }
        List<String> requests = Fields.list(constraint.getRequests());
        return match.isEmpty()
                ? new DeviceConstraint(DeviceConstraint.Kind.DISTINCT, distinct, requests)
                : new DeviceConstraint(DeviceConstraint.Kind.MATCH, match, requests);
    }
}
