package dev.stowage.snapshot.internal.load;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings a few fabric8 objects into the processor's cache before they are converted. It has no effect on any answer.
 *
 * <p>A pod's fields are spread over some 3 kB of small objects, and a conversion waits for them one after another. Each
 * loop here is so short that the processor fetches the same field of many pods at once.
 */
final class ReadAhead {
    /** As many pods as the first caches hold. */
    static final int OBJECTS = 64;

    private final @Nullable ObjectMeta[] metadata = new ObjectMeta[OBJECTS];
    private final @Nullable PodSpec[] specs = new PodSpec[OBJECTS];
    private final @Nullable PodStatus[] statuses = new PodStatus[OBJECTS];
    private final @Nullable ResourceRequirements[] resources = new ResourceRequirements[OBJECTS];

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private int sum;

    void fetch(List<HasMetadata> objects) {
        int count = objects.size();
        for (int i = 0; i < count; i++) {
            if (objects.get(i) instanceof Pod pod) {
                metadata[i] = pod.getMetadata();
                specs[i] = pod.getSpec();
                statuses[i] = pod.getStatus();
            }
        }
        for (ObjectMeta each : metadata) {
            sum += each == null ? 0 : size(each.getUid()) + size(each.getName()) + size(each.getNamespace());
        }
        for (PodStatus each : statuses) {
            sum += each == null ? 0 : size(each.getPhase()) + size(each.getConditions());
        }
        for (PodSpec each : specs) {
            sum += each == null ? 0 : size(each.getNodeName()) + size(each.getVolumes()) + size(each.getContainers());
        }
        for (PodSpec each : specs) {
            sum += each == null
                    ? 0
                    : size(each.getInitContainers())
                            + size(each.getOverhead())
                            + size(each.getSchedulingGates())
                            + size(each.getTolerations());
        }
        for (int i = 0; i < count; i++) {
            PodSpec spec = specs[i];
            Container main = spec == null ? null : first(spec.getContainers());
            if (main != null) {
                sum += size(main.getName()) + size(main.getImage()) + size(main.getPorts());
                resources[i] = main.getResources();
            }
        }
        for (ObjectMeta each : metadata) {
            OwnerReference owner = each == null ? null : first(each.getOwnerReferences());
            sum += owner == null ? 0 : size(owner.getName()) + size(owner.getKind()) + size(owner.getApiVersion());
        }
        for (ResourceRequirements each : resources) {
            if (each != null && each.getRequests() != null) {
                sum += size(each.getLimits());
                for (Map.Entry<String, Quantity> request : each.getRequests().entrySet()) {
                    Quantity quantity = request.getValue();
                    sum += quantity == null ? 0 : size(quantity.getAmount()) + size(quantity.getFormat());
                }
            }
        }
        for (ObjectMeta each : metadata) {
            if (each != null && each.getLabels() != null) {
                sum += size(each.getAnnotations());
                for (Map.Entry<String, String> label : each.getLabels().entrySet()) {
                    sum += size(label.getValue());
                }
            }
        }
    }

    private static int size(@Nullable String text) {
        return text == null ? 0 : text.length();
    }

    private static int size(@Nullable List<?> values) {
        return values == null ? 0 : values.size();
    }

    private static int size(@Nullable Map<?, ?> entries) {
        return entries == null ? 0 : entries.size();
    }

    private static <T> @Nullable T first(@Nullable List<T> values) {
        return values == null || values.isEmpty() ? null : values.get(0);
    }
}
