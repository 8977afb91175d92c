package dev.stowage.snapshot.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Entries by kind, each kind sorted by name, with duplicates side by side. Threads sort a part of the input each, while
 * it is still in their caches, and the parts are then merged.
 */
final class SortedEntries {
    private final Map<String, List<Entry>> byKind = new HashMap<>();

    /** Sorting and merging must compare any two entries that end up side by side, so they see every duplicate. */
    private boolean hasDuplicates;

    SortedEntries(Iterable<Entry> entries) {
        for (Entry entry : entries) {
            byKind.computeIfAbsent(entry.kind(), unused -> new ArrayList<>()).add(entry);
        }
        byKind.values().forEach(ofKind -> ofKind.sort(this::compare));
    }

    Map<String, List<Entry>> byKind() {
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
    private List<Entry> merge(List<Entry> first, List<Entry> second) {
        List<Entry> merged = new ArrayList<>(first.size() + second.size());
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

    private int compare(Entry a, Entry b) {
        int order = a.key().compareTo(b.key());
        hasDuplicates |= order == 0;
        return order;
    }
}
