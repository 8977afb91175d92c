package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Taint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A device in a slice.
 *
 * @param reach counts only in a slice that has none of its own
 */
public record DeviceInfo(
        String name,
        DeviceProperties properties,
        List<CounterSet> consumesCounters,
        List<Taint> taints,
        @Nullable Reach reach,
        Binding binding) {

    /** What must happen between allocating a device and binding its pod, and whether it then stays on that node. */
    public record Binding(boolean bindsToNode, List<String> conditions, List<String> failureConditions) {
        public static final Binding NONE = new Binding(false, List.of(), List.of());

        public Binding {
            conditions = List.copyOf(conditions);
            failureConditions = List.copyOf(failureConditions);
        }
    }

    public DeviceInfo {
        consumesCounters = List.copyOf(consumesCounters);
        taints = List.copyOf(taints);
    }
}
