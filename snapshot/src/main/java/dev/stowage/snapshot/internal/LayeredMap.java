package dev.stowage.snapshot.internal;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A hash map that is cheap to copy: copies share most entries, and each keeps its own changes in a layer over them. Its values
 * are never null, and its views are for reading.
 */
public final class LayeredMap<K, V> extends AbstractMap<K, V> {
    /** So few entries are copied, which spares every later read a second look-up. */
    private static final int FEW = 16;

    /** A copy starts with its layers merged once one in so many entries has changed. */
    private static final int MERGED_AT_ONE_IN = 16;

    /** Never written to. */
    private final Map<K, @Nullable V> shared;

    /** Null stands for a shared entry that was removed. */
    private final Map<K, @Nullable V> own;

    private int size;

    public LayeredMap() {
        this(Collections.emptyMap(), new HashMap<>(), 0);
    }

    private LayeredMap(Map<K, @Nullable V> shared, Map<K, @Nullable V> own, int size) {
        this.shared = shared;
        this.own = own;
        this.size = size;
    }

    /** This map must not change afterwards. Any number of threads may then read it and copy it. */
    public LayeredMap<K, V> copy() {
        return own.size() <= FEW + shared.size() / MERGED_AT_ONE_IN
                ? new LayeredMap<>(shared, new HashMap<>(own), size)
                : new LayeredMap<>(merged(), new HashMap<>(), size);
    }

    private Map<K, @Nullable V> merged() {
        if (shared.isEmpty() || own.isEmpty()) {
            return shared.isEmpty() ? own : shared;
        }
        Map<K, @Nullable V> all = new HashMap<>(shared);
        own.forEach((key, value) -> all.compute(key, (unused, before) -> value));
        return all;
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        V value = own.get(key);
        return value != null || shared.isEmpty() || own.containsKey(key) ? value : shared.get(key);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable V put(K key, V value) {
        V before = shared.isEmpty() ? null : get(key);
        V ownBefore = own.put(key, value);
        before = before == null ? ownBefore : before;
        size += before == null ? 1 : 0;
        return before;
    }

    @Override
    @SuppressWarnings("unchecked") // A key that the shared map has is a K.
    public @Nullable V remove(@Nullable Object key) {
        V before = get(key);
        if (shared.containsKey(key)) {
            own.put((K) key, null);
        } else {
            own.remove(key);
        }
        size -= before == null ? 0 : 1;
        return before;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    @SuppressWarnings("NullAway") // The merged layers have no null.
    public Set<Entry<K, V>> entrySet() {
        return Collections.unmodifiableMap(merged()).entrySet();
    }
}
