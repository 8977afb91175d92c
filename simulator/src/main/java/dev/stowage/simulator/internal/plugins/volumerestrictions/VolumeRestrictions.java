package dev.stowage.simulator.internal.plugins.volumerestrictions;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClaimUsers;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.simulator.internal.MissingObjects;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Keeps two pods from mounting one disk where that is unsafe, and from sharing a ReadWriteOncePod claim anywhere. */
public final class VolumeRestrictions implements BuiltInFilter {
    private static final Verdict DISK_TAKEN =
            Verdict.rejected("node(s) had no available disk").lasting();
    private static final Verdict CLAIM_TAKEN = Verdict.rejected(
                    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod")
            .lasting();

    /** {@code takenClaims} has a line for each of the pod's ReadWriteOncePod claims that is in use. */
    private record ConflictFilter(List<PodVolume.Disk> disks, List<String> takenClaims) implements NodeFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            if (!disks.isEmpty() && node.pods().exists(this::holdsADisk)) {
                return DISK_TAKEN;
            }
            return takenClaims.isEmpty() ? Verdict.FITS : CLAIM_TAKEN;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            String holders = Phrases.some(nodes.stream()
                    .flatMap(node -> node.pods().filter(this::holdsADisk).toJavaStream())
                    .map(Phrases::pod));
            return holders.isEmpty() ? takenClaims : List.of("a disk that it names is mounted by " + holders);
        }

        private boolean holdsADisk(PodInfo other) {
            return other.volumes().stream()
                    .anyMatch(volume -> volume instanceof PodVolume.Disk disk
                            && disks.stream().anyMatch(disk::conflictsWith));
        }
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        if (pod.volumes().isEmpty()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        List<PodVolume.Disk> disks = new ArrayList<>();
        List<String> taken = new ArrayList<>();
        for (PodVolume volume : pod.volumes()) {
            if (volume instanceof PodVolume.Disk disk) {
                disks.add(disk);
            } else if (volume instanceof PodVolume.Claim named) {
                VolumeClaim claim =
                        cluster.objects().storage().claimOf(pod, volume).orElse(null);
                if (claim == null) {
                    return MissingObjects.claim(cluster, pod, named.claimName());
                }
                Set<ObjectKey> users = claim.request().accessModes().contains("ReadWriteOncePod")
                        ? ClaimUsers.in(cluster).of(claim.key())
                        : Set.of();
                if (!users.isEmpty()) {
                    taken.add("claim " + claim.key() + " is in use by " + Phrases.some(users.stream()));
                }
            }
        }
        return disks.isEmpty() && taken.isEmpty() ? PreFilterResult.SKIP : new ConflictFilter(disks, taken);
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(
                EventResource.NODE.on(Action.ADD).wakesAll(),
                EventResource.BOUND_POD
                        .on(Action.DELETE)
                        .wakesIf((pod, change) -> Hints.shareAVolume(pod, change.object())),
                Hints.ownVolumeClaim());
    }
}
