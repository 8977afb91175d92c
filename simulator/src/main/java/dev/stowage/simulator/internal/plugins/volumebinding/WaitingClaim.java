package dev.stowage.simulator.internal.plugins.volumebinding;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.StorageSpace;
import dev.stowage.snapshot.storage.VolumeBindingChoice;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An unbound claim that is bound along with its pod, and the ways in which it can get a volume on a node. */
record WaitingClaim(VolumeClaim claim, StorageClassInfo storageClass, Storage storage) {
    ObjectKey key() {
        return claim.key();
    }

    long size() {
        return claim.request().size();
    }

    /** The volume that is reserved for this claim, or else the smallest suitable one that the pod has not yet taken. */
    Optional<VolumeBindingChoice> takeExisting(NodeSpec node, List<VolumeBindingChoice> taken) {
        VolumeInfo found = null;
        for (VolumeInfo volume : storage.availableVolumes(storageClass.name())) {
            if (key().equals(volume.claim()) && canHold(volume)) {
                found = volume.isReachableFrom(node) ? volume : null;
                break;
            }
            if (found == null
                    && volume.claim() == null
                    && volume.isReachableFrom(node)
                    && suits(volume)
                    && taken.stream().noneMatch(choice -> choice.volumeName().equals(volume.name()))) {
                found = volume;
            }
        }
        return Optional.ofNullable(found)
                .map(volume -> new VolumeBindingChoice(key(), volume.name(), volume.nodeAffinity(), null));
    }

    /** Whether an existing volume would do, wherever it is. */
    boolean hasCandidate() {
        return Vector.ofAll(storage.availableVolumes(storageClass.name()))
                .exists(volume ->
                        volume.claim() == null ? suits(volume) : key().equals(volume.claim()) && canHold(volume));
    }

    private boolean canHold(VolumeInfo volume) {
        VolumeRequest request = claim.request();
        return volume.size() >= size()
                && volume.volumeMode().equals(request.volumeMode())
                && volume.attributesClass().equals(request.attributesClass());
    }

    private boolean suits(VolumeInfo volume) {
        return canHold(volume)
                && claim.request().selector().matches(volume.labels())
                && volume.accessModes().containsAll(claim.request().accessModes());
    }

    boolean canProvisionOn(NodeSpec node) {
        NodeSelector allowed = storageClass.allowedTopologies();
        return !storageClass.provisioner().isEmpty()
                && (allowed == null || allowed.matches(node.name(), node.labels()));
    }

    /** A node's own disk must also hold the volumes that the pod's other claims have just been given there. */
    boolean hasSpaceOn(NodeSpec node, List<VolumeBindingChoice> taken) {
        if (!storage.tracksCapacity(storageClass)) {
            return true;
        }
        long ownPod = taken.stream()
                .map(VolumeBindingChoice::localUse)
                .mapToLong(use -> use != null && use.storageClass().equals(storageClass.name()) ? use.bytes() : 0)
                .sum();
        // Nothing has been published yet for a new node of unknown disks, which says nothing about its space.
        return spaceOn(node, ownPod)
                .map(space -> space.largestVolume() >= size())
                .orElse(node.planned());
    }

    /** The roomiest place for a volume, if any is known. Only a node's own disk is used up. */
    Optional<StorageSpace> spaceOn(NodeSpec node, long alsoUsed) {
        long used = storage.usedOn(node.name(), storageClass) + alsoUsed;
        return emptyDiskOf(node)
                .map(space -> space.less(used))
                .or(() -> storage.capacitiesFor(node, storageClass).stream()
                        .map(capacity -> capacity.space().less(capacity.isLocalTo(node) ? used : 0))
                        .max(Comparator.comparingLong(StorageSpace::largestVolume)));
    }

    private Optional<StorageSpace> emptyDiskOf(NodeSpec node) {
        return Optional.ofNullable(driverOn(node).emptyDisks().get(storageClass.name()));
    }

    private NodeCsiDriver driverOn(NodeSpec node) {
        return node.csiDrivers().getOrDefault(storageClass.provisioner(), NodeCsiDriver.ABSENT);
    }

    VolumeBindingChoice provisionOn(NodeSpec node) {
        boolean local = emptyDiskOf(node).isPresent()
                || storage.capacitiesFor(node, storageClass).stream().anyMatch(capacity -> capacity.isLocalTo(node));
        return local
                ? new VolumeBindingChoice(
                        key(),
                        "",
                        NodeSelector.ofName(node.name()),
                        new VolumeBindingChoice.LocalUse(node.name(), storageClass.name(), size()))
                : new VolumeBindingChoice(key(), "", topologyOf(node), null);
    }

    /** The node's topology as the driver defines it; if that is unknown, its zone, or else the node alone. */
    private @Nullable NodeSelector topologyOf(NodeSpec node) {
        NodeCsiDriver driver = driverOn(node);
        if (!driver.installed() && !node.labels().has(Labels.ZONE)) {
            return NodeSelector.ofName(node.name());
        }
        List<String> keys = driver.topologyKeys().isEmpty() ? List.of(Labels.ZONE) : driver.topologyKeys();
        Labels topology = node.labels().retain(keys::contains);
        return topology.isEmpty()
                ? null
                : new NodeSelector(List.of(new NodeSelector.Term(Selector.of(topology), List.of())));
    }

    String whyNoVolume() {
        String start = "no free volume suits claim " + key() + " (" + Quantity.of(size()) + "), and its class "
                + storageClass.name();
        return start
                + (storageClass.provisioner().isEmpty()
                        ? " provisions none"
                        : " provisions only in " + storageClass.allowedTopologies());
    }

    String whyNoSpace() {
        return "claim " + key() + " needs " + Quantity.of(size()) + " of class " + storageClass.name()
                + ", and no CSIStorageCapacity there has that much left";
    }

    Object signature() {
        boolean reserved = Vector.ofAll(storage.availableVolumes(storageClass.name()))
                .exists(volume -> key().equals(volume.claim()));
        return reserved || claim.selectedNode() != null ? key() : claim.request();
    }
}
