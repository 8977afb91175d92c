package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Entries by kind, each kind sorted by name, with duplicates side by side. Threads sort a part of the input each, while
 * it is still in their caches, and then merge a range of names each.
 */
final class SortedEntries {
    /** One name in so many is looked at to choose the ranges. */
    private static final int SAMPLED = 256;

    private static final int SAMPLES_PER_RANGE = 16;

    private final Map<Kind<?>, List<ObjectEntry>> byKind = new HashMap<>();

    /** Sorting must compare any two entries that end up side by side, so it sees every duplicate. */
    private volatile boolean hasDuplicates;

    SortedEntries(List<ObjectEntry> entries) {
        for (int start = 0, end = 1; start < entries.size(); end++) {
            Kind<?> kind = entries.get(start).kind();
            if (end == entries.size() || !entries.get(end).kind().equals(kind)) {
                byKind.computeIfAbsent(kind, unused -> new ArrayList<>()).addAll(entries.subList(start, end));
                start = end;
            }
        }
        byKind.values().forEach(ofKind -> ofKind.sort(this::compare));
    }

    /** The entries of all the parts. */
    static SortedEntries merged(List<SortedEntries> parts) {
        SortedEntries all = new SortedEntries(List.of());
        Map<Kind<?>, List<List<ObjectEntry>>> runs = new HashMap<>();
        for (SortedEntries part : parts) {
            part.byKind.forEach((kind, entries) ->
                    runs.computeIfAbsent(kind, unused -> new ArrayList<>()).add(entries));
        }
        runs.forEach((kind, ofKind) -> all.byKind.put(kind, all.merge(ofKind)));
        return all;
    }

    Map<Kind<?>, List<ObjectEntry>> byKind() {
        return byKind;
    }

    boolean hasDuplicates() {
        return hasDuplicates;
    }

    private List<ObjectEntry> merge(List<List<ObjectEntry>> runs) {
        List<ObjectKey> borders = bordersFor(runs);
        List<Integer> ranges = IntStream.rangeClosed(0, borders.size()).boxed().toList();
        List<ObjectEntry> merged =
                new ArrayList<>(runs.stream().mapToInt(List::size).sum());
        Parallel.map(ranges, range -> {
                    List<ObjectEntry> entries = new ArrayList<>();
                    for (List<ObjectEntry> run : runs) {
                        int start = range == 0 ? 0 : countBefore(borders.get(range - 1), run);
                        int end = range == borders.size() ? run.size() : countBefore(borders.get(range), run);
                        entries.addAll(run.subList(start, end));
                    }
                    // The sort finds the runs, and merges them.
                    entries.sort(this::compare);
                    return entries;
                })
                .forEach(merged::addAll);
        return merged;
    }

    /** Names that cut the entries into ranges of about the same size. */
    private static List<ObjectKey> bordersFor(List<List<ObjectEntry>> runs) {
        List<ObjectKey> samples = new ArrayList<>();
        int position = 0;
        for (List<ObjectEntry> run : runs) {
            for (; position < run.size(); position += SAMPLED) {
                samples.add(run.get(position).key());
            }
            position -= run.size();
        }
        samples.sort(null);
        return Parallel.batches(samples, SAMPLES_PER_RANGE).stream()
                .skip(1)
                .map(range -> range.get(0))
                .toList();
    }

    private static int countBefore(ObjectKey border, List<ObjectEntry> run) {
        // Most inputs are nearly sorted, so that a run lies wholly on one side.
        int low = run.get(run.size() - 1).key().compareTo(border) < 0 ? run.size() : 0;
        int high = run.get(0).key().compareTo(border) >= 0 ? 0 : run.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (run.get(middle).key().compareTo(border) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int compare(ObjectEntry a, ObjectEntry b) {
        int order = a.key().compareTo(b.key());
        if (order == 0) {
            hasDuplicates = true;
        }
        return order;
    }
}
