package dev.stowage.snapshot;

import io.vavr.Lazy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;

/**
 * The indexes over one kind of entry, and the journal that feeds them.
 *
 * <ul>
 *   <li>The base lists the entries at some past moment, and is shared with other snapshots. The journal holds all since.
 *   <li>An index has seen the base and a prefix of the journal. It catches up when it is read.
 *   <li>A revert visits only the indexes that read past the fork's mark. It drops those that are cheaper to build again.
 * </ul>
 */
final class Indexes<E> {
    /** A base and the changes since, which nobody writes to any more. */
    record History<E>(Lazy<Journal<E>> base, Journal<E> changes) {
        /** Starts from the entries that the source gives, which is asked only if an index is ever needed. */
        static <E> History<E> startingFrom(Consumer<Consumer<E>> source) {
            return new History<>(
                    Lazy.of(() -> {
                        Journal<E> base = new Journal<>();
                        source.accept(entry -> base.append(entry, 1));
                        return base;
                    }),
                    new Journal<>());
        }
    }

    /** An index, how to feed it, and how far it has read. */
    static final class Reader<E> {
        private final Object index;
        private final ObjIntConsumer<E> update;
        private final List<Journal.Lookup<E>> lookups;
        private int position;

        Reader(Object index, ObjIntConsumer<E> update, List<Journal.Lookup<E>> lookups) {
            this.index = index;
            this.update = update;
            this.lookups = lookups;
        }
    }

    /** A fork's place in the journal, and the readers that are past it. */
    private record Mark<E>(int position, Set<Reader<E>> readers) {}

    /** Fewer entries than this are always undone. */
    private static final int FEW = 64;

    private final Lazy<Journal<E>> base;
    private final Journal<E> journal;
    private final Map<Object, Reader<E>> readers = new HashMap<>();
    private final Deque<Mark<E>> marks = new ArrayDeque<>();

    Indexes(History<E> history) {
        base = history.base();
        journal = history.changes().copy();
    }

    History<E> history() {
        return new History<>(base, journal.copy());
    }

    int changes() {
        return journal.size();
    }

    void append(E entry, int sign) {
        journal.append(entry, sign);
    }

    <K> Object read(K key, Function<K, Reader<E>> create) {
        Reader<E> reader = readers.get(key);
        if (reader == null) {
            reader = create.apply(key);
            base.get().replay(0, reader.lookups, reader.update);
            readers.put(key, reader);
        }
        if (reader.position < journal.size()) {
            Mark<E> mark = marks.peek();
            if (mark != null && reader.position <= mark.position()) {
                mark.readers().add(reader);
            }
            journal.replay(reader.position, reader.lookups, reader.update);
            reader.position = journal.size();
        }
        return reader.index;
    }

    void fork() {
        marks.push(new Mark<>(journal.size(), new HashSet<>()));
    }

    void commit() {
        handOver(marks.pop());
    }

    void revert() {
        Mark<E> mark = marks.pop();
        forgetMostlyUndone(mark);
        for (Reader<E> reader : mark.readers()) {
            journal.undo(mark.position(), reader.position, reader.lookups, reader.update);
            reader.position = mark.position();
        }
        journal.truncate(mark.position());
        handOver(mark);
    }

    private void forgetMostlyUndone(Mark<E> mark) {
        if (journal.size() - mark.position() <= FEW) {
            return;
        }
        Predicate<Reader<E>> mostlyUndone =
                reader -> reader.position - mark.position() > FEW + base.get().size() + mark.position();
        if (mark.readers().removeIf(mostlyUndone)) {
            readers.values().removeIf(mostlyUndone);
            marks.forEach(outer -> outer.readers().removeIf(mostlyUndone));
        }
    }

    /** Even after a revert, a reader that caught up inside the fork may be past the outer mark. */
    private void handOver(Mark<E> ended) {
        Mark<E> outer = marks.peek();
        if (outer != null) {
            outer.readers().addAll(ended.readers());
        }
    }
}
