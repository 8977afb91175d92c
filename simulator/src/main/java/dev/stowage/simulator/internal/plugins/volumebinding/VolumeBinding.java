package dev.stowage.simulator.internal.plugins.volumebinding;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.simulator.internal.MissingObjects;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeBindingChoice;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks that a node can reach the pod's bound volumes and can get a volume for each unbound claim, and reserves those. */
public final class VolumeBinding implements BuiltInFilter {
    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        if (pod.volumes().isEmpty()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        Storage storage = cluster.objects().storage();
        List<VolumeClaim> claims = new ArrayList<>();
        for (PodVolume volume : pod.volumes()) {
            ObjectKey key = Storage.claimKey(pod, volume);
            if (key != null) {
                VolumeClaim claim = storage.claimOf(pod, volume).orElse(null);
                if (claim == null) {
                    return missing(cluster, pod, volume, key);
                }
                Optional<String> fault = fault(pod, volume, claim);
                if (fault.isPresent()) {
                    return refusal(fault.get());
                }
                claims.add(claim);
            }
        }
        return claims.isEmpty()
                ? PreFilterResult.SKIP
                : sort(claims.stream().distinct().toList(), cluster);
    }

    private static Verdict missing(SnapshotView cluster, PodInfo pod, PodVolume volume, ObjectKey key) {
        if (volume instanceof PodVolume.Ephemeral) {
            return MissingObjects.verdict(
                    cluster,
                    "PersistentVolumeClaim",
                    key.toString(),
                    "waiting for ephemeral volume controller to create the persistentvolumeclaim \"" + key.name()
                            + "\"");
        }
        return MissingObjects.claim(cluster, pod, key.name());
    }

    private static Optional<String> fault(PodInfo pod, PodVolume volume, VolumeClaim claim) {
        if (claim.phase() == VolumeClaim.Phase.LOST) {
            return Optional.of("persistentvolumeclaim \"" + claim.key().name()
                    + "\" bound to non-existent persistentvolume \"" + claim.volumeName() + "\"");
        } else if (claim.phase() == VolumeClaim.Phase.DELETING) {
            return Optional.of("persistentvolumeclaim \"" + claim.key().name() + "\" is being deleted");
        } else if (volume instanceof PodVolume.Ephemeral && !pod.name().equals(claim.ownerPod())) {
            return Optional.of("PVC " + claim.key() + " was not created for pod " + pod.key() + " (pod is not owner)");
        }
        return Optional.empty();
    }

    /** Sorts the claims into those that have a volume and those that wait for this pod. Any other kind stops the pod. */
    private static PreFilterResult sort(List<VolumeClaim> claims, SnapshotView cluster) {
        Storage storage = cluster.objects().storage();
        List<VolumeFilter.Settled> settled = new ArrayList<>();
        List<WaitingClaim> waiting = new ArrayList<>();
        List<String> stuck = new ArrayList<>();
        for (VolumeClaim claim : claims) {
            StorageClassInfo storageClass = storage.classOf(claim.request()).orElse(null);
            String className = claim.request().storageClass();
            Optional<VolumeBindingChoice> choice = storage.choiceFor(claim.key());
            // A new claim that does not wait for a pod has its volume within seconds.
            boolean isNew = claim.phase() == VolumeClaim.Phase.PLANNED;
            if (claim.phase() == VolumeClaim.Phase.BOUND
                    || (isNew
                            && storage.volume(claim.volumeName())
                                    .filter(VolumeInfo::available)
                                    .isPresent())) {
                settled.add(VolumeFilter.Settled.bound(claim, storage));
            } else if (choice.isPresent()) {
                settled.add(
                        new VolumeFilter.Settled(claim.key(), true, choice.get().reach(), null));
            } else if (storageClass == null
                    && !"".equals(className)
                    && cluster.objects().unknownKinds().contains("StorageClass")) {
                return Verdict.needsKind("StorageClass", className == null ? "(the default one)" : className);
            } else if (isNew
                    && storageClass != null
                    && !storageClass.waitsForConsumer()
                    && !storageClass.provisioner().isEmpty()
                    && claim.volumeName().isEmpty()) {
                settled.add(new VolumeFilter.Settled(claim.key(), true, storageClass.allowedTopologies(), null));
            } else if (storageClass != null
                    && storageClass.waitsForConsumer()
                    && claim.volumeName().isEmpty()) {
                waiting.add(new WaitingClaim(claim, storageClass, storage));
            } else if (isNew
                    && claim.volumeName().isEmpty()
                    && madeByHand(claim, storageClass, storage).hasCandidate()) {
                waiting.add(madeByHand(claim, storageClass, storage));
            } else {
                stuck.add("claim " + claim.key() + " is not bound, and " + whyNotWaiting(claim, storageClass));
            }
        }
        if (!stuck.isEmpty()) {
            return refusal("pod has unbound immediate PersistentVolumeClaims")
                    .withDetails(stuck.toArray(String[]::new));
        }
        waiting.sort(Comparator.comparingLong(WaitingClaim::size));
        return new VolumeFilter(settled, waiting);
    }

    /** A claim that can only take an existing volume. Its class need not exist: the name alone matches the two. */
    private static WaitingClaim madeByHand(
            VolumeClaim claim, @Nullable StorageClassInfo storageClass, Storage storage) {
        String name = storageClass == null ? Fields.text(claim.request().storageClass()) : storageClass.name();
        return new WaitingClaim(claim, new StorageClassInfo(name, "", false, null, null), storage);
    }

    private static String whyNotWaiting(VolumeClaim claim, @Nullable StorageClassInfo storageClass) {
        if (!claim.volumeName().isEmpty()) {
            return "waits for the volume " + claim.volumeName();
        } else if (storageClass != null) {
            return "its class " + storageClass.name() + " binds immediately rather than for a pod";
        }
        String name = claim.request().storageClass();
        return name == null || name.isEmpty() ? "has no storage class" : "its class " + name + " does not exist";
    }

    private static Verdict refusal(String reason) {
        return Verdict.rejected(reason).lasting().unresolvable();
    }

    /**
     * Claims that differ only in name are alike. That covers attach limits and ReadWriteOncePod too, since pod classes
     * also tell apart the claims that several pods use.
     */
    @Override
    public Object signature(PodInfo pod, SnapshotView cluster) {
        if (pod.volumes().isEmpty()) {
            return "";
        }
        return preFilter(pod, cluster) instanceof VolumeFilter filter ? filter.signature() : pod.volumes();
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(
                EventResource.NODE
                        .on(Action.ADD, Action.UPDATE_LABEL, Action.UPDATE_CSI_DRIVERS)
                        .wakesAll(),
                Hints.ownVolumeClaim(),
                EventResource.VOLUME.on().wakesAll(),
                EventResource.STORAGE_CLASS.on().wakesAll(),
                EventResource.STORAGE_CAPACITY.on().wakesAll(),
                EventResource.CSI_DRIVER.on().wakesAll());
    }
}
