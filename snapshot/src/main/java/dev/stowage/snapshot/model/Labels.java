package dev.stowage.snapshot.model;

import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A set of labels or annotations. */
public final class Labels {
    public static final String HOSTNAME = "kubernetes.io/hostname";
    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final Labels NONE = new Labels(new HashMap<>());

    /** Never changed, and never handed out. */
    private final Map<String, String> entries;

    /** Computed at its first use, since the labels of a node that is only tried out never need it. */
    private int hash;

    private Labels(Map<String, String> entries) {
        this.entries = entries;
    }

    public static Labels of(Map<String, String> entries) {
        return entries.isEmpty() ? NONE : new Labels(new HashMap<>(entries));
    }

    public @Nullable String get(String key) {
        return entries.get(key);
    }

    public boolean has(String key) {
        return entries.containsKey(key);
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Whether the map has these keys and values, and no others. */
    public boolean areExactly(Map<String, String> stated) {
        if (stated.size() != entries.size()) {
            return false;
        }
        for (Map.Entry<String, String> label : stated.entrySet()) {
            String own = entries.get(label.getKey());
            if (own == null || !own.equals(label.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** These labels with one more, or with a new value for one. */
    public Labels with(String key, String value) {
        Map<String, String> changed = new HashMap<>(entries);
        changed.put(key, value);
        return new Labels(changed);
    }

    /** The labels whose keys pass the test. */
    public Labels retain(Predicate<String> keys) {
        Map<String, String> kept = new HashMap<>(entries);
        return kept.keySet().removeIf(keys.negate()) ? of(kept) : this;
    }

    /** A copy, sorted by key. */
    public SortedMap<String, String> toMap() {
        return new TreeMap<>(entries);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Labels that && hashCode() == that.hashCode() && entries.equals(that.entries));
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = entries.hashCode();
        }
        return hash;
    }

    @Override
    public String toString() {
        return toMap().entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    }
}
