package dev.stowage.snapshot.devices;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** How many devices of each model a node has, leaving out all that tells one unit of a model from another. */
record Layout(SortedMap<String, Integer> models) {
    private static final Pattern IDENTIFYING_NAME =
            Pattern.compile("(?i)uuid|guid|serial|(^|/)(mac|ipv[46])(address)?$");
    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    static Layout of(List<SliceInfo> slices) {
        SortedMap<String, Integer> models = new TreeMap<>();
        Map<DeviceProperties, String> described = new HashMap<>();
        for (SliceInfo slice : slices) {
            for (DeviceInfo device : slice.content().devices()) {
                String model = described.computeIfAbsent(device.properties(), Layout::describe);
                if (!device.consumesCounters().isEmpty() || !device.taints().isEmpty()) {
                    model += device.consumesCounters().stream()
                                    .map(CounterSet::counters)
                                    .toList() + " " + device.taints();
                }
                models.merge(model, 1, Integer::sum);
            }
            for (CounterSet set : slice.content().sharedCounters()) {
                models.merge(slice.driver() + " counters " + set.counters(), 1, Integer::sum);
            }
        }
        return new Layout(models);
    }

    private static String describe(DeviceProperties device) {
        SortedMap<String, Attribute> common = new TreeMap<>(device.attributes());
        common.entrySet()
                .removeIf(attribute ->
                        IDENTIFYING_NAME.matcher(attribute.getKey()).find()
                                || UUID.matcher(attribute.getValue().text()).find());
        return device.driver() + common + device.capacity() + (device.allowsMultipleAllocations() ? " shared" : "");
    }
}
