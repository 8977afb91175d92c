package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.internal.convert.Families.Family;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Brings a few fabric8 objects into the processor's cache before they are converted. It has no effect on any answer.
 *
 * <p>A pod's fields are spread over some 3 kB of small objects, and a conversion waits for them one after another. Each
 * loop here is so short that the processor fetches the same field of all the pods at once. The loops follow the order in
 * which fabric8 declares the fields, as a garbage collector does when it lays them out, so the processor also runs ahead
 * within each pod. That order saves about a quarter of the time.
 */
public final class ReadAhead {
    /** About as many streams of reads as a processor follows. */
    public static final int OBJECTS = 8;

    private static final Container NO_CONTAINER = new Container();

    private final Families families;
    private final @Nullable ObjectMeta[] metadata = new ObjectMeta[OBJECTS];
    private final @Nullable Pod[] pods = new Pod[OBJECTS];

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private int sum;

    ReadAhead(Families families) {
        this.families = families;
    }

    /** Fetches the next {@link #OBJECTS}. */
    public void fetch(List<? extends HasMetadata> objects, int start) {
        for (int i = 0; i < OBJECTS && start + i < objects.size(); i++) {
            HasMetadata object = objects.get(start + i);
            metadata[i] = object.getMetadata();
            pods[i] = object instanceof Pod pod && pod.getSpec() != null ? pod : null;
        }
        fetchMetadata();
        fetchContainers();
        fetchTheRest();
    }

    private void fetchMetadata() {
        read(metadata, each -> size(each.getAnnotations()) + size(each.getLabels()));
        read(metadata, each -> labels(each.getLabels()));
        read(metadata, each -> size(each.getName()) + size(each.getNamespace()) + size(each.getOwnerReferences()));
        read(metadata, each -> {
            OwnerReference owner = first(each.getOwnerReferences());
            return owner == null ? 0 : size(owner.getApiVersion()) + size(owner.getName());
        });
        read(metadata, each -> size(each.getUid()));
    }

    private void fetchContainers() {
        read(pods, pod -> size(pod.getSpec().getNodeName()) + size(pod.getSpec().getContainers()));
        read(pods, pod -> size(main(pod).getImage()) + size(main(pod).getPorts()));
        read(pods, pod -> size(requests(pod)));
        read(pods, pod -> quantities(requests(pod)));
        read(pods, pod -> size(main(pod).getRestartPolicyRules()));
    }

    private void fetchTheRest() {
        read(
                pods,
                pod -> size(pod.getSpec().getInitContainers())
                        + size(pod.getSpec().getSchedulingGates())
                        + size(pod.getSpec().getAdditionalProperties()));
        read(pods, pod -> {
            PodStatus status = pod.getStatus();
            return status == null
                    ? 0
                    : size(status.getConditions()) + size(status.getInitContainerStatuses()) + size(status.getPhase());
        });
        read(metadata, each -> {
            OwnerReference owner = first(each.getOwnerReferences());
            Family family = owner == null ? null : families.find(Fields.text(owner.getName()));
            return family != null && family.words[0] instanceof String name ? name.length() : 0;
        });
    }

    private static Container main(Pod pod) {
        return Objects.requireNonNullElse(first(pod.getSpec().getContainers()), NO_CONTAINER);
    }

    private static @Nullable Map<String, Quantity> requests(Pod pod) {
        ResourceRequirements resources = main(pod).getResources();
        return resources == null ? null : resources.getRequests();
    }

    private <T> void read(@Nullable T[] parts, ToIntFunction<T> field) {
        int read = 0;
        for (int i = 0; i < OBJECTS; i++) {
            T part = parts[i];
            read += part == null ? 0 : field.applyAsInt(part);
        }
        sum += read;
    }

    private static int labels(@Nullable Map<String, String> labels) {
        int read = 0;
        if (labels != null) {
            for (Map.Entry<String, String> label : labels.entrySet()) {
                read += size(label.getValue());
            }
        }
        return read;
    }

    private static int quantities(@Nullable Map<String, Quantity> quantities) {
        int read = 0;
        if (quantities != null) {
            for (Map.Entry<String, Quantity> entry : quantities.entrySet()) {
                Quantity quantity = entry.getValue();
                read += quantity == null ? 0 : size(quantity.getAmount()) + size(quantity.getFormat());
            }
        }
        return read;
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
