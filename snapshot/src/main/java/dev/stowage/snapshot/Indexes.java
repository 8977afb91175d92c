package dev.stowage.snapshot;

import dev.stowage.snapshot.internal.SharedIndex;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The indexes over one kind of entry, and the journal that feeds them.
 *
 * <ul>
 *   <li>The history that it starts from is shared with other snapshots. The journal holds all since.
 *   <li>An index has seen that history and a prefix of the journal. It catches up when it is read.
 *   <li>A revert visits only the indexes that read past the fork's mark. It drops those that are cheaper to build again.
 * </ul>
 */
final class Indexes<E> {
    /** A fork's place in the journal, and the readers that are past it. */
    private record Mark<E>(int position, Set<IndexReader<E>> readers) {}

    /** Fewer entries than this are always undone. */
    private static final int FEW = 64;

    /** About so many entries of a shared index are copied in the time that it takes to undo one. */
    private static final int COPIED_PER_UNDONE = 32;

    private final History<E> start;
    private final Journal<E> journal = new Journal<>();
    private final Map<Object, IndexReader<E>> readers = new HashMap<>();
    private final Deque<Mark<E>> marks = new ArrayDeque<>();

    /** The start and a prefix of the journal. */
    private History<E> lastFrozen;

    Indexes(History<E> start) {
        this.start = start;
        lastFrozen = start;
    }

    History<E> freeze() {
        lastFrozen = lastFrozen.then(journal.copyFrom(lastFrozen.changes() - start.changes()));
        return lastFrozen;
    }

    /**
     * How many entries follow the base. Those that it started with count half, or else each of many snapshots that are opened from
     * one near a limit would pass it, and build a base of its own.
     */
    int changes() {
        return start.changes() / 2 + journal.size();
    }

    /** How many freezes follow the base, counted in the same way. */
    int freezes() {
        return lastFrozen.freezes() - start.freezes() / 2;
    }

    void append(E entry, int sign) {
        journal.append(entry, sign);
    }

    <K> Object read(K key, Function<K, IndexReader.Definition<E>> define) {
        IndexReader<E> reader = readers.get(key);
        if (reader == null) {
            reader = start.read(define.apply(key));
            readers.put(key, reader);
        }
        if (reader.position < journal.size()) {
            Mark<E> mark = marks.peek();
            if (mark != null && reader.position <= mark.position()) {
                mark.readers().add(reader);
            }
            journal.replay(reader.position, reader.lookups(), reader);
            reader.position = journal.size();
        }
        return reader.index();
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
        for (IndexReader<E> reader : mark.readers()) {
            journal.undo(mark.position(), reader.position, reader.lookups(), reader);
            reader.position = mark.position();
        }
        journal.truncate(mark.position());
        lastFrozen = lastFrozen.upTo(start.changes() + journal.size());
        handOver(mark);
    }

    private void forgetMostlyUndone(Mark<E> mark) {
        if (journal.size() - mark.position() <= FEW) {
            return;
        }
        // The start keeps a shared index, so that one is built again from the journal alone.
        Predicate<IndexReader<E>> mostlyUndone = reader -> reader.position - mark.position()
                > FEW
                        + mark.position()
                        + (reader.index() instanceof SharedIndex ? start.size() / COPIED_PER_UNDONE : start.size());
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
