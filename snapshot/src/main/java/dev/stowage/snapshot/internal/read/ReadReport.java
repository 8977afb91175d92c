package dev.stowage.snapshot.internal.read;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** How many objects of each kind were skipped, and what looked like a mistake. Neither depends on threads. */
public record ReadReport(SortedMap<String, Integer> skippedKinds, List<String> warnings) {
    public ReadReport {
        skippedKinds = Collections.unmodifiableSortedMap(new TreeMap<>(skippedKinds));
        warnings = List.copyOf(warnings);
    }
}
