package dev.stowage.snapshot;

import dev.stowage.snapshot.internal.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The positions of a {@link Journal}'s entries, by the value of one facet. It files new entries when it is read. */
final class FacetTable<E> {
    /** So many entries are worth another thread. */
    private static final int BATCH = 4096;

    private final List<E> entries;
    private final Journal.Facet<E> facet;
    private final Map<String, Positions> byValue = new HashMap<>();
    private int filed;

    FacetTable(Journal.Facet<E> facet, List<E> entries) {
        this.entries = entries;
        this.facet = facet;
    }

    /** How many of the entries are in the table. */
    int filed() {
        return filed;
    }

    List<Positions> get(List<String> values) {
        if (entries.size() - filed > BATCH) {
            fileInParallel();
        }
        file(filed, entries.size(), byValue);
        filed = entries.size();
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
        int share = Parallel.share(entries.size() - filed, BATCH);
        List<Integer> starts = IntStream.iterate(filed, start -> start < entries.size(), start -> start + share)
                .boxed()
                .toList();
        Parallel.map(starts, start -> file(start, Math.min(entries.size(), start + share), new HashMap<>()))
                .forEach(
                        part -> part.forEach((value, positions) -> byValue.merge(value, positions, Positions::addAll)));
        filed = entries.size();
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

    /** A growing list of rising positions. */
    static final class Positions {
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
