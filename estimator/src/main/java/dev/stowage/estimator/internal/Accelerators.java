package dev.stowage.estimator.internal;

import dev.stowage.snapshot.model.Resources;
import java.util.List;
import java.util.SortedMap;

/** Tells the extended resources that make a node dear from those that every node has, such as network interfaces. */
public final class Accelerators {
    private static final List<String> WORDS = List.of("gpu", "tpu", "neuron", "gaudi", "fpga", "nvidia.com/mig");

    private Accelerators() {}

    public static boolean isOne(String resource) {
        return resource.contains("/") && WORDS.stream().anyMatch(resource::contains);
    }

    /** The accelerators among these resources, by name. */
    public static SortedMap<String, Long> in(Resources resources) {
        SortedMap<String, Long> amounts = resources.toMap();
        amounts.keySet().removeIf(name -> !isOne(name));
        return amounts;
    }
}
