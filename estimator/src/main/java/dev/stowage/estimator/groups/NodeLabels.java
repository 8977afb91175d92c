package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.Labels;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The labels that say what machine a node is, and how it is paid for. */
final class NodeLabels {
    static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";
    static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";
    static final String ON_DEMAND = "on-demand";
    static final String SPOT = "spot";

    private static final Map<String, String> SPOT_LABELS = Map.of(
            "eks.amazonaws.com/capacityType", "spot",
            "node.kubernetes.io/lifecycle", "spot",
            "node-lifecycle", "spot",
            "cloud.google.com/gke-spot", "true",
            "cloud.google.com/gke-preemptible", "true",
            "cloud.google.com/gke-provisioning", "spot",
            "kubernetes.azure.com/scalesetpriority", "spot",
            "kubernetes.azure.com/priority", "spot",
            "node-role.kubernetes.io/spot-worker", "true");

    private NodeLabels() {}

    static Optional<String> instanceType(Function<String, @Nullable String> labels) {
        return Optional.ofNullable(labels.apply(INSTANCE_TYPE))
                .or(() -> Optional.ofNullable(labels.apply("beta.kubernetes.io/instance-type")));
    }

    /** A machine of some instance type is on demand unless a label says otherwise. */
    static Optional<String> capacityType(Function<String, @Nullable String> labels) {
        String stated = labels.apply(CAPACITY_TYPE);
        if (stated != null) {
            return Optional.of(stated);
        }
        for (Map.Entry<String, String> spot : SPOT_LABELS.entrySet()) {
            String value = labels.apply(spot.getKey());
            if (value != null && value.toLowerCase(Locale.ROOT).equals(spot.getValue())) {
                return Optional.of(SPOT);
            }
        }
        return instanceType(labels).isPresent() ? Optional.of(ON_DEMAND) : Optional.empty();
    }

    /** The labels of both, with the second's value where they differ. */
    static Labels merge(Labels first, Labels second) {
        if (second.isEmpty()) {
            return first;
        }
        Map<String, String> merged = first.toMap();
        merged.putAll(second.toMap());
        return Labels.of(merged);
    }
}
