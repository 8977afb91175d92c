package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.StoreKind;
import dev.stowage.snapshot.input.HpaBound;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.model.KubernetesVersion;
import java.util.Optional;
import java.util.function.Consumer;

/** What a {@link dev.stowage.snapshot.input.ClusterLoader} has been told. A loader changes only a fresh copy. */
public final class LoadOptions {
    public StoreKind store = StoreKind.DELTA;
    public boolean usesDra = true;
    public Optional<KubernetesVersion> version = Optional.empty();
    public io.vavr.collection.Map<ObjectId, Integer> scales = io.vavr.collection.LinkedHashMap.empty();
    public Optional<String> namespace = Optional.empty();
    public Optional<HpaBound> hpa = Optional.empty();
    public io.vavr.collection.Set<String> ignoredKinds = io.vavr.collection.HashSet.empty();
    public ProgressListener progress = ProgressListener.NONE;

    public LoadOptions with(Consumer<LoadOptions> change) {
        LoadOptions copy = new LoadOptions();
        copy.store = store;
        copy.usesDra = usesDra;
        copy.version = version;
        copy.scales = scales;
        copy.namespace = namespace;
        copy.hpa = hpa;
        copy.ignoredKinds = ignoredKinds;
        copy.progress = progress;
        change.accept(copy);
        return copy;
    }
}
