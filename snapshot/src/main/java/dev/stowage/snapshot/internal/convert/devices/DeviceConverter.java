package dev.stowage.snapshot.internal.convert.devices;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DeviceConfig;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Interner;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClassSpec;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaint;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaintRule;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaintRuleSpec;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaintSelector;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimStatus;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts claims, slices and classes, and shares what they have in common. Safe for several threads. */
public final class DeviceConverter {
    private static final String EXTENDED_RESOURCE_ANNOTATION = "resource.kubernetes.io/extended-resource-claim";

    private final Interner specs = new Interner();
    private final Slices slices = new Slices();

    public ClaimInfo claim(ResourceClaim claim) {
        ObjectKey key = Metadata.key(claim);
        ObjectMeta metadata = Metadata.of(claim);
        Owner owner = Metadata.controller(metadata);
        ResourceClaimStatus status = claim.getStatus();
        AllocationResult allocation = status == null ? null : status.getAllocation();
        return new ClaimInfo(
                key,
                owner != null && owner.kind().equals("Pod") ? owner.name() : null,
                spec("spec", claim.getSpec()),
                allocation == null ? null : Fields.in("status.allocation", () -> Allocations.of(allocation)),
                status == null
                        ? List.of()
                        : Fields.each("status.reservedFor", status.getReservedFor(), Allocations::consumer),
                marks(metadata));
    }

    /** The spec of the claims that are made from a template. */
    public ClaimSpec template(ResourceClaimTemplate template) {
        return spec(
                "spec.spec",
                template.getSpec() == null ? null : template.getSpec().getSpec());
    }

    /** Also takes the slice of a node group's template, which has only a spec and names no node. */
    public SliceInfo slice(ResourceSlice slice) {
        String name = slice.getMetadata() == null
                ? ""
                : Fields.text(slice.getMetadata().getName());
        ResourceSliceSpec spec = Fields.required("spec", slice.getSpec());
        return Fields.in("spec", () -> slices.convert(name, spec));
    }

    public DeviceClassInfo deviceClass(DeviceClass deviceClass) {
        String name = Metadata.name(deviceClass);
        DeviceClassSpec spec = deviceClass.getSpec() == null ? new DeviceClassSpec() : deviceClass.getSpec();
        String resource = Fields.text(spec.getExtendedResourceName());
        return new DeviceClassInfo(
                name,
                Fields.each("spec.selectors", spec.getSelectors(), ClaimSpecs::expression),
                Fields.each(
                        "spec.config",
                        spec.getConfig(),
                        config -> ClaimSpecs.config(DeviceConfig.Source.CLASS, null, config.getOpaque())),
                resource.isEmpty() ? null : resource,
                created(Metadata.of(deviceClass)));
    }

    /** A rule without a selector taints every device, as it does in the scheduler. */
    public TaintRule taintRule(DeviceTaintRule rule) {
        DeviceTaintRuleSpec spec = Fields.required("spec", rule.getSpec());
        DeviceTaintSelector selector =
                spec.getDeviceSelector() == null ? new DeviceTaintSelector() : spec.getDeviceSelector();
        DeviceTaint taint = Fields.required("spec.taint", spec.getTaint());
        return new TaintRule(
                Metadata.name(rule),
                selector.getDriver(),
                selector.getPool(),
                selector.getDevice(),
                Fields.in("spec.taint", () -> Slices.taint(taint)));
    }

    private ClaimSpec spec(String field, @Nullable ResourceClaimSpec spec) {
        DeviceClaim devices = spec == null || spec.getDevices() == null ? new DeviceClaim() : spec.getDevices();
        return specs.intern(Fields.in(field + ".devices", () -> ClaimSpecs.of(devices)));
    }

    private static Set<ClaimInfo.Mark> marks(ObjectMeta metadata) {
        Set<ClaimInfo.Mark> marks = EnumSet.noneOf(ClaimInfo.Mark.class);
        if (!Fields.text(metadata.getDeletionTimestamp()).isEmpty()) {
            marks.add(ClaimInfo.Mark.TERMINATING);
        }
        if ("true".equals(Fields.map(metadata.getAnnotations()).get(EXTENDED_RESOURCE_ANNOTATION))) {
            marks.add(ClaimInfo.Mark.EXTENDED_RESOURCES);
        }
        return marks.isEmpty() ? Set.of() : marks;
    }

    /** A class that does not exist yet will be newer than all that do. */
    private static Instant created(ObjectMeta metadata) {
        String text = Fields.text(metadata.getCreationTimestamp());
        try {
            return text.isEmpty() ? Instant.MAX : Instant.parse(text);
        } catch (DateTimeParseException malformed) {
            throw new InputException('"' + text + "\" is not a time such as 2026-01-31T12:00:00Z")
                    .inField("metadata.creationTimestamp");
        }
    }
}
