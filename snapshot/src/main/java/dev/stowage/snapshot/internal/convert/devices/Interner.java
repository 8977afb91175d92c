package dev.stowage.snapshot.internal.convert.devices;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives one instance for all equal values. It forgets when it is full, so a long-lived one cannot grow for ever. */
final class Interner<T> {
    private static final int CAPACITY = 1 << 16;

    private final Map<T, T> known = new ConcurrentHashMap<>();

    T intern(T value) {
        T first = known.get(value);
        if (first != null) {
            return first;
        }
        if (known.size() >= CAPACITY) {
            known.clear();
        }
        first = known.putIfAbsent(value, value);
        return first == null ? value : first;
    }
}
