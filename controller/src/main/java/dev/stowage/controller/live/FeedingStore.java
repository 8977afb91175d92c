package dev.stowage.controller.live;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that hands each object to the snapshot and keeps only its name, version and uid. Event handlers run
 * later than the store is written, so only this way does "synced" mean that the snapshot has everything.
 */
final class FeedingStore<T extends HasMetadata> extends ReducedStateItemStore<T> {
    private final LiveSnapshot snapshot;

    FeedingStore(Class<T> type, KubernetesSerialization serialization, LiveSnapshot snapshot) {
        super(NAME_KEY_STATE, type, serialization, "metadata.uid");
        this.snapshot = snapshot;
    }

    @Override
    public @Nullable T put(String key, T object) {
        snapshot.put(object);
        return super.put(key, object);
    }

    @Override
    public @Nullable T remove(String key) {
        T last = super.remove(key);
        if (last != null) {
            snapshot.remove(last);
        }
        return last;
    }
}
