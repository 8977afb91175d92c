package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Entries by kind, each kind sorted by name, with duplicates side by side. Threads sort a part of the input each, while
 * it is still in their caches, and the parts are then merged.
 */
final class SortedEntries {
    private final Map<Kind<?>, List<ObjectEntry>> byKind = new HashMap<>();

    /** Sorting and merging must compare any two entries that end up side by side, so they see every duplicate. */
    private boolean hasDuplicates;

    SortedEntries(Iterable<ObjectEntry> entries) {
        for (ObjectEntry entry : entries) {
            byKind.computeIfAbsent(entry.kind(), unused -> new ArrayList<>()).add(entry);
        }
        byKind.values().forEach(ofKind -> ofKind.sort(this::compare));
    }

    Map<Kind<?>, List<ObjectEntry>> byKind() {
        return byKind;
    }

    boolean hasDuplicates() {
        return hasDuplicates;
    }

    /** Takes in the other's entries, and returns this. */
    SortedEntries absorb(SortedEntries other) {
        hasDuplicates |= other.hasDuplicates;
        other.byKind.forEach((kind, entries) -> byKind.merge(kind, entries, this::merge));
        return this;
    }

    /** Takes a stretch from each list in turn. Most inputs are nearly sorted, so the stretches are long and few entries are read. */
    private List<ObjectEntry> merge(List<ObjectEntry> first, List<ObjectEntry> second) {
        List<ObjectEntry> merged = new ArrayList<>(first.size() + second.size());
        int i = 0;
        int j = 0;
        while (i < first.size() && j < second.size()) {
            i = takeUpTo(second.get(j), first, i, merged);
            j = i < first.size() ? takeUpTo(first.get(i), second, j, merged) : j;
        }
        merged.addAll(first.subList(i, first.size()));
        merged.addAll(second.subList(j, second.size()));
        return merged;
    }

    /** Appends the entries from {@code start} on that do not come after the limit, and returns the position of the next. */
    private int takeUpTo(ObjectEntry limit, List<ObjectEntry> entries, int start, List<ObjectEntry> merged) {
        int end = start;
        int step = 1;
        for (boolean growing = true; step > 0; step = growing ? 2 * step : step / 2) {
            if (end + step <= entries.size() && compare(entries.get(end + step - 1), limit) <= 0) {
                end += step;
            } else {
                growing = false;
            }
        }
        merged.addAll(entries.subList(start, end));
        return end;
    }

    private int compare(ObjectEntry a, ObjectEntry b) {
        int order = a.key().compareTo(b.key());
        hasDuplicates |= order == 0;
        return order;
    }
}
