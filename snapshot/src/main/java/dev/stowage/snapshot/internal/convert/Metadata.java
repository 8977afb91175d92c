package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what every object has: its name, labels and owner. */
public final class Metadata {
    private Metadata() {}

    public static ObjectMeta of(HasMetadata object) {
        return Fields.required("metadata", object.getMetadata());
    }

    public static String name(HasMetadata object) {
        return Fields.required("metadata.name", of(object).getName());
    }

    /** The key of an object of a namespaced kind. */
    public static ObjectKey key(HasMetadata object) {
        return new ObjectKey(Fields.text(of(object).getNamespace(), "default"), name(object));
    }

    /** Whether the object comes from a cluster, as opposed to a manifest that is yet to be applied. */
    public static boolean isRecord(HasMetadata object) {
        return !Fields.text(of(object).getUid()).isEmpty();
    }

    /** A label without a value is an empty one. */
    public static Labels labels(@Nullable Map<String, String> labels) {
        if (labels == null || labels.isEmpty()) {
            return Labels.NONE;
        }
        Map<String, String> complete = new HashMap<>(labels);
        complete.replaceAll((key, value) -> Fields.text(value));
        return Labels.of(complete);
    }

    public static @Nullable Owner controller(ObjectMeta metadata) {
        OwnerReference reference = controllerReference(metadata);
        return reference == null ? null : owner(reference);
    }

    static @Nullable OwnerReference controllerReference(ObjectMeta metadata) {
        List<OwnerReference> owners = Fields.list(metadata.getOwnerReferences());
        for (int i = 0; i < owners.size(); i++) {
            if (Fields.isTrue(owners.get(i).getController())) {
                return owners.get(i);
            }
        }
        return null;
    }

    static Owner owner(OwnerReference reference) {
        return Owner.of(
                Fields.text(reference.getApiVersion()),
                Fields.text(reference.getKind()),
                Fields.text(reference.getName()));
    }
}
