package dev.stowage.snapshot;

import dev.stowage.snapshot.internal.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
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

    /** So many entries are worth another thread. */
    private static final int BATCH = 4096;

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
    private final Map<Facet<E>, Table> tables = new HashMap<>();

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
            tables.values().removeIf(table -> table.filed > 2 * size + SHORT);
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
            List<Positions> found =
                    tables.computeIfAbsent(lookup.facet(), Table::new).get(lookup.values());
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

    private final class Table {
        private final Facet<E> facet;
        private final Map<String, Positions> byValue = new HashMap<>();
        private int filed;

        Table(Facet<E> facet) {
            this.facet = facet;
        }

        List<Positions> get(List<String> values) {
            if (size() - filed > BATCH) {
                fileInParallel();
            }
            file(filed, size(), byValue);
            filed = size();
            List<Positions> found = new ArrayList<>(values.size());
            for (String value : values) {
                Positions positions = byValue.get(value);
                if (positions != null) {
                    found.add(positions);
                }
            }
            return found;
        }

        private void fileInParallel() {
            int share = Math.max(BATCH, (size() - filed) / Parallel.threads() + 1);
            List<Integer> starts = IntStream.iterate(filed, start -> start < size(), start -> start + share)
                    .boxed()
                    .toList();
            Parallel.map(starts, start -> file(start, Math.min(size(), start + share), new HashMap<>()))
                    .forEach(part ->
                            part.forEach((value, positions) -> byValue.merge(value, positions, Positions::addAll)));
            filed = size();
        }

        private Map<String, Positions> file(int from, int to, Map<String, Positions> table) {
            for (int position = from; position < to; position++) {
                String value = facet.of(entries.get(position));
                if (value != null) {
                    table.computeIfAbsent(value, unused -> new Positions()).add(position);
                }
            }
            return table;
        }

        void shrinkTo(int size) {
            for (; filed > size; filed--) {
                String value = facet.of(entries.get(filed - 1));
                if (value != null) {
                    byValue.computeIfPresent(value, (unused, positions) -> positions.dropLast() ? positions : null);
                }
            }
        }
    }

    /** A growing list of rising positions. */
    private static final class Positions {
        private int[] positions = new int[2];
        private int size;

        void add(int position) {
            if (size == positions.length) {
                positions = Arrays.copyOf(positions, 2 * size);
            }
            positions[size++] = position;
        }

        Positions addAll(Positions later) {
            positions = Arrays.copyOf(positions, size + later.size);
            System.arraycopy(later.positions, 0, positions, size, later.size);
            size += later.size;
            return this;
        }

        /** Returns whether any are left. */
        boolean dropLast() {
            return --size > 0;
        }

        int count(int from, int to) {
            return rank(to) - rank(from);
        }

        int[] between(int from, int to) {
            return Arrays.copyOfRange(positions, rank(from), rank(to));
        }

        private int rank(int position) {
            int found = Arrays.binarySearch(positions, 0, size, position);
            return found < 0 ? -1 - found : found;
        }
    }
}
