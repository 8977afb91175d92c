package dev.stowage.snapshot.devices;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Immutable copies in a fixed order. */
final class Sorted {
    private Sorted() {}

    static <V> SortedMap<String, V> copyOf(Map<String, V> entries) {
        return entries.isEmpty()
                ? Collections.emptySortedMap()
                : Collections.unmodifiableSortedMap(new TreeMap<>(entries));
    }

    static <T> List<T> with(List<T> sorted, T added, Comparator<? super T> order) {
        if (sorted.isEmpty()) {
            return List.of(added);
        }
        List<T> copy = new ArrayList<>(sorted);
        copy.add(added);
        copy.sort(order);
        return List.copyOf(copy);
    }

    static <T> List<T> without(List<T> sorted, Predicate<T> removed) {
        List<T> copy = new ArrayList<>(sorted);
        copy.removeIf(removed);
        return List.copyOf(copy);
    }
}
