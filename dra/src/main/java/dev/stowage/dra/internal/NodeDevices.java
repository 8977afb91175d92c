package dev.stowage.dra.internal;

import dev.stowage.snapshot.devices.CounterSet;
import dev.stowage.snapshot.devices.DeviceInfo;
import dev.stowage.snapshot.devices.DeviceProperties;
import dev.stowage.snapshot.devices.DeviceView;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.devices.Reach;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Taint;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The devices as one node sees them. */
public record NodeDevices(DeviceView view, String nodeName, Labels labels) {
    boolean has(Behaviour behaviour) {
        return view.version().has(behaviour);
    }

    /** The device without the features that the version lacks, and with the taints that rules give it. */
    DeviceInfo asSeen(PoolId pool, DeviceInfo device) {
        List<Taint> taints = has(Behaviour.DEVICE_TAINTS) ? device.taints() : List.of();
        for (TaintRule rule : has(Behaviour.DEVICE_TAINT_RULES) ? view.taintRules() : List.<TaintRule>of()) {
            if (rule.selects(pool, device)) {
                taints = Stream.concat(taints.stream(), Stream.of(rule.taint())).toList();
            }
        }
        DeviceProperties properties = device.properties();
        boolean unshared = properties.allowsMultipleAllocations() && !has(Behaviour.CONSUMABLE_CAPACITY);
        List<CounterSet> counters = has(Behaviour.PARTITIONABLE_DEVICES) ? device.consumesCounters() : List.of();
        if (!unshared
                && taints.equals(device.taints())
                && counters.size() == device.consumesCounters().size()) {
            return device;
        }
        return new DeviceInfo(
                device.name(),
                unshared
                        ? new DeviceProperties(
                                properties.driver(),
                                properties.attributes(),
                                properties.capacity(),
                                DeviceProperties.Sharing.EXCLUSIVE)
                        : properties,
                counters,
                taints,
                device.reach(),
                device.binding());
    }

    boolean isIn(@Nullable Reach reach) {
        return reach != null && reach.includes(nodeName, labels);
    }
}
