package dev.stowage.estimator.internal.machines;

import dev.stowage.snapshot.model.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The labels that say what machine a node is, where it stands, and how it is paid for. */
public final class NodeLabels {
    public static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";
    public static final String OS = "kubernetes.io/os";
    public static final String ARCH = "kubernetes.io/arch";
    public static final String REGION = "topology.kubernetes.io/region";
    public static final String ZONE_ID = "topology.k8s.aws/zone-id";
    public static final String NODE_POOL = "karpenter.sh/nodepool";
    public static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";
    public static final String GKE_ACCELERATOR = "cloud.google.com/gke-accelerator";

    public static final String ON_DEMAND = "on-demand";
    public static final String SPOT = "spot";

    /** The old names that kubelets and clouds still set, each with the name that replaced it. */
    private static final Map<String, String> BETA = Map.of(
            "beta.kubernetes.io/os", OS,
            "beta.kubernetes.io/arch", ARCH,
            "beta.kubernetes.io/instance-type", INSTANCE_TYPE,
            "failure-domain.beta.kubernetes.io/region", REGION,
            "failure-domain.beta.kubernetes.io/zone", Labels.ZONE);

    private static final Map<String, String> SPOT_LABELS = Map.of(
            "eks.amazonaws.com/capacityType", SPOT,
            "node.kubernetes.io/lifecycle", SPOT,
            "node-lifecycle", SPOT,
            "cloud.google.com/gke-spot", "true",
            "cloud.google.com/gke-preemptible", "true",
            "cloud.google.com/gke-provisioning", SPOT,
            "kubernetes.azure.com/scalesetpriority", SPOT,
            "kubernetes.azure.com/priority", SPOT,
            "node-role.kubernetes.io/spot-worker", "true");

    private static final Pattern ZONE_SUFFIX = Pattern.compile("(?<=\\d)[a-z]$|-[a-z\\d]$");

    private NodeLabels() {}

    public static Optional<String> instanceType(Function<String, @Nullable String> labels) {
        String type = labels.apply(INSTANCE_TYPE);
        return Optional.ofNullable(type != null ? type : labels.apply("beta.kubernetes.io/instance-type"));
    }

    /** A machine of some instance type is on demand unless a label says otherwise. */
    public static Optional<String> capacityType(Function<String, @Nullable String> labels) {
        String stated = labels.apply(CAPACITY_TYPE);
        if (stated != null) {
            return Optional.of(stated);
        }
        for (Map.Entry<String, String> spot : SPOT_LABELS.entrySet()) {
            if (spot.getValue().equalsIgnoreCase(labels.apply(spot.getKey()))) {
                return Optional.of(SPOT);
            }
        }
        return instanceType(labels).isPresent() ? Optional.of(ON_DEMAND) : Optional.empty();
    }

    /** Whether some provider marks spot nodes with this label. */
    public static boolean meansSpot(String key, String value) {
        return value.equalsIgnoreCase(key.equals(CAPACITY_TYPE) ? SPOT : SPOT_LABELS.get(key));
    }

    /** By the way in which the providers name their zones: {@code us-east-1a}, {@code us-central1-a} or {@code eastus-1}. */
    public static String regionOf(String zone) {
        return ZONE_SUFFIX.matcher(zone).replaceFirst("");
    }

    /** The name that replaced a beta label's, or else the same. */
    public static String stable(String key) {
        return BETA.getOrDefault(key, key);
    }

    /** These labels, with each that has a beta name under both names. */
    public static Labels underBothNames(Map<String, String> labels) {
        Map<String, String> both = new HashMap<>(labels);
        BETA.forEach((beta, stable) -> {
            String value = labels.getOrDefault(stable, labels.get(beta));
            if (value != null) {
                both.put(stable, value);
                both.putIfAbsent(beta, value);
            }
        });
        return Labels.of(both);
    }

    /** The labels of both, with the second's value where they differ. */
    public static Labels merge(Labels first, Labels second) {
        if (second.isEmpty()) {
            return first;
        }
        Map<String, String> merged = first.toMap();
        merged.putAll(second.toMap());
        return Labels.of(merged);
    }
}
