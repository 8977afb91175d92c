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

    /** Parts of a sorted input do not overlap, and cost one comparison. */
    private List<ObjectEntry> merge(List<ObjectEntry> first, List<ObjectEntry> second) {
        List<ObjectEntry> merged = new ArrayList<>(first.size() + second.size());
        int i = 0;
        int j = 0;
        boolean overlap = compare(first.get(first.size() - 1), second.get(0)) > 0;
        while (overlap && i < first.size() && j < second.size()) {
            merged.add(compare(first.get(i), second.get(j)) <= 0 ? first.get(i++) : second.get(j++));
        }
        merged.addAll(first.subList(i, first.size()));
        merged.addAll(second.subList(j, second.size()));
        return merged;
    }

    private int compare(ObjectEntry a, ObjectEntry b) {
        int order = a.key().compareTo(b.key());
        hasDuplicates |= order == 0;
        return order;
    }
}
