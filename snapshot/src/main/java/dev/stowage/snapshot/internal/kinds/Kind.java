package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@link Kinds}. Entries are equal if their groups and names are.
 *
 * @param model the fabric8 class to which its objects are bound
 * @param shelf where a snapshot holds its objects; null if no plugin reads them, or if they are pods, nodes or CSINodes
 * @param <V> the value to which its objects are converted
 */
public record Kind<V>(
        String apiVersion,
        String name,
        Class<? extends HasMetadata> model,
        Set<Trait> traits,
        BiFunction<EntryConverter, HasMetadata, V> conversion,
        @Nullable Shelf<V> shelf) {
    /** What sets a kind apart. */
    public enum Trait {
        NAMESPACED,
        /** An API server may lack it. */
        OPTIONAL,
        /** It is found in files, and no API server holds it. */
        FILE_ONLY,
        /** It is measured rather than stored, so it can be listed but not watched. */
        UNWATCHED,
        /** Its value is a {@code WorkloadSpec}. */
        WORKLOAD,
        /** Node groups, their templates or the pods that every new node runs depend on it. */
        SHAPES_GROUPS,
        /** A dump without any object of it may have left it out, so that an absent one proves nothing. */
        OFTEN_LEFT_OUT
    }

    /**
     * A kind's place among a snapshot's objects.
     *
     * @param find null if the snapshot keeps too little to give the value back
     * @param with adds the value, or replaces the one of its name
     */
    public record Shelf<V>(
            @Nullable BiFunction<ClusterObjects, ObjectKey, Optional<V>> find,
            BiFunction<ClusterObjects, V, ClusterObjects> with,
            BiFunction<ClusterObjects, ObjectKey, ClusterObjects> without) {}

    public String group() {
        return groupOf(apiVersion);
    }

    /** Empty for the core group. */
    public static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** An empty namespace is the default one, and a kind that has none ignores it. */
    public ObjectKey keyOf(@Nullable String namespace, String objectName) {
        return new ObjectKey(is(Trait.NAMESPACED) ? Fields.text(namespace, "default") : "", objectName);
    }

    public ObjectKey keyOf(HasMetadata object) {
        return keyOf(Metadata.of(object).getNamespace(), Metadata.name(object));
    }

    /** The value of one of this kind's entries. */
    @SuppressWarnings("unchecked") // Only this kind's conversion makes them.
    public V valueOf(ObjectEntry entry) {
        return (V) entry.value();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Kind<?> that && name.equals(that.name) && apiVersion.equals(that.apiVersion));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
