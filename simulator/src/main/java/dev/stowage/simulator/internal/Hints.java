package dev.stowage.simulator.internal;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.util.function.BiPredicate;

/** Subscriptions that several plugins share. */
public final class Hints {
    private Hints() {}

    /** For a filter that reads only the pod and the node: a node that it passes is added, or one is changed so that it does. */
    public static Subscription<NodeSpec> nodeComesToPass(Action update, BiPredicate<PodInfo, NodeSpec> passes) {
        return EventResource.NODE
                .on(Action.ADD, update)
                .wakesIf((pod, change) -> change.starts(node -> passes.test(pod, node)));
    }

    /** One of the pod's own PersistentVolumeClaims changes. */
    public static Subscription<VolumeClaim> ownVolumeClaim() {
        return EventResource.VOLUME_CLAIM
                .on()
                .wakesIf((pod, change) -> usesClaim(pod, change.object().key()));
    }

    /** Whether two pods mount the same claim or disk. */
    public static boolean shareAVolume(PodInfo pod, PodInfo other) {
        for (PodVolume volume : other.volumes()) {
            ObjectKey claim = Storage.claimKey(other, volume);
            if (claim != null ? usesClaim(pod, claim) : volume instanceof PodVolume.Disk disk && usesDisk(pod, disk)) {
                return true;
            }
        }
        return false;
    }

    private static boolean usesClaim(PodInfo pod, ObjectKey claim) {
        return pod.volumes().stream().anyMatch(volume -> claim.equals(Storage.claimKey(pod, volume)));
    }

    private static boolean usesDisk(PodInfo pod, PodVolume.Disk disk) {
        return pod.volumes().stream()
                .anyMatch(volume ->
                        volume instanceof PodVolume.Disk own && own.id().equals(disk.id()));
    }
}
