package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.kinds.Kind.Shelf;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Where a snapshot holds the objects that plugins read. */
final class Shelves {
    private static final String NAME_LABEL = "kubernetes.io/metadata.name";

    static final Shelf<Labels> NAMESPACES = new Shelf<>(
            (objects, key) -> objects.namespaces().get(key.name()).toJavaOptional(),
            (objects, labels) -> objects.withNamespace(Fields.text(labels.get(NAME_LABEL)), labels),
            (objects, key) -> objects.withoutNamespace(key.name()));

    static final Shelf<VolumeInfo> VOLUMES = inStorage(
            (storage, key) -> storage.volume(key.name()),
            Storage::withVolume,
            (storage, key) -> storage.withoutVolume(key.name()));
    static final Shelf<VolumeClaim> VOLUME_CLAIMS =
            inStorage(Storage::claim, Storage::withClaim, Storage::withoutClaim);
    static final Shelf<StorageClassInfo> STORAGE_CLASSES = inStorage(
            (storage, key) -> storage.storageClass(key.name()),
            Storage::withClass,
            (storage, key) -> storage.withoutClass(key.name()));
    static final Shelf<StorageCapacity> CAPACITIES =
            inStorage(Storage::capacity, Storage::withCapacity, Storage::withoutCapacity);
    static final Shelf<Attachment> ATTACHMENTS = inStorage(
            (storage, key) -> storage.attachment(key.name()),
            Storage::withAttachment,
            (storage, key) -> storage.withoutAttachment(key.name()));
    static final Shelf<StorageConverter.Driver> DRIVERS = inStorage(
            null,
            (storage, driver) -> storage.withDriver(driver.name(), driver.tracksCapacity(), driver.required()),
            (storage, key) -> storage.withDriver(key.name(), false, false));

    static final Shelf<DeviceClassInfo> DEVICE_CLASSES = inDevices(
            (devices, key) -> Optional.ofNullable(devices.deviceClass(key.name())),
            DraSnapshot::withClass,
            (devices, key) -> devices.withoutClass(key.name()));
    static final Shelf<SliceInfo> SLICES = inDevices(
            (devices, key) -> devices.slice(key.name()),
            DraSnapshot::withSlice,
            (devices, key) -> devices.withoutSlice(key.name()));
    static final Shelf<ClaimInfo> RESOURCE_CLAIMS = inDevices(
            (devices, key) -> Optional.ofNullable(devices.claim(key)),
            DraSnapshot::withClaim,
            DraSnapshot::withoutClaim);

    static final Shelf<TaintRule> TAINT_RULES = inDevices(
            (devices, key) -> devices.taintRules().stream()
                    .filter(rule -> rule.name().equals(key.name()))
                    .findFirst(),
            DraSnapshot::withTaintRule,
            (devices, key) -> devices.withoutTaintRule(key.name()));

    private Shelves() {}

    /** A namespace's labels, with the one in which the API server notes its name. */
    static Labels labelsOf(Namespace namespace) {
        return Metadata.labels(Metadata.of(namespace).getLabels()).with(NAME_LABEL, Metadata.name(namespace));
    }

    private static <V> Shelf<V> inStorage(
            @Nullable BiFunction<Storage, ObjectKey, Optional<V>> find,
            BiFunction<Storage, V, Storage> with,
            BiFunction<Storage, ObjectKey, Storage> without) {
        return new Shelf<>(
                find == null ? null : (objects, key) -> find.apply(objects.storage(), key),
                (objects, value) -> objects.withStorage(with.apply(objects.storage(), value)),
                (objects, key) -> objects.withStorage(without.apply(objects.storage(), key)));
    }

    private static <V> Shelf<V> inDevices(
            BiFunction<DraSnapshot, ObjectKey, Optional<V>> find,
            BiFunction<DraSnapshot, V, DraSnapshot> with,
            BiFunction<DraSnapshot, ObjectKey, DraSnapshot> without) {
        return new Shelf<>(
                (objects, key) -> find.apply(objects.dra(), key),
                (objects, value) -> objects.withDra(with.apply(objects.dra(), value)),
                (objects, key) -> objects.withDra(without.apply(objects.dra(), key)));
    }
}
