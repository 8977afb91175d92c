package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/** Converts and sorts objects that are in memory, on the common pool if they are many. */
final class Conversion {
    /** How many objects one thread takes at a time. */
    private static final int BATCH = 512;

    private final EntryConverter converter;
    private final SortedMap<String, Integer> skippedKinds = new ConcurrentSkipListMap<>();

    Conversion(EntryConverter converter) {
        this.converter = converter;
    }

    /** Throws for the first object that has a problem. */
    SortedEntries of(Collection<? extends HasMetadata> objects) {
        // Unlike List.copyOf, this does not visit each object, which is a cache miss.
        List<HasMetadata> all = new ArrayList<>(objects);
        try {
            return inHalves(all);
        } catch (InputException anyProblem) {
            // Threads find problems in any order.
            all.forEach(object -> convert(converter, object));
            throw anyProblem;
        }
    }

    SortedMap<String, Integer> skippedKinds() {
        return new TreeMap<>(skippedKinds);
    }

    /** Halving keeps the merges even. A parallel stream would merge batch after batch into one long list. */
    private SortedEntries inHalves(List<HasMetadata> objects) {
        if (objects.size() <= BATCH) {
            return batch(objects);
        }
        int middle = objects.size() / 2;
        ForkJoinTask<SortedEntries> second = ForkJoinTask.adapt(() -> inHalves(objects.subList(middle, objects.size())))
                .fork();
        try {
            return inHalves(objects.subList(0, middle)).absorb(second.join());
        } finally {
            second.quietlyJoin();
        }
    }

    private SortedEntries batch(List<HasMetadata> objects) {
        EntryConverter own = converter.forOneThread();
        List<Entry> entries = new ArrayList<>(objects.size());
        // Copying checks each object's type, in a loop so short that the cache misses overlap.
        for (HasMetadata object : objects.toArray(new HasMetadata[0])) {
            Entry entry = convert(own, object);
            if (entry == null) {
                skippedKinds.merge(object.getKind(), 1, Integer::sum);
            } else {
                entries.add(entry);
            }
        }
        return new SortedEntries(entries);
    }

    private static @Nullable Entry convert(EntryConverter converter, HasMetadata object) {
        try {
            return converter.convert(object, null);
        } catch (InputException problem) {
            ObjectMeta metadata = Objects.requireNonNullElseGet(object.getMetadata(), ObjectMeta::new);
            throw problem.inObject(object.getKind() + " "
                    + new ObjectKey(Fields.text(metadata.getNamespace()), Fields.text(metadata.getName())));
        }
    }
}
