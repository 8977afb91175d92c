package dev.stowage.estimator.timeline;

import dev.stowage.simulator.loop.LiveStorage;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The {@link Changes} to volumes, their claims and classes, and what CSI drivers report. */
final class StorageChanges {
    static final List<String> KINDS = List.of(
            "PersistentVolumeClaim",
            "PersistentVolume",
            "StorageClass",
            "CSIDriver",
            "CSIStorageCapacity",
            "VolumeAttachment");

    private StorageChanges() {}

    static Consumer<World> applying(HasMetadata object) {
        if (object instanceof PersistentVolumeClaim claim) {
            return put(StorageConverter.claim(claim), LiveStorage::putClaim);
        } else if (object instanceof PersistentVolume volume) {
            return put(StorageConverter.volume(volume), LiveStorage::putVolume);
        } else if (object instanceof StorageClass storageClass) {
            return put(StorageConverter.storageClass(storageClass), LiveStorage::putClass);
        } else if (object instanceof CSIStorageCapacity capacity) {
            return put(StorageConverter.capacity(capacity), LiveStorage::putCapacity);
        } else if (object instanceof CSIDriver driver) {
            return put(
                    Metadata.name(driver),
                    StorageConverter.tracksCapacity(driver)
                            ? LiveStorage::trackCapacity
                            : LiveStorage::stopTrackingCapacity);
        }
        Attachment attachment = StorageConverter.attachment((VolumeAttachment) object);
        return world -> {
            attachmentNamed(attachment.name(), world).ifPresent(world.live().storage()::deleteAttachment);
            world.live().storage().addAttachment(attachment);
        };
    }

    private static <T> Consumer<World> put(T value, BiConsumer<LiveStorage, T> operation) {
        return world -> operation.accept(world.live().storage(), value);
    }

    static Predicate<World> deleting(ObjectId id) {
        return switch (id.kind()) {
            case "PersistentVolumeClaim" ->
                delete(world -> storageOf(world).claim(id.key()).map(VolumeClaim::key), LiveStorage::deleteClaim);
            case "PersistentVolume" ->
                delete(world -> storageOf(world).volume(id.name()).map(VolumeInfo::name), LiveStorage::deleteVolume);
            case "StorageClass" ->
                delete(
                        world -> storageOf(world)
                                .classOf(new VolumeRequest(id.name(), List.of(), 0, "", "", Selector.EVERYTHING))
                                .map(StorageClassInfo::name),
                        LiveStorage::deleteClass);
            case "VolumeAttachment" ->
                delete(world -> attachmentNamed(id.name(), world), LiveStorage::deleteAttachment);
            case "CSIDriver" ->
                throw new InputException("a Timeline cannot delete a CSIDriver; apply it with storageCapacity: false")
                        .inField("kind");
            default ->
                throw new InputException("a Timeline cannot delete a CSIStorageCapacity; apply it with capacity: 0")
                        .inField("kind");
        };
    }

    private static <T> Predicate<World> delete(
            Function<World, Optional<T>> find, BiConsumer<LiveStorage, T> operation) {
        return world -> {
            Optional<T> found = find.apply(world);
            found.ifPresent(value -> operation.accept(world.live().storage(), value));
            return found.isPresent();
        };
    }

    private static Optional<Attachment> attachmentNamed(String name, World world) {
        return world.snapshot().listNodeInfos().stream()
                .flatMap(node -> Vector.ofAll(storageOf(world).attachmentsOn(node.name()))
                        .toJavaStream())
                .filter(attachment -> attachment.name().equals(name))
                .findFirst();
    }

    private static Storage storageOf(World world) {
        return world.snapshot().objects().storage();
    }
}
