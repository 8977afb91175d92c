package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.Owner;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives one instance for all equal values. Safe for several threads. It forgets all once it is full. */
public final class Interner {
    private static final int CAPACITY = 1 << 17;
    private static final int SMALL_CAPACITY = 1 << 11;
    private static final int LONG_ANNOTATION = 512;

    /** An owner, with the labels of one of its pods. The others most often have the same. */
    record Family(String apiVersion, Owner owner, Labels labels) {
        boolean isOf(OwnerReference reference) {
            return owner.name().equals(reference.getName())
                    && owner.kind().equals(reference.getKind())
                    && apiVersion.equals(Fields.text(reference.getApiVersion()));
        }
    }

    private final Map<String, Family> familiesByName = new ConcurrentHashMap<>();
    private final Map<Object, Object> values = new ConcurrentHashMap<>();
    private final Map<Map<String, String>, Labels> labels = new ConcurrentHashMap<>();

    private final int capacity;

    public Interner() {
        this(CAPACITY);
    }

    private Interner(int capacity) {
        this.capacity = capacity;
    }

    /** One that holds on to little of what is long gone, for a process that runs for months. */
    static Interner small() {
        return new Interner(SMALL_CAPACITY);
    }

    @SuppressWarnings("unchecked") // Equal values are of the same type.
    public <T> T intern(T value) {
        return (T) remember(values, value, value);
    }

    Labels labels(@Nullable Map<String, String> entries) {
        if (entries == null || entries.isEmpty()) {
            return Labels.NONE;
        }
        Labels known = labels.get(entries);
        if (known != null) {
            return known;
        }
        Map<String, String> shared = new HashMap<>();
        entries.forEach((key, value) -> shared.put(intern(key), intern(Fields.text(value))));
        return remember(labels, Map.copyOf(shared), Labels.of(shared));
    }

    /** One look-up by name costs less than one for the owner and another for the labels. */
    Family family(OwnerReference reference, @Nullable Map<String, String> labelsOfAPod) {
        String name = Fields.text(reference.getName());
        Family known = familiesByName.get(name);
        if (known != null && known.isOf(reference)) {
            return known;
        }
        Family family = new Family(
                Fields.text(reference.getApiVersion()), intern(Metadata.owner(reference)), labels(labelsOfAPod));
        remember(familiesByName, name, family);
        return family;
    }

    /** Leaves out the long ones. */
    Labels annotations(@Nullable Map<String, String> entries) {
        if (entries == null || entries.isEmpty()) {
            return Labels.NONE;
        }
        Map<String, String> kept = new HashMap<>(entries);
        kept.values().removeIf(value -> Fields.text(value).length() > LONG_ANNOTATION);
        return labels(kept);
    }

    private <K, V> V remember(Map<K, V> known, K key, V value) {
        V earlier = known.get(key);
        if (earlier == null) {
            if (known.size() >= capacity) {
                known.clear();
            }
            earlier = known.putIfAbsent(key, value);
        }
        return earlier == null ? value : earlier;
    }
}
