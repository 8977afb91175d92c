package dev.stowage.snapshot.model;

import dev.stowage.snapshot.storage.VolumeRequest;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A volume of a pod that bears on where the pod can run. */
public sealed interface PodVolume {
    /** A PersistentVolumeClaim. With a template, the pod's StatefulSet creates the claim if it is missing. */
    record Claim(String claimName, @Nullable VolumeRequest template) implements PodVolume {}

    /** A generic ephemeral volume, whose claim is named after the pod and lives as long as it. */
    record Ephemeral(String volumeName, VolumeRequest template) implements PodVolume {}

    /**
     * A disk that the pod names directly.
     *
     * @param driver the CSI driver that attaches it, or else the name of its kind
     * @param sharing which other pods on the node may mount it too
     * @param monitors for an RBD image, the Ceph monitors, one of which two pods must share to mean the same disk
     */
    record Disk(String driver, String id, Sharing sharing, List<String> monitors) implements PodVolume {
        public boolean conflictsWith(Disk other) {
            boolean same = driver.equals(other.driver)
                    && id.equals(other.id)
                    && (monitors.isEmpty() || !Collections.disjoint(monitors, other.monitors));
            return same && (sharing == Sharing.EXCLUSIVE || other.sharing == Sharing.EXCLUSIVE);
        }
    }

    /** Two mounts of a disk on one node conflict unless both are shared. */
    enum Sharing {
        EXCLUSIVE,
        SHARED
    }
}
