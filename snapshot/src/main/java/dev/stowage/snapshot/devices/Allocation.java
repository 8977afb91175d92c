package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.Quantity;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The devices that a claim was given.
 *
 * @param nodes where they can be used; everywhere when null
 */
public record Allocation(
        List<Result> results,
        List<DeviceConfig> config,
        @Nullable NodeSelector nodes) {

    /** How a claim holds a device. */
    public enum Access {
        EXCLUSIVE,
        /** Beside others, with a part of its capacity. */
        SHARED,
        /** For monitoring: it takes nothing away. */
        ADMIN
    }

    /** One device for one request. */
    public record Result(
            String request,
            PoolId pool,
            String device,
            Access access,
            SortedMap<String, Quantity> consumedCapacity,
            List<String> bindingConditions) {

        public Result {
            consumedCapacity = Sorted.copyOf(consumedCapacity);
            bindingConditions = List.copyOf(bindingConditions);
        }
    }

    public Allocation {
        results = List.copyOf(results);
        config = List.copyOf(config);
    }
}
