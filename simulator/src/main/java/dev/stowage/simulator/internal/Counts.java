package dev.stowage.simulator.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How often each value occurs. A value whose count is zero is not kept, so equal counts give equal instances. */
public final class Counts<K> {
    private final Map<K, Integer> counts = new HashMap<>();

    /** Returns the new count. */
    public int add(K key, int change) {
        Integer sum = counts.merge(key, change, (a, b) -> a + b == 0 ? null : a + b);
        return sum == null ? 0 : sum;
    }

    public int of(@Nullable K key) {
        return counts.getOrDefault(key, 0);
    }

    /** The values that occur, in no particular order. */
    public Set<K> keys() {
        return counts.keySet();
    }

    public int distinct() {
        return counts.size();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Counts<?> that && counts.equals(that.counts);
    }

    @Override
    public int hashCode() {
        return counts.hashCode();
    }

    @Override
    public String toString() {
        return counts.toString();
    }
}
