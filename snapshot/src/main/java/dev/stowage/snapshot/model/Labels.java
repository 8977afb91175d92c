package dev.stowage.snapshot.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A set of labels or annotations. */
public final class Labels {
    public static final String HOSTNAME = "kubernetes.io/hostname";
    public static final String ZONE = "topology.kubernetes.io/zone";
    public static final Labels NONE = new Labels(new HashMap<>(), new String[0]);

    /** Where each key's value is. Labels that differ only in their values can share it, as the nodes of a group do. Never changed. */
    private final Map<String, Integer> positions;

    private final String[] values;

    /** Computed at its first use, since the labels of a node that is only tried out never need it. */
    private int hash;

    private Labels(Map<String, Integer> positions, String[] values) {
        this.positions = positions;
        this.values = values;
    }

    public static Labels of(Map<String, String> entries) {
        Map<String, Integer> positions = new HashMap<>(2 * entries.size());
        String[] values = new String[entries.size()];
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            values[positions.size()] = requireNonNull(entry.getValue(), "a label's value may not be null");
            positions.put(entry.getKey(), positions.size());
        }
        return entries.isEmpty() ? NONE : new Labels(positions, values);
    }

    public @Nullable String get(String key) {
        Integer position = positions.get(key);
        return position == null ? null : values[position];
    }

    public boolean has(String key) {
        return positions.containsKey(key);
    }

    public boolean isEmpty() {
        return values.length == 0;
    }

    /** These labels with one more, or with a new value for one. */
    public Labels with(String key, String value) {
        Integer position = positions.get(key);
        Map<String, Integer> keys = positions;
        if (position == null) {
            position = values.length;
            keys = new HashMap<>(positions);
            keys.put(key, position);
        }
        String[] changed = Arrays.copyOf(values, keys.size());
        changed[position] = value;
        return new Labels(keys, changed);
    }

    /** The same keys, with the values that the function gives for them. */
    public Labels withValues(UnaryOperator<String> valueOfKey) {
        String[] changed = new String[values.length];
        positions.forEach((key, position) -> changed[position] = valueOfKey.apply(key));
        return new Labels(positions, changed);
    }

    /** The labels whose keys pass the test. */
    public Labels retain(Predicate<String> keys) {
        Map<String, String> kept = into(new HashMap<>());
        return kept.keySet().removeIf(keys.negate()) ? of(kept) : this;
    }

    /** A copy, sorted by key. */
    public SortedMap<String, String> toMap() {
        return into(new TreeMap<>());
    }

    private <M extends Map<String, String>> M into(M map) {
        positions.forEach((key, position) -> map.put(key, values[position]));
        return map;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Labels that && hashCode() == that.hashCode() && isSameAs(that));
    }

    private boolean isSameAs(Labels other) {
        for (Map.Entry<String, Integer> key : positions.entrySet()) {
            if (!values[key.getValue()].equals(other.get(key.getKey()))) {
                return false;
            }
        }
        return values.length == other.values.length;
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            int sum = 0;
            for (Map.Entry<String, Integer> key : positions.entrySet()) {
                sum += key.getKey().hashCode() ^ values[key.getValue()].hashCode();
            }
            hash = sum;
        }
        return hash;
    }

    @Override
    public String toString() {
        return toMap().entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    }
}
