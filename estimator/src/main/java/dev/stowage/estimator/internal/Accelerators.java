package dev.stowage.estimator.internal;

import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells the extended resources that make a node dear from those that every node has, such as network interfaces. */
public final class Accelerators {
    private static final List<String> WORDS = List.of("gpu", "tpu", "neuron", "gaudi", "fpga", "nvidia.com/mig");

    private static final List<String> TYPE_LABELS = List.of(
            "cloud.google.com/gke-accelerator",
            "k8s.amazonaws.com/accelerator",
            "kubernetes.azure.com/accelerator",
            "accelerator",
            "nvidia.com/gpu.product");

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

    /** A node's GPUs, as an extended resource or through DRA. A node that offers them both ways has each only once. */
    public static long gpusOn(NodeInfo node) {
        return count(node, name -> name.contains("gpu"));
    }

    /** The type is a value of an accelerator label, a resource's name or a driver's. */
    public static long gpusOn(NodeInfo node, String type) {
        return TYPE_LABELS.stream().anyMatch(label -> type.equals(node.labels().get(label)))
                ? gpusOn(node)
                : count(node, type::equals);
    }

    /** The value of the node's accelerator label, such as {@code nvidia-l4}. */
    public static Optional<String> typeOf(NodeInfo node) {
        return TYPE_LABELS.stream()
                .flatMap(label -> Stream.ofNullable(node.labels().get(label)))
                .findFirst();
    }

    public static boolean isGpuDriver(String driver) {
        return driver.contains("gpu");
    }

    private static long count(NodeInfo node, Predicate<String> name) {
        long advertised = node.spec().allocatable().toMap().entrySet().stream()
                .filter(resource -> name.test(resource.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return Math.max(
                advertised,
                node.slices().stream()
                        .filter(slice -> name.test(slice.driver()))
                        .mapToLong(SliceInfo::deviceCount)
                        .sum());
    }
}
