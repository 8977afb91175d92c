package dev.stowage.snapshot;

import dev.stowage.snapshot.internal.SharedIndex;
import io.vavr.Lazy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a frozen snapshot: a base that lists those of some past moment, and then a journal for each freeze since.
 * Safe for several threads.
 *
 * <p>It keeps each {@link SharedIndex} that it is asked for. A later history derives its own from that, so an index costs only
 * what changed between two freezes.
 */
final class History<E> {
    private final @Nullable History<E> earlier;
    private final Lazy<Journal<E>> journal;
    private final int changes;
    private final int freezes;
    private final Map<Object, Object> sharedIndexes = new ConcurrentHashMap<>();

    private History(@Nullable History<E> earlier, Lazy<Journal<E>> journal, int changes, int freezes) {
        this.earlier = earlier;
        this.journal = journal;
        this.changes = changes;
        this.freezes = freezes;
    }

    /** Starts from the entries that the source gives, which is asked only if an index is ever needed. */
    static <E> History<E> startingFrom(Supplier<Journal<E>> source) {
        return new History<>(null, Lazy.of(source), 0, 0);
    }

    /** With more changes, which nobody writes to any more. */
    History<E> then(Journal<E> more) {
        return more.size() == 0 ? this : new History<>(this, Lazy.of(() -> more), changes + more.size(), freezes + 1);
    }

    /** The latest freeze that has at most so many changes. */
    History<E> upTo(int mostChanges) {
        return earlier == null || changes <= mostChanges ? this : earlier.upTo(mostChanges);
    }

    /** How many entries follow the base. */
    int changes() {
        return changes;
    }

    int freezes() {
        return freezes;
    }

    int size() {
        return upTo(0).journal.get().size() + changes;
    }

    /** A reader that has seen all of this history. */
    IndexReader<E> read(IndexReader.Definition<E> definition) {
        Object known = sharedIndexes.get(definition.key());
        if (known != null) {
            return IndexReader.sharing(definition, known);
        }
        IndexReader<E> reader = earlier == null ? IndexReader.ofNothing(definition) : earlier.read(definition);
        journal.get().replay(0, definition.lookups(), reader);
        if (reader.index() instanceof SharedIndex) {
            sharedIndexes.putIfAbsent(definition.key(), reader.index());
            return IndexReader.sharing(definition, reader.index());
        }
        return reader;
    }
}
