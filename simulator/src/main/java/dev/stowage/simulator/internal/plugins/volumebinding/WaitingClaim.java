package dev.stowage.simulator.internal.plugins.volumebinding;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeBindingChoice;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;

/** An unbound claim of a WaitForFirstConsumer class, and the ways in which it can get a volume on a node. */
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
                .map(volume -> new VolumeBindingChoice(key(), volume.name(), volume.nodeAffinity()));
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

    /** Nothing has been published yet for a node that does not exist, which says nothing about its space. */
    boolean hasSpaceOn(NodeSpec node) {
        if (!storage.tracksCapacity(storageClass)) {
            return true;
        }
        List<StorageCapacity> published = storage.capacitiesOf(storageClass).stream()
                .filter(capacity -> capacity.nodes().matches(node.labels()))
                .toList();
        return published.isEmpty()
                ? node.planned()
                : published.stream().anyMatch(capacity -> capacity.largestVolume() >= size());
    }

    /** The new volume is pinned to the node's topology as its driver defines it; if that is unknown, to its zone, or else to the node. */
    VolumeBindingChoice provisionOn(NodeSpec node) {
        NodeCsiDriver driver = node.csiDrivers().get(storageClass.provisioner());
        if (driver == null && !node.labels().has(Labels.ZONE)) {
            return new VolumeBindingChoice(key(), "", NodeSelector.ofName(node.name()));
        }
        List<String> keys =
                driver == null || driver.topologyKeys().isEmpty() ? List.of(Labels.ZONE) : driver.topologyKeys();
        Labels topology = node.labels().retain(keys::contains);
        return new VolumeBindingChoice(
                key(),
                "",
                topology.isEmpty()
                        ? null
                        : new NodeSelector(List.of(new NodeSelector.Term(Selector.of(topology), List.of()))));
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
                + ", and no CSIStorageCapacity there offers that much";
    }

    Object signature() {
        boolean reserved = Vector.ofAll(storage.availableVolumes(storageClass.name()))
                .exists(volume -> key().equals(volume.claim()));
        return reserved || claim.selectedNode() != null ? key() : claim.request();
    }
}
