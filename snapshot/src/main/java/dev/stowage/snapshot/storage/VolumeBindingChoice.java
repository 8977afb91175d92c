package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import org.jspecify.annotations.Nullable;

/**
 * What Reserve decided for an unbound claim.
 *
 * @param volumeName the existing volume that it took, or an empty string if one is provisioned
 * @param reach the nodes that can use the volume, or null for all
 */
public record VolumeBindingChoice(
        ObjectKey claim, String volumeName, @Nullable NodeSelector reach) {}
