package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.ObjectKey;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The input's objects by kind, sorted by name, with duplicates resolved. The order in which they came is gone. */
final class Inventory {
    private final Map<String, List<Entry>> byKind = new TreeMap<>();
    private final IdentityHashMap<Entry, Entry> replacedRecords = new IdentityHashMap<>();

    Inventory(Iterable<Entry> entries) {
        this(new SortedEntries(entries));
    }

    Inventory(SortedEntries entries) {
        byKind.putAll(entries.byKind());
        if (entries.hasDuplicates()) {
            byKind.replaceAll((kind, all) -> distinct(all));
        }
    }

    private List<Entry> distinct(List<Entry> all) {
        List<Entry> kept = new ArrayList<>(all.size());
        int start = 0;
        for (int end = 1; end <= all.size(); end++) {
            if (end == all.size() || !all.get(end).key().equals(all.get(start).key())) {
                kept.add(end - start == 1 ? all.get(start) : winner(all.subList(start, end)));
                start = end;
            }
        }
        return kept;
    }

    private Entry winner(List<Entry> same) {
        Optional<Entry> record =
                same.stream().filter(entry -> !entry.isManifest()).reduce(Entry::later);
        Optional<Entry> manifest = same.stream().filter(Entry::isManifest).reduce(Entry::later);
        manifest.ifPresent(winner -> record.ifPresent(loser -> replacedRecords.put(winner, loser)));
        return manifest.or(() -> record).orElseThrow();
    }

    List<Entry> entries(String kind) {
        return byKind.getOrDefault(kind, List.of());
    }

    boolean has(String kind) {
        return byKind.containsKey(kind);
    }

    /** The record that a manifest was laid over. */
    Optional<Entry> recordUnder(Entry manifest) {
        return Optional.ofNullable(replacedRecords.get(manifest));
    }

    /** The values of a kind by key, in order. The caller names the type that {@link EntryConverter} gives that kind. */
    @SuppressWarnings("unchecked")
    <T> Map<ObjectKey, T> values(String kind) {
        Map<ObjectKey, T> values = new LinkedHashMap<>();
        entries(kind).forEach(entry -> values.put(entry.key(), (T) entry.value()));
        return values;
    }

    /** The entries, of whatever kind, whose values are of a type. */
    List<Entry> entriesOf(Class<?> type) {
        return byKind.values().stream()
                .filter(entries -> type.isInstance(entries.get(0).value()))
                .flatMap(List::stream)
                .toList();
    }
}
