package dev.stowage.controller.live;

import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The converted objects of one kind. It passes on each change to a value, and swallows updates that leave it as it was. */
final class Table<V> {
    /** Null stands for absence, on one side at most. */
    interface Listener<V> {
        void changed(ObjectKey key, @Nullable V before, @Nullable V after);
    }

    private final String kind;
    private final Function<HasMetadata, V> converter;
    private final Listener<V> listener;
    private final Map<ObjectKey, V> values = new HashMap<>();

    <O extends HasMetadata> Table(Class<O> type, Function<O, V> converter, Listener<V> listener) {
        this.kind = HasMetadata.getKind(type);
        this.converter = object -> converter.apply(type.cast(object));
        this.listener = listener;
    }

    String kind() {
        return kind;
    }

    /** Converts the object, which needs no lock, and returns the write, which does. */
    Runnable prepare(ObjectKey key, HasMetadata object) {
        V value = converter.apply(object);
        return () -> {
            V before = values.put(key, value);
            if (!value.equals(before)) {
                listener.changed(key, before, value);
            }
        };
    }

    void remove(ObjectKey key) {
        V before = values.remove(key);
        if (before != null) {
            listener.changed(key, before, null);
        }
    }
}
