package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolume.
 *
 * @param claim the claim that it is bound to or reserved for
 * @param available false once it is bound, released, failed or being deleted
 * @param driver the CSI driver that attaches it, or an empty string; {@code handle} is its name for the volume
 */
public record VolumeInfo(
        String name,
        Labels labels,
        String storageClass,
        List<String> accessModes,
        long size,
        String volumeMode,
        String attributesClass,
        @Nullable NodeSelector nodeAffinity,
        @Nullable ObjectKey claim,
        boolean available,
        String driver,
        String handle) {
    public boolean isReachableFrom(NodeSpec node) {
        return nodeAffinity == null || nodeAffinity.matches(node.name(), node.labels());
    }
}
