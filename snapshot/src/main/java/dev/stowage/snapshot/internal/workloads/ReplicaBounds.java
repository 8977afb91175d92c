package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.CustomFields;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The replica counts between which a HorizontalPodAutoscaler or a KEDA ScaledObject keeps a workload. */
public record ReplicaBounds(ObjectId target, int min, int max) {
    public static ReplicaBounds ofHpa(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        return of(
                fields,
                "spec.minReplicas",
                1,
                "spec.maxReplicas",
                Fields.required("spec.maxReplicas", fields.get("spec.maxReplicas", Integer.class)));
    }

    public static ReplicaBounds ofKeda(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        return of(
                fields,
                "spec.minReplicaCount",
                0,
                "spec.maxReplicaCount",
                Objects.requireNonNullElse(fields.get("spec.maxReplicaCount", Integer.class), 100));
    }

    private static ReplicaBounds of(CustomFields fields, String minField, int usualMin, String maxField, int max) {
        int min = Fields.count(minField, fields.get(minField, Integer.class)).orElse(usualMin);
        if (max < min) {
            throw new InputException("must be at least the minimum of " + min + ", not " + max).inField(maxField);
        }
        String name = Fields.required("spec.scaleTargetRef.name", fields.get("spec.scaleTargetRef.name", String.class));
        String kind = Fields.text(fields.get("spec.scaleTargetRef.kind", String.class), "Deployment");
        return new ReplicaBounds(
                new ObjectId(kind, new ObjectKey(Metadata.key(fields.object()).namespace(), name)), min, max);
    }

    /** A ScaledObject comes before the HorizontalPodAutoscaler that KEDA makes from it. */
    public static Optional<ReplicaBounds> on(ObjectId workload, ObjectTables objects) {
        return Stream.of(Kinds.SCALED_OBJECT, Kinds.HPA)
                .flatMap(kind -> objects.valuesIn(kind, workload.key().namespace()).stream())
                .filter(bounds -> bounds.target.equals(workload))
                .findFirst();
    }

    /** A workload that was scaled to zero by hand stays there. */
    public int clamp(int replicas) {
        return replicas == 0 ? 0 : Math.max(min, Math.min(max, replicas));
    }
}
