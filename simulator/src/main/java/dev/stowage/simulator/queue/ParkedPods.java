package dev.stowage.simulator.queue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The unschedulable pods. Those that the same plugins rejected share a shelf, and each plugin knows its shelves. So a pod
 * is filed once however many plugins rejected it, and an event looks only at the pods of the plugins that hear it.
 */
final class ParkedPods {
    static final Predicate<QueueEntry> ALL = entry -> true;

    /** Pods in the order in which they were parked. An entry knows its position, and leaves a gap when it is removed. */
    static final class Shelf {
        private final List<@Nullable QueueEntry> entries = new ArrayList<>();
        private int first;
        private int gaps;

        private void add(QueueEntry entry) {
            if (gaps > entries.size() / 2) {
                take(other -> false, other -> {});
            }
            entry.shelf = this;
            entry.position = entries.size();
            entries.add(entry);
        }

        private void take(Predicate<QueueEntry> test, Consumer<QueueEntry> taken) {
            int kept = 0;
            for (int i = first; i < entries.size(); i++) {
                QueueEntry entry = entries.get(i);
                if (entry == null) {
                    continue;
                }
                if (test.test(entry)) {
                    taken.accept(entry);
                } else {
                    entry.position = kept;
                    entries.set(kept++, entry);
                }
            }
            entries.subList(kept, entries.size()).clear();
            first = 0;
            gaps = 0;
        }

        private @Nullable QueueEntry oldest() {
            while (first < entries.size() && entries.get(first) == null) {
                first++;
            }
            return first < entries.size() ? entries.get(first) : null;
        }
    }

    /** A shelf stays when it empties: there are only as many as combinations of plugins have occurred. */
    private final Map<Set<String>, Shelf> shelves = new LinkedHashMap<>();

    private final Map<String, List<Shelf>> byPlugin = new HashMap<>();

    void add(QueueEntry entry, Set<String> plugins) {
        shelves.computeIfAbsent(plugins, this::newShelf).add(entry);
    }

    private Shelf newShelf(Set<String> plugins) {
        Shelf shelf = new Shelf();
        plugins.forEach(plugin ->
                byPlugin.computeIfAbsent(plugin, unused -> new ArrayList<>()).add(shelf));
        return shelf;
    }

    void remove(QueueEntry entry) {
        Shelf shelf = requireNonNull(entry.shelf);
        shelf.entries.set(entry.position, null);
        shelf.gaps++;
    }

    /** Takes out the pods that the plugin rejected and that pass the test, and hands them on. */
    void take(String plugin, Predicate<QueueEntry> test, Consumer<QueueEntry> taken) {
        byPlugin.getOrDefault(plugin, List.of()).forEach(shelf -> shelf.take(test, taken));
    }

    void takeAll(Consumer<QueueEntry> taken) {
        shelves.values().forEach(shelf -> shelf.take(ALL, taken));
    }

    Optional<QueueEntry> oldest() {
        QueueEntry oldest = null;
        for (Shelf shelf : shelves.values()) {
            QueueEntry entry = shelf.oldest();
            oldest = oldest == null || (entry != null && entry.turn < oldest.turn) ? entry : oldest;
        }
        return Optional.ofNullable(oldest);
    }
}
