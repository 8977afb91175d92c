package dev.stowage.estimator.internal.machines;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The labels that a node gets from its instance type, under one provider or provisioner. Immutable. */
public final class TypeLabels {
    private static final Pattern AWS_NAME = Pattern.compile("(([a-z]+)(?:-\\d+tb)?(\\d+)[^.]*)\\.(.+)");
    private static final Pattern GCP_NAME = Pattern.compile("(([a-z]+)(\\d+)[a-z]*)-([a-z]+)(?:-(.+))?");
    private static final Pattern AZURE_NAME = Pattern.compile("(?i)standard_([a-z])[^_]*(?:_.*?)??(?:_v(\\d+))?");

    /** A label with one of these at its start describes the machine, and does not carry over to another type. */
    private static final List<String> OF_THE_MACHINE = List.of(
            "karpenter.k8s.aws/instance-",
            "eks.amazonaws.com/instance-",
            "karpenter.k8s.gcp/instance-",
            "karpenter.azure.com/sku-",
            "kubernetes.azure.com/sku-",
            "kubernetes.azure.com/accelerator",
            "k8s.amazonaws.com/accelerator",
            "cloud.google.com/machine-family",
            NodeLabels.GKE_ACCELERATOR,
            "cloud.google.com/gke-gpu",
            "cloud.google.com/gke-cpu-scaling-level",
            "cloud.google.com/gke-memory-gb-scaling-level",
            "feature.node.kubernetes.io/",
            "nvidia.com/");

    private final Map<String, Function<InstanceType, Optional<String>>> labels = new HashMap<>();

    /** What the provider itself sets. */
    public TypeLabels(Cloud cloud) {
        labels.put(NodeLabels.INSTANCE_TYPE, type -> Optional.of(type.name()));
        labels.put(NodeLabels.ARCH, type -> Optional.of(type.architecture()));
        if (cloud == Cloud.GCP) {
            labels.put("cloud.google.com/machine-family", type -> part(GCP_NAME, 1, type));
            labels.put(
                    NodeLabels.GKE_ACCELERATOR,
                    type -> type.fact("gpu_name")
                            .map(name -> name.equals("a100") ? "nvidia-tesla-a100" : "nvidia-" + name));
        } else if (cloud == Cloud.AZURE) {
            labels.put(
                    "kubernetes.azure.com/accelerator",
                    type -> type.gpus() > 0 ? Optional.of("nvidia") : Optional.empty());
        }
    }

    /** What Karpenter sets too. The domain is that of the API group of its node classes, such as {@code karpenter.k8s.aws}. */
    public TypeLabels(Cloud cloud, String domain) {
        this(cloud);
        String prefix = domain + (cloud == Cloud.AZURE ? "/sku-" : "/instance-");
        Map.of("cpu", "vcpu", "memory", "memory_mib", "gpu-name", "gpu_name")
                .forEach((label, column) -> labels.put(prefix + label, type -> type.fact(column)));
        labels.put(prefix + "gpu-count", type -> cell(type, "gpu_count"));
        labels.put(
                prefix + "gpu-manufacturer",
                type -> type.fact("gpu_manufacturer")
                        .or(() -> type.gpus() > 0 ? Optional.of("nvidia") : Optional.empty()));
        switch (cloud) {
            case AWS -> addAws(prefix);
            case GCP -> {
                Map.of("family", 1, "category", 2, "generation", 3, "shape", 4, "size", 5)
                        .forEach((label, group) -> labels.put(prefix + label, type -> part(GCP_NAME, group, type)));
            }
            case AZURE -> {
                labels.put(prefix + "name", type -> Optional.of(type.name()));
                labels.put(
                        prefix + "family",
                        type -> part(AZURE_NAME, 1, type).map(name -> name.toUpperCase(Locale.ROOT)));
                labels.put(prefix + "version", type -> part(AZURE_NAME, 2, type).or(() -> Optional.of("1")));
            }
        }
    }

    private void addAws(String prefix) {
        Map.of("family", 1, "category", 2, "generation", 3, "size", 4)
                .forEach((column, group) ->
                        labels.put(prefix + column, type -> type.fact(column).or(() -> part(AWS_NAME, group, type))));
        Stream.of("hypervisor", "cpu_manufacturer", "accelerator_name", "accelerator_manufacturer", "accelerator_count")
                .forEach(column -> labels.put(prefix + column.replace('_', '-'), type -> cell(type, column)));
        Map.of(
                        "gpu-memory", "gpu_memory_mib",
                        "local-nvme", "local_nvme_gb",
                        "network-bandwidth", "network_mbps",
                        "ebs-bandwidth", "ebs_mbps",
                        "cpu-sustained-clock-speed-mhz", "clock_mhz",
                        "encryption-in-transit-supported", "encryption_in_transit")
                .forEach((label, column) -> labels.put(prefix + label, type -> cell(type, column)));
        labels.put(
                prefix + "capability-flex",
                type -> Optional.of(Boolean.toString(type.name().contains("-flex."))));
        labels.put(prefix + "tenancy", type -> Optional.of("default"));
    }

    /** A type that has none of something has no label for it either. */
    private static Optional<String> cell(InstanceType type, String column) {
        return type.fact(column).filter(cell -> !cell.equals("0"));
    }

    private static Optional<String> part(Pattern form, int group, InstanceType type) {
        Matcher parts = form.matcher(type.name());
        return parts.matches() ? Optional.ofNullable(parts.group(group)) : Optional.empty();
    }

    /** Whether a label's value follows from the instance type, though a catalogue may not know it. */
    public static boolean describesMachine(String key) {
        String stable = NodeLabels.stable(key);
        return stable.equals(NodeLabels.INSTANCE_TYPE)
                || stable.equals(NodeLabels.ARCH)
                || OF_THE_MACHINE.stream().anyMatch(key::startsWith);
    }

    public boolean sets(String key) {
        return labels.containsKey(key);
    }

    public @Nullable String value(InstanceType type, String key) {
        Function<InstanceType, Optional<String>> label = labels.get(key);
        return label == null ? null : label.apply(type).orElse(null);
    }

    public void addAll(InstanceType type, Map<String, String> target) {
        labels.forEach((key, label) -> label.apply(type).ifPresent(value -> target.put(key, value)));
    }
}
