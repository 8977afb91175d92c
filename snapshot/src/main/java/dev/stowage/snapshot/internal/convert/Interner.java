package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Labels;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives one instance for all equal values. Safe for several threads. It forgets all once it is full. */
public final class Interner {
    private static final int CAPACITY = 1 << 17;
    private static final int SMALL_CAPACITY = 1 << 11;
    private static final int LONG_ANNOTATION = 512;

    private final Map<Object, Object> values = new ConcurrentHashMap<>();
    private final Map<Set<String>, Labels> labelsByKeys = new ConcurrentHashMap<>();

    private final Map<Labels, Labels> labels = new ConcurrentHashMap<>();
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
        Labels like = labelsByKeys.get(entries.keySet());
        if (like == null) {
            Map<String, String> blank = new HashMap<>();
            entries.keySet().forEach(key -> blank.put(intern(key), ""));
            like = remember(labelsByKeys, blank.keySet(), Labels.of(blank));
        }
        Labels stated = like.withValues(key -> intern(Fields.text(entries.get(key))));
        return remember(labels, stated, stated);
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
