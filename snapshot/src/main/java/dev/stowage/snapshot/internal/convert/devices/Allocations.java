package dev.stowage.snapshot.internal.convert.devices;

import dev.stowage.snapshot.devices.Allocation;
import dev.stowage.snapshot.devices.Allocation.Access;
import dev.stowage.snapshot.devices.DeviceConfig;
import dev.stowage.snapshot.devices.PoolId;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.internal.convert.Selectors;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAllocationConfiguration;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReference;

/** Converts the status of a claim. */
final class Allocations {
    private Allocations() {}

    static Allocation of(AllocationResult allocation) {
        DeviceAllocationResult devices =
                allocation.getDevices() == null ? new DeviceAllocationResult() : allocation.getDevices();
        return new Allocation(
                Fields.each("devices.results", devices.getResults(), Allocations::result),
                Fields.each("devices.config", devices.getConfig(), Allocations::config),
                allocation.getNodeSelector() == null
                        ? null
                        : Selectors.nodeSelector("nodeSelector", allocation.getNodeSelector()));
    }

    static String consumer(ResourceClaimConsumerReference consumer) {
        String resource = Fields.text(consumer.getResource(), "pods");
        return resource.equals("pods")
                ? Fields.text(consumer.getName())
                : resource + "/" + Fields.text(consumer.getName());
    }

    private static Allocation.Result result(DeviceRequestAllocationResult result) {
        Access access = result.getShareID() == null ? Access.EXCLUSIVE : Access.SHARED;
        return new Allocation.Result(
                Fields.text(result.getRequest()),
                new PoolId(Fields.required("driver", result.getDriver()), Fields.required("pool", result.getPool())),
                Fields.required("device", result.getDevice()),
                Fields.isTrue(result.getAdminAccess()) ? Access.ADMIN : access,
                Quantities.byName("consumedCapacity", result.getConsumedCapacity()),
                Fields.list(result.getBindingConditions()));
    }

    private static DeviceConfig config(DeviceAllocationConfiguration config) {
        DeviceConfig.Source source =
                "FromClass".equals(config.getSource()) ? DeviceConfig.Source.CLASS : DeviceConfig.Source.CLAIM;
        return ClaimSpecs.config(source, config.getRequests(), config.getOpaque());
    }
}
