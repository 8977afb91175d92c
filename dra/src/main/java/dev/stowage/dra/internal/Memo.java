package dev.stowage.dra.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers a pure function's results, for several threads. It forgets when it is full, so it cannot grow for ever. */
final class Memo<K, V> {
    private final Map<K, V> known = new ConcurrentHashMap<>();
    private final int capacity;
    private final Function<K, V> function;

    Memo(int capacity, Function<K, V> function) {
        this.capacity = capacity;
        this.function = function;
    }

    V get(K key) {
        V value = known.get(key);
        if (value != null) {
            return value;
        }
        if (known.size() >= capacity) {
            known.clear();
        }
        return known.computeIfAbsent(key, function);
    }
}
