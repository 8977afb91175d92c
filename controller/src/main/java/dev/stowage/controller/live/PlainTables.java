package dev.stowage.controller.live;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.storage.Storage;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The kinds whose objects go into the snapshot each on its own, whatever else is there. */
final class PlainTables {
    private final Ledger ledger;

    PlainTables(Ledger ledger) {
        this.ledger = ledger;
    }

    List<Table<?>> all(DeviceConverter devices) {
        return List.of(
                new Table<>(
                        Namespace.class,
                        namespace -> Metadata.labels(namespace.getMetadata().getLabels()),
                        (key, before, after) -> namespace(key.name(), after)),
                new Table<>(ResourceSlice.class, devices::slice, (key, before, after) -> slice(before, after)),
                new Table<>(DeviceClass.class, devices::deviceClass, this::deviceClass),
                new Table<>(
                        CSIDriver.class,
                        StorageConverter::tracksCapacity,
                        (key, before, after) -> driver(key.name(), after)),
                new Table<>(
                        PersistentVolumeClaim.class,
                        StorageConverter::claim,
                        storage(
                                EventResource.VOLUME_CLAIM,
                                Storage::withClaim,
                                (storage, claim) -> storage.withoutClaim(claim.key()))),
                new Table<>(
                        PersistentVolume.class,
                        StorageConverter::volume,
                        storage(
                                EventResource.VOLUME,
                                Storage::withVolume,
                                (storage, volume) -> storage.withoutVolume(volume.name()))),
                new Table<>(
                        StorageClass.class,
                        StorageConverter::storageClass,
                        storage(
                                EventResource.STORAGE_CLASS,
                                Storage::withClass,
                                (storage, type) -> storage.withoutClass(type.name()))),
                new Table<>(
                        CSIStorageCapacity.class,
                        StorageConverter::capacity,
                        storage(
                                EventResource.STORAGE_CAPACITY,
                                Storage::withCapacity,
                                (storage, capacity) -> storage.withoutCapacity(capacity.key()))),
                new Table<>(
                        VolumeAttachment.class,
                        StorageConverter::attachment,
                        storage(EventResource.VOLUME_ATTACHMENT, Storage::withAttachment, Storage::withoutAttachment)));
    }

    private <V> Table.Listener<V> storage(
            EventResource<V> resource, BiFunction<Storage, V, Storage> add, BiFunction<Storage, V, Storage> remove) {
        return (key, before, after) -> {
            changeStorage(storage -> before == null ? storage : remove.apply(storage, before));
            changeStorage(storage -> after == null ? storage : add.apply(storage, after));
            ledger.raise(resource, before, after);
        };
    }

    private void driver(String name, @Nullable Boolean tracksCapacity) {
        changeStorage(storage -> Boolean.TRUE.equals(tracksCapacity)
                ? storage.withCapacityTracking(name)
                : storage.withoutCapacityTracking(name));
        ledger.queue.onEvent(
                ClusterChange.of(EventResource.CSI_DRIVER, name, name).in(ledger.snapshot.objects()));
    }

    private void changeStorage(UnaryOperator<Storage> change) {
        ledger.snapshot.update(objects -> objects.withStorage(change.apply(objects.storage())));
    }

    private void namespace(String name, @Nullable Labels labels) {
        Labels before = ledger.snapshot.objects().namespaces().get(name).getOrNull();
        ledger.snapshot.update(
                objects -> labels == null ? objects.withoutNamespace(name) : objects.withNamespace(name, labels));
        ledger.raise(
                EventResource.NAMESPACE,
                before,
                ledger.snapshot.objects().namespaces().get(name).getOrNull());
    }

    private void slice(@Nullable SliceInfo before, @Nullable SliceInfo after) {
        if (before != null) {
            ledger.snapshot.removeSlice(before);
        }
        if (after != null) {
            ledger.snapshot.putSlice(after);
        }
        ledger.outdateGroups();
        ledger.raise(EventResource.RESOURCE_SLICE, before, after);
    }

    private void deviceClass(ObjectKey key, @Nullable DeviceClassInfo before, @Nullable DeviceClassInfo after) {
        ledger.changeDevices(devices -> after == null ? devices.withoutClass(key.name()) : devices.withClass(after));
        ledger.outdateGroups();
        ledger.raise(EventResource.DEVICE_CLASS, before, after);
    }
}
