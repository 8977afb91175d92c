package dev.stowage.simulator.internal.plugins.nodevolumelimits;

import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.VolumeBindingChoice;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** One volume as its CSI driver counts it. An unbound claim stands for the volume that it will get. */
public record Attachable(String driver, String handle) {
    /** The volumes that a pod attaches to its node. */
    public static Set<Attachable> of(PodInfo pod, Storage storage) {
        Set<Attachable> attached = new HashSet<>();
        for (PodVolume volume : pod.volumes()) {
            if (volume instanceof PodVolume.Disk disk) {
                attached.add(new Attachable(disk.driver(), disk.id()));
            } else {
                storage.claimOf(pod, volume)
                        .flatMap(claim -> of(claim, storage))
                        .ifPresent(attached::add);
            }
        }
        return attached;
    }

    private static Optional<Attachable> of(VolumeClaim claim, Storage storage) {
        String volumeName = storage.choiceFor(claim.key())
                .map(VolumeBindingChoice::volumeName)
                .filter(name -> !name.isEmpty())
                .orElse(claim.volumeName());
        return storage.volume(volumeName)
                .map(volume -> new Attachable(volume.driver(), volume.handle()))
                .or(() -> storage.classOf(claim.request())
                        .map(storageClass -> new Attachable(storageClass.provisioner(), "claim " + claim.key())));
    }

    /** The volumes that take up a node's slots. */
    public static Set<Attachable> on(NodeInfo node, Storage storage) {
        Set<Attachable> attached = new HashSet<>();
        for (PodInfo pod : node.pods()) {
            if (!pod.volumes().isEmpty()) {
                attached.addAll(of(pod, storage));
            }
        }
        return attached;
    }
}
