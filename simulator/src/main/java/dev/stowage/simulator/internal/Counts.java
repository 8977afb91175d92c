package dev.stowage.simulator.internal;

import dev.stowage.snapshot.internal.LayeredMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How often each value occurs. A value whose count is zero is not kept, so equal counts give equal instances. */
public final class Counts<K> {
    private final LayeredMap<K, Integer> counts;

    public Counts() {
        this(new LayeredMap<>());
    }

    private Counts(LayeredMap<K, Integer> counts) {
        this.counts = counts;
    }

    /** It shares most of its entries with these counts, which must not change afterwards. */
    public Counts<K> copy() {
        return new Counts<>(counts.copy());
    }

    /** Returns the new count. */
    public int add(K key, int change) {
        // Most keys are new, and then one write is all that it takes.
        Integer before = counts.put(key, change);
        int sum = before == null ? change : before + change;
        if (sum == 0) {
            counts.remove(key);
        } else if (before != null) {
            counts.put(key, sum);
        }
        return sum;
    }

    public int of(@Nullable K key) {
        Integer count = counts.get(key);
        return count == null ? 0 : count;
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
