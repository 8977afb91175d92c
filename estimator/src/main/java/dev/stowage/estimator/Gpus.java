package dev.stowage.estimator;

import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Counts a node's GPUs, whether it offers them as an extended resource or through DRA. */
final class Gpus {
    private static final List<String> TYPE_LABELS = List.of(
            "cloud.google.com/gke-accelerator",
            "k8s.amazonaws.com/accelerator",
            "kubernetes.azure.com/accelerator",
            "accelerator",
            "nvidia.com/gpu.product");

    private Gpus() {}

    /** A node that offers its GPUs both ways has each only once. */
    static long on(NodeInfo node) {
        return count(node, name -> name.contains("gpu"));
    }

    /** The type is a value of an accelerator label, a resource's name or a driver's. */
    static long on(NodeInfo node, String type) {
        return TYPE_LABELS.stream().anyMatch(label -> type.equals(node.labels().get(label)))
                ? on(node)
                : count(node, type::equals);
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
