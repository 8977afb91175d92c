package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import org.jspecify.annotations.Nullable;

/**
 * What Reserve decided for an unbound claim.
 *
 * @param volumeName the existing volume that it took, or an empty string if one is provisioned
 * @param reach the nodes that can use the volume, or null for all
 * @param localUse what a provisioned volume takes of a node's own disk; null if it takes none
 */
public record VolumeBindingChoice(
        ObjectKey claim,
        String volumeName,
        @Nullable NodeSelector reach,
        @Nullable LocalUse localUse) {

    /** So many bytes of one node's space for one class. */
    public record LocalUse(String node, String storageClass, long bytes) {}
}
