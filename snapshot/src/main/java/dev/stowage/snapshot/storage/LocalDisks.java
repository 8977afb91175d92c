package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out the node-local storage that a new node will publish, from that of a node like it. */
final class LocalDisks {
    private LocalDisks() {}

    /** The member's drivers, each with the member's own disks as they were before any volume was made on them. */
    static Map<String, NodeCsiDriver> driversLike(NodeSpec member, Storage storage) {
        Map<String, NodeCsiDriver> drivers = new TreeMap<>(member.csiDrivers());
        for (StorageClassInfo storageClass : storage.classes()) {
            emptyDisk(member, storageClass, storage).ifPresent(space -> {
                NodeCsiDriver driver = drivers.getOrDefault(storageClass.provisioner(), NodeCsiDriver.ABSENT);
                Map<String, StorageSpace> disks = new HashMap<>(driver.emptyDisks());
                disks.put(storageClass.name(), space);
                drivers.put(storageClass.provisioner(), driver.withEmptyDisks(disks));
            });
        }
        return Collections.unmodifiableMap(drivers);
    }

    /** A ready member that gets nothing of a class that is published for others has no such disk, and nor will its like. */
    private static Optional<StorageSpace> emptyDisk(NodeSpec member, StorageClassInfo storageClass, Storage storage) {
        List<StorageCapacity> published = storage.capacitiesFor(member, storageClass);
        if (published.isEmpty()) {
            NodeCsiDriver driver = member.csiDrivers().getOrDefault(storageClass.provisioner(), NodeCsiDriver.ABSENT);
            boolean lacksTheDriver = member.ready() && !member.csiDrivers().isEmpty() && !driver.installed();
            return lacksTheDriver && storage.tracksCapacity(storageClass)
                    ? Optional.of(StorageSpace.NONE)
                    : Optional.empty();
        }
        return published.stream()
                .filter(capacity -> capacity.isLocalTo(member))
                .map(StorageCapacity::space)
                .max(Comparator.comparingLong(StorageSpace::total))
                .map(space -> space.plus(bytesHeldOn(member, storageClass, storage)));
    }

    private static long bytesHeldOn(NodeSpec member, StorageClassInfo storageClass, Storage storage) {
        long bytes = 0;
        for (VolumeInfo volume : storage.volumes()) {
            NodeSelector reach = volume.nodeAffinity();
            if (reach != null
                    && volume.storageClass().equals(storageClass.name())
                    && reach.matches(member.name(), member.labels())) {
                bytes += volume.size();
            }
        }
        return bytes;
    }
}
