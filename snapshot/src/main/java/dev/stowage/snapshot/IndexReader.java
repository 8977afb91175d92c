package dev.stowage.snapshot;

import dev.stowage.snapshot.internal.SharedIndex;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** Feeds a journal's entries to one index. An index that it shares is copied before the first entry that concerns it. */
final class IndexReader<E> implements ObjIntConsumer<E> {
    /** Tells an index of an entry that came ({@code sign} is 1) or went (-1). */
    interface Update<E> {
        void apply(Object index, E entry, int sign);
    }

    /**
     * How to make and feed the indexes of one key.
     *
     * @param lookups each finds all the entries that concern them
     */
    record Definition<E>(Object key, Supplier<?> create, Update<E> update, List<Journal.Lookup<E>> lookups) {}

    /** How much of its snapshot's own journal it has read. */
    int position;

    private final Definition<E> definition;
    private Object index;
    private boolean isShared;

    private IndexReader(Definition<E> definition, Object index, boolean isShared) {
        this.definition = definition;
        this.index = index;
        this.isShared = isShared;
    }

    static <E> IndexReader<E> ofNothing(Definition<E> definition) {
        return new IndexReader<>(definition, definition.create().get(), false);
    }

    static <E> IndexReader<E> sharing(Definition<E> definition, Object index) {
        return new IndexReader<>(definition, index, true);
    }

    Object index() {
        return index;
    }

    List<Journal.Lookup<E>> lookups() {
        return definition.lookups();
    }

    @Override
    public void accept(E entry, int sign) {
        if (isShared) {
            List<Journal.Lookup<E>> lookups = definition.lookups();
            for (int i = 0; i < lookups.size(); i++) {
                if (!lookups.get(i).finds(entry)) {
                    return;
                }
            }
            index = ((SharedIndex) index).copy();
            isShared = false;
        }
        definition.update().apply(index, entry, sign);
    }
}
