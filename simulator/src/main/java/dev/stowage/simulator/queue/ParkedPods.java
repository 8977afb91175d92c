package dev.stowage.simulator.queue;

import java.util.ArrayList;
import java.util.HashMap;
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
    /** A place in a ring, which can be left in constant time and without a look-up. A ring's head holds no pod. */
    static final class Link {
        private final @Nullable Entry entry;
        private Link previous = this;
        private Link next = this;

        Link(@Nullable Entry entry) {
            this.entry = entry;
        }

        private void append(Link link) {
            link.previous = previous;
            link.next = this;
            previous.next = link;
            previous = link;
        }

        private void leave() {
            previous.next = next;
            next.previous = previous;
            previous = this;
            next = this;
        }
    }

    /** A shelf stays when it empties: there are only as many as combinations of plugins have occurred. */
    private final Map<Set<String>, Link> shelves = new HashMap<>();

    private final Map<String, List<Link>> byPlugin = new HashMap<>();
    private final Link oldestFirst = new Link(null);

    void add(Entry entry, Set<String> plugins) {
        shelves.computeIfAbsent(plugins, this::newShelf).append(entry.onShelf);
        oldestFirst.append(entry.byAge);
    }

    private Link newShelf(Set<String> plugins) {
        Link shelf = new Link(null);
        plugins.forEach(plugin ->
                byPlugin.computeIfAbsent(plugin, unused -> new ArrayList<>()).add(shelf));
        return shelf;
    }

    void remove(Entry entry) {
        entry.onShelf.leave();
        entry.byAge.leave();
    }

    /** Takes out the pods that the plugin rejected and that pass the test, and hands them on. */
    void take(String plugin, Predicate<Entry> test, Consumer<Entry> taken) {
        for (Link shelf : byPlugin.getOrDefault(plugin, List.of())) {
            Entry entry = shelf.next.entry;
            while (entry != null) {
                Entry following = entry.onShelf.next.entry;
                if (test.test(entry)) {
                    remove(entry);
                    taken.accept(entry);
                }
                entry = following;
            }
        }
    }

    void takeAll(Consumer<Entry> taken) {
        for (Entry entry = oldestFirst.next.entry; entry != null; entry = oldestFirst.next.entry) {
            remove(entry);
            taken.accept(entry);
        }
    }

    Optional<Entry> oldest() {
        return Optional.ofNullable(oldestFirst.next.entry);
    }
}
