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
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The replica counts between which a HorizontalPodAutoscaler or a KEDA ScaledObject keeps a workload.
 *
 * @param scalesFromZero false if it leaves alone a workload that has no replicas, as a HorizontalPodAutoscaler does
 */
public record ReplicaBounds(ObjectId target, int min, int max, boolean scalesFromZero) {
    private static final String PAUSED_AT = "autoscaling.keda.sh/paused-replicas";

    public static ReplicaBounds ofHpa(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        int min = count(fields, "spec.minReplicas").orElse(1);
        int max = Fields.required("spec.maxReplicas", fields.get("spec.maxReplicas", Integer.class));
        return new ReplicaBounds(targetOf(fields), min, atLeast(min, "spec.maxReplicas", max), false);
    }

    public static ReplicaBounds ofKeda(GenericKubernetesResource object) {
        CustomFields fields = new CustomFields(object);
        String paused =
                Fields.text(Fields.map(Metadata.of(object).getAnnotations()).get(PAUSED_AT));
        if (paused.matches("\\d{1,9}")) {
            return new ReplicaBounds(targetOf(fields), Integer.parseInt(paused), Integer.parseInt(paused), true);
        }
        int min = count(fields, "spec.minReplicaCount").orElse(0);
        int max = count(fields, "spec.maxReplicaCount").orElse(100);
        return new ReplicaBounds(targetOf(fields), min, atLeast(min, "spec.maxReplicaCount", max), true);
    }

    private static OptionalInt count(CustomFields fields, String field) {
        return Fields.count(field, fields.get(field, Integer.class));
    }

    private static int atLeast(int min, String field, int max) {
        if (max < min) {
            throw new InputException("must be at least the minimum of " + min + ", not " + max).inField(field);
        }
        return max;
    }

    private static ObjectId targetOf(CustomFields fields) {
        String name = Fields.required("spec.scaleTargetRef.name", fields.get("spec.scaleTargetRef.name", String.class));
        String kind = Fields.text(fields.get("spec.scaleTargetRef.kind", String.class), "Deployment");
        return new ObjectId(kind, new ObjectKey(Metadata.key(fields.object()).namespace(), name));
    }

    /** A ScaledObject comes before the HorizontalPodAutoscaler that KEDA makes from it. */
    public static Optional<ReplicaBounds> on(ObjectId workload, ObjectTables objects) {
        return Stream.of(Kinds.SCALED_OBJECT, Kinds.HPA)
                .flatMap(kind -> objects.valuesIn(kind, workload.key().namespace()).stream())
                .filter(bounds -> bounds.target.equals(workload))
                .findFirst();
    }

    public int clamp(int replicas) {
        return replicas == 0 && !scalesFromZero ? 0 : Math.max(min, Math.min(max, replicas));
    }
}
