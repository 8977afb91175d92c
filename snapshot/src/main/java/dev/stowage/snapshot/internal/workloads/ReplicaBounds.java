package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The replica counts between which a HorizontalPodAutoscaler or a KEDA ScaledObject keeps a workload.
 *
 * @param scalesFromZero false if it leaves alone a workload that has no replicas, as a HorizontalPodAutoscaler does
 */
public record ReplicaBounds(ObjectId target, int min, int max, boolean scalesFromZero) {
    private static final String PAUSED_AT = "autoscaling.keda.sh/paused-replicas";

    public static ReplicaBounds ofHpa(GenericKubernetesResource object) {
        StrictFields spec = StrictFields.specOf(object);
        int min = spec.count("minReplicas").orElse(1);
        int max = spec.count("maxReplicas").orElseThrow(() -> spec.fault("maxReplicas", "is required"));
        return new ReplicaBounds(targetOf(object), min, atLeast(min, "spec.maxReplicas", max), false);
    }

    public static ReplicaBounds ofKeda(GenericKubernetesResource object) {
        String paused =
                Fields.text(Fields.map(Metadata.of(object).getAnnotations()).get(PAUSED_AT));
        if (paused.matches("\\d{1,9}")) {
            return new ReplicaBounds(targetOf(object), Integer.parseInt(paused), Integer.parseInt(paused), true);
        }
        StrictFields spec = StrictFields.specOf(object);
        int min = spec.count("minReplicaCount").orElse(0);
        int max = spec.count("maxReplicaCount").orElse(100);
        return new ReplicaBounds(targetOf(object), min, atLeast(min, "spec.maxReplicaCount", max), true);
    }

    private static int atLeast(int min, String field, int max) {
        if (max < min) {
            throw new InputException("must be at least the minimum of " + min + ", not " + max).inField(field);
        }
        return max;
    }

    private static ObjectId targetOf(GenericKubernetesResource object) {
        StrictFields target = StrictFields.specOf(object).child("scaleTargetRef");
        return new ObjectId(
                Fields.text(target.text("kind"), "Deployment"),
                new ObjectKey(Metadata.key(object).namespace(), target.requiredText("name")));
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
