package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.EventResource;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.snapshot.storage.VolumeRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The part of a {@link LiveCluster} that changes storage. A node's CSINode is part of its {@link NodeSpec}. */
public final class LiveStorage {
    private final Ledger ledger;

    LiveStorage(Ledger ledger) {
        this.ledger = ledger;
    }

    public void putClaim(VolumeClaim claim) {
        replace(EventResource.VOLUME_CLAIM, storage -> storage.claim(claim.key()), storage -> storage.withClaim(claim));
    }

    /** Also frees the volume that the scheduler had bound to it. */
    public void deleteClaim(ObjectKey key) {
        storage().claim(key).ifPresent(this::unbind);
        replace(EventResource.VOLUME_CLAIM, storage -> storage.claim(key), storage -> storage.withoutClaim(key));
    }

    /** A volume that the scheduler has bound to a claim does not become available by being put again. */
    public void putVolume(VolumeInfo volume) {
        Optional<VolumeInfo> old = storage().volume(volume.name());
        if (!old.equals(Optional.of(volume))) {

            replace(
                    EventResource.VOLUME,
                    storage -> storage.volume(volume.name()),
                    storage -> storage.withVolume(volume));
        }
    }

    public void deleteVolume(String name) {
        replace(EventResource.VOLUME, storage -> storage.volume(name), storage -> storage.withoutVolume(name));
    }

    public void putClass(StorageClassInfo storageClass) {
        replace(
                EventResource.STORAGE_CLASS,
                storage -> classNamed(storageClass.name(), storage),
                storage -> storage.withClass(storageClass));
    }

    public void deleteClass(String name) {
        replace(
                EventResource.STORAGE_CLASS,
                storage -> classNamed(name, storage),
                storage -> storage.withoutClass(name));
    }

    private static Optional<StorageClassInfo> classNamed(String name, Storage storage) {
        return storage.classOf(new VolumeRequest(name, List.of(), 0, "", "", Selector.EVERYTHING));
    }

    /** Its event is an addition even if it replaces another. */
    public void putCapacity(StorageCapacity capacity) {
        change(storage -> storage.withCapacity(capacity));
        ledger.raise(EventResource.STORAGE_CAPACITY, null, capacity);
    }

    public void deleteCapacity(StorageCapacity capacity) {
        change(storage -> storage.withoutCapacity(capacity.key()));
        ledger.raise(EventResource.STORAGE_CAPACITY, capacity, null);
    }

    /** A CSIDriver has come to have {@code storageCapacity: true}. */
    public void trackCapacity(String driver) {
        change(storage -> storage.withCapacityTracking(driver));
        ledger.raise(EventResource.CSI_DRIVER, driver, driver);
    }

    /** A CSIDriver has gone, or has come to have {@code storageCapacity: false}. */
    public void stopTrackingCapacity(String driver) {
        change(storage -> storage.withoutCapacityTracking(driver));
        ledger.raise(EventResource.CSI_DRIVER, driver, driver);
    }

    public void addAttachment(Attachment attachment) {
        change(storage -> storage.withAttachment(attachment));
        ledger.raise(EventResource.VOLUME_ATTACHMENT, null, attachment);
    }

    public void deleteAttachment(Attachment attachment) {
        change(storage -> storage.withoutAttachment(attachment));
        ledger.raise(EventResource.VOLUME_ATTACHMENT, attachment, null);
    }

    /** Other claims outlive their pods, and keep their volumes. */
    void deleteEphemeralClaims(PodInfo pod) {
        for (PodVolume volume : pod.volumes()) {
            if (volume instanceof PodVolume.Ephemeral) {
                storage()
                        .claimOf(pod, volume)
                        .filter(claim -> pod.name().equals(claim.ownerPod()))
                        .ifPresent(claim -> {
                            unbind(claim);
                            deleteClaim(claim.key());
                        });
            }
        }
    }

    /** Takes back the binding that Reserve made for a claim, if it made one. */
    void unbind(VolumeClaim claim) {
        storage().choiceFor(claim.key()).ifPresent(choice -> {
            change(storage -> storage.withoutChoice(claim.key()));
            ledger.raise(EventResource.VOLUME_CLAIM, claim, claim);
            storage().volume(choice.volumeName()).ifPresent(freed -> ledger.raise(EventResource.VOLUME, freed, freed));
        });
    }

    private <T> void replace(
            EventResource<T> resource, Function<Storage, Optional<T>> find, UnaryOperator<Storage> change) {
        Optional<T> before = find.apply(storage());
        change(change);
        Optional<T> after = find.apply(storage());
        if (!before.equals(after)) {
            ledger.raise(resource, before.orElse(null), after.orElse(null));
        }
    }

    private Storage storage() {
        return ledger.snapshot.objects().storage();
    }

    private void change(UnaryOperator<Storage> change) {
        ledger.snapshot.update(objects -> objects.withStorage(change.apply(objects.storage())));
    }
}
