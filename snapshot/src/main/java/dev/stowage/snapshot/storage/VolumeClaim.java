package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.ObjectKey;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolumeClaim.
 *
 * @param volumeName the volume that the claim names, or an empty string
 * @param selectedNode the node for which a volume is being provisioned
 * @param ownerPod the pod whose ephemeral volume this is
 */
public record VolumeClaim(
        ObjectKey key,
        VolumeRequest request,
        Phase phase,
        String volumeName,
        @Nullable String selectedNode,
        @Nullable String ownerPod) {
    /** Kubernetes' phases, one for a claim that is yet to be created, and one for a claim that is being deleted. */
    public enum Phase {
        PLANNED,
        PENDING,
        BOUND,
        LOST,
        DELETING
    }

    /** A claim that a controller is about to create. */
    static VolumeClaim planned(ObjectKey key, VolumeRequest request, @Nullable String ownerPod) {
        return new VolumeClaim(key, request, Phase.PLANNED, "", null, ownerPod);
    }
}
