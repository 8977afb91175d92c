package dev.stowage.snapshot;

import dev.stowage.snapshot.FacetTable.Positions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Additions and removals, in order. Writing only appends; the look-up tables that let a reader skip the entries which
 * cannot concern it are extended when they are read. Several threads may read a journal that nobody writes to.
 */
final class Journal<E> {
    /** Up to this many entries, reading all is cheaper than a look-up. */
    private static final int SHORT = 8;

    /** Files an entry under a value, or under none. Equal facets share a table. */
    interface Facet<E> {
        @Nullable
        String of(E entry);
    }

    /** The entries filed under any of these values. */
    record Lookup<E>(Facet<E> facet, List<String> values) {
        boolean finds(E entry) {
            String value = facet.of(entry);
            return value != null && values.contains(value);
        }
    }

    private final ArrayList<E> entries = new ArrayList<>();
    private final BitSet removals = new BitSet();
    private final Map<Facet<E>, FacetTable<E>> tables = new HashMap<>();

    /** Additions of the entries of these parts, in order. */
    static <E> Journal<E> of(List<List<E>> parts) {
        Journal<E> journal = new Journal<>();
        journal.entries.ensureCapacity(parts.stream().mapToInt(List::size).sum());
        parts.forEach(journal.entries::addAll);
        return journal;
    }

    int size() {
        return entries.size();
    }

    void append(E entry, int sign) {
        if (sign < 0) {
            removals.set(entries.size());
        }
        entries.add(entry);
    }

    Journal<E> copyFrom(int position) {
        Journal<E> copy = new Journal<>();
        copy.entries.addAll(entries.subList(position, size()));
        copy.removals.or(removals.get(position, size()));
        return copy;
    }

    void truncate(int size) {
        if (size < size()) {
            tables.values().removeIf(table -> table.filed() > 2 * size + SHORT);
            tables.values().forEach(table -> table.shrinkTo(size));
            removals.clear(size, size());
            entries.subList(size, size()).clear();
        }
    }

    /** Feeds the reader the entries from a position on. Each of the look-ups must find all that concern it. */
    void replay(int from, List<Lookup<E>> lookups, ObjIntConsumer<E> reader) {
        if (size() - from <= SHORT || lookups.isEmpty()) {
            for (int position = from; position < size(); position++) {
                reader.accept(entries.get(position), signAt(position));
            }
        } else {
            for (int position : find(from, size(), lookups)) {
                reader.accept(entries.get(position), signAt(position));
            }
        }
    }

    /** Feeds the reader a range of entries backwards, with the sign flipped. */
    void undo(int from, int to, List<Lookup<E>> lookups, ObjIntConsumer<E> reader) {
        int[] positions = to - from <= SHORT || lookups.isEmpty()
                ? IntStream.range(from, to).toArray()
                : find(from, to, lookups);
        for (int i = positions.length - 1; i >= 0; i--) {
            reader.accept(entries.get(positions[i]), -signAt(positions[i]));
        }
    }

    private int signAt(int position) {
        return removals.get(position) ? -1 : 1;
    }

    /** The positions in the range that the most selective look-up gives, in order. */
    private synchronized int[] find(int from, int to, List<Lookup<E>> lookups) {
        List<Positions> best = List.of();
        int fewest = Integer.MAX_VALUE;
        for (Lookup<E> lookup : lookups) {
            List<Positions> found = tables.computeIfAbsent(lookup.facet(), facet -> new FacetTable<>(facet, entries))
                    .get(lookup.values());
            int count = 0;
            for (Positions positions : found) {
                count += positions.count(from, to);
            }
            if (count < fewest) {
                best = found;
                fewest = count;
            }
        }
        if (fewest == 0) {
            return new int[0];
        }
        return best.size() == 1
                ? best.get(0).between(from, to)
                : best.stream()
                        .flatMapToInt(positions -> IntStream.of(positions.between(from, to)))
                        .sorted()
                        .toArray();
    }
}
