package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.model.PodVolume.Disk;
import dev.stowage.snapshot.model.PodVolume.Sharing;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts the volumes of a pod's spec. */
final class PodVolumes {
    private PodVolumes() {}

    static List<PodVolume> of(PodSpec spec) {
        if (Fields.isEmpty(spec.getVolumes())) {
            return List.of();
        }
        return List.copyOf(Fields.each("volumes", spec.getVolumes(), PodVolumes::convert).stream()
                .flatMap(Optional::stream)
                .toList());
    }

    static List<String> localNames(PodSpec spec) {
        if (Fields.isEmpty(spec.getVolumes())) {
            return List.of();
        }
        return Fields.list(spec.getVolumes()).stream()
                .filter(PodVolumes::isLocal)
                .map(volume -> Fields.text(volume.getName()))
                .toList();
    }

    static boolean isLocal(Volume volume) {
        return volume.getHostPath() != null
                || (volume.getEmptyDir() != null
                        && !"Memory".equals(volume.getEmptyDir().getMedium()));
    }

    private static Optional<PodVolume> convert(Volume volume) {
        if (volume.getPersistentVolumeClaim() != null) {
            String name = Fields.required(
                    "persistentVolumeClaim.claimName",
                    volume.getPersistentVolumeClaim().getClaimName());
            return Optional.of(new PodVolume.Claim(name, null));
        }
        if (volume.getEphemeral() != null) {
            var template = Fields.required(
                    "ephemeral.volumeClaimTemplate", volume.getEphemeral().getVolumeClaimTemplate());
            VolumeRequest request = Fields.in(
                    "ephemeral.volumeClaimTemplate",
                    () -> StorageConverter.request(template.getMetadata(), template.getSpec()));
            return Optional.of(new PodVolume.Ephemeral(Fields.required("name", volume.getName()), request));
        }
        return Optional.ofNullable(disk(volume));
    }

    private static @Nullable PodVolume disk(Volume volume) {
        if (volume.getAwsElasticBlockStore() != null) {
            return disk(InTreeDrivers.EBS, volume.getAwsElasticBlockStore().getVolumeID(), Sharing.EXCLUSIVE);
        } else if (volume.getGcePersistentDisk() != null) {
            return disk(
                    InTreeDrivers.GCE_PD,
                    volume.getGcePersistentDisk().getPdName(),
                    sharedIf(volume.getGcePersistentDisk().getReadOnly()));
        } else if (volume.getIscsi() != null) {
            return disk(
                    "iscsi",
                    volume.getIscsi().getIqn(),
                    sharedIf(volume.getIscsi().getReadOnly()));
        } else if (volume.getRbd() != null) {
            var rbd = volume.getRbd();
            return new Disk(
                    "rbd",
                    Fields.text(rbd.getPool(), "rbd") + "/" + rbd.getImage(),
                    sharedIf(rbd.getReadOnly()),
                    List.copyOf(Fields.list(rbd.getMonitors())));
        } else if (volume.getAzureDisk() != null) {
            return disk(InTreeDrivers.AZURE_DISK, volume.getAzureDisk().getDiskURI(), Sharing.SHARED);
        } else if (volume.getCinder() != null) {
            return disk(InTreeDrivers.CINDER, volume.getCinder().getVolumeID(), Sharing.SHARED);
        } else if (volume.getPortworxVolume() != null) {
            return disk(InTreeDrivers.PORTWORX, volume.getPortworxVolume().getVolumeID(), Sharing.SHARED);
        }
        return null;
    }

    private static Disk disk(String driver, @Nullable String id, Sharing sharing) {
        return new Disk(driver, Fields.text(id), sharing, List.of());
    }

    private static Sharing sharedIf(@Nullable Boolean readOnly) {
        return Fields.isTrue(readOnly) ? Sharing.SHARED : Sharing.EXCLUSIVE;
    }
}
