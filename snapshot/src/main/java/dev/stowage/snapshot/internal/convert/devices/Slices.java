package dev.stowage.snapshot.internal.convert.devices;

import dev.stowage.snapshot.devices.Attribute;
import dev.stowage.snapshot.devices.CapacityInfo;
import dev.stowage.snapshot.devices.CounterSet;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.DeviceProperties;
import dev.stowage.snapshot.devices.DeviceProperties.Sharing;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.Reach;
import dev.stowage.snapshot.devices.SliceContent;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Interner;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequestPolicy;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequestPolicyRange;
import io.fabric8.kubernetes.api.model.resource.v1.Counter;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCapacity;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaint;
import io.fabric8.kubernetes.api.model.resource.v1.ResourcePool;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts slices, so that equal devices and equal lists of devices are one object each. */
final class Slices {
    private final Interner properties = new Interner();
    private final Interner contents = new Interner();

    SliceInfo convert(String name, ResourceSliceSpec spec) {
        String driver = Fields.required("driver", spec.getDriver());
        ResourcePool pool = spec.getPool() == null ? new ResourcePool() : spec.getPool();
        SliceContent content = new SliceContent(
                Fields.each("devices", spec.getDevices(), device -> device(driver, device)),
                Fields.each(
                        "sharedCounters",
                        spec.getSharedCounters(),
                        set -> counters(Fields.required("name", set.getName()), set.getCounters())));
        return new SliceInfo(
                name,
                new PoolId(driver, Fields.text(pool.getName(), Fields.text(spec.getNodeName(), "local"))),
                Objects.requireNonNullElse(pool.getGeneration(), 0L),
                Objects.requireNonNullElse(pool.getResourceSliceCount(), 1L),
                Fields.isTrue(spec.getAllNodes()) ? Reach.ALL_NODES : reach(spec.getNodeName(), spec.getNodeSelector()),
                contents.intern(content));
    }

    private DeviceInfo device(String driver, Device device) {
        DeviceProperties own = new DeviceProperties(
                driver,
                values("attributes", device.getAttributes(), Slices::attribute),
                values("capacity", device.getCapacity(), Slices::capacity),
                Fields.isTrue(device.getAllowMultipleAllocations()) ? Sharing.SHARED : Sharing.EXCLUSIVE);
        DeviceInfo.Binding binding = new DeviceInfo.Binding(
                Fields.isTrue(device.getBindsToNode()),
                Fields.list(device.getBindingConditions()),
                Fields.list(device.getBindingFailureConditions()));
        return new DeviceInfo(
                Fields.required("name", device.getName()),
                properties.intern(own),
                Fields.each(
                        "consumesCounters",
                        device.getConsumesCounters(),
                        use -> counters(Fields.required("counterSet", use.getCounterSet()), use.getCounters())),
                Fields.each("taints", device.getTaints(), Slices::taint),
                Fields.isTrue(device.getAllNodes())
                        ? Reach.ALL_NODES
                        : reach(device.getNodeName(), device.getNodeSelector()),
                binding.equals(DeviceInfo.Binding.NONE) ? DeviceInfo.Binding.NONE : binding);
    }

    private static @Nullable Reach reach(
            @Nullable String nodeName, io.fabric8.kubernetes.api.model.@Nullable NodeSelector selector) {
        if (nodeName != null && !nodeName.isEmpty()) {
            return Reach.node(nodeName);
        }
        return selector == null ? null : new Reach(null, Selectors.nodeSelector("nodeSelector", selector));
    }

    /** Null for a list, which an API server with default feature gates does not store. */
    private static @Nullable Attribute attribute(DeviceAttribute attribute) {
        if (attribute.getInt() != null) {
            return new Attribute(Attribute.Type.INT, attribute.getInt().toString());
        }
        if (attribute.getBool() != null) {
            return new Attribute(Attribute.Type.BOOL, attribute.getBool().toString());
        }
        if (attribute.getString() != null) {
            return new Attribute(Attribute.Type.STRING, attribute.getString());
        }
        return attribute.getVersion() == null ? null : new Attribute(Attribute.Type.VERSION, attribute.getVersion());
    }

    private static CapacityInfo capacity(DeviceCapacity capacity) {
        Quantity value = Quantities.of("value", capacity.getValue());
        CapacityRequestPolicy policy = capacity.getRequestPolicy();
        if (policy == null) {
            return CapacityInfo.of(value);
        }
        return Fields.in(
                "requestPolicy",
                () -> new CapacityInfo(
                        value,
                        optional("default", policy.getDefault()),
                        Fields.list(policy.getValidValues()).stream()
                                .map(valid -> Quantities.of("validValues", valid))
                                .toList(),
                        policy.getValidRange() == null ? null : range(policy.getValidRange())));
    }

    private static CapacityInfo.Range range(CapacityRequestPolicyRange range) {
        Quantity step = optional("validRange.step", range.getStep());
        if (step != null && step.signum() == 0) {
            throw new InputException("must be more than zero").inField("validRange.step");
        }
        return new CapacityInfo.Range(
                Quantities.of("validRange.min", range.getMin()), optional("validRange.max", range.getMax()), step);
    }

    private static @Nullable Quantity optional(
            String field, io.fabric8.kubernetes.api.model.@Nullable Quantity quantity) {
        return quantity == null ? null : Quantities.of(field, quantity);
    }

    private static CounterSet counters(String name, @Nullable Map<String, Counter> counters) {
        return new CounterSet(
                name, values("counters", counters, counter -> Quantities.of("value", counter.getValue())));
    }

    static Taint taint(DeviceTaint taint) {
        return new Taint(Fields.text(taint.getKey()), Fields.text(taint.getValue()), Fields.text(taint.getEffect()));
    }

    /** Converts a map's values, and leaves out those that are or become null. */
    private static <T, R> SortedMap<String, R> values(
            String field, @Nullable Map<String, T> entries, Function<T, @Nullable R> conversion) {
        SortedMap<String, R> converted = new TreeMap<>();
        Fields.map(entries).forEach((name, entry) -> {
            try {
                R value = entry == null ? null : conversion.apply(entry);
                if (value != null) {
                    converted.put(name, value);
                }
            } catch (InputException problem) {
                throw problem.inField(field + "." + name);
            }
        });
        return converted;
    }
}
