package dev.stowage.simulator.internal;

import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The placed pods that use each PersistentVolumeClaim. */
public final class ClaimUsers implements PodIndex {
    private static final PodScope WITH_VOLUMES =
            PodScope.where(pod -> !pod.volumes().isEmpty());

    private record All() implements Key<ClaimUsers> {
        @Override
        public ClaimUsers create() {
            return new ClaimUsers();
        }

        @Override
        public PodScope scope() {
            return WITH_VOLUMES;
        }
    }

    private final Map<ObjectKey, Counts<ObjectKey>> users = new HashMap<>();

    private ClaimUsers() {}

    public static ClaimUsers in(SnapshotView cluster) {
        return cluster.index(new All());
    }

    /** In no particular order. */
    public Set<ObjectKey> of(ObjectKey claim) {
        Counts<ObjectKey> pods = users.get(claim);
        return pods == null ? Set.of() : pods.keys();
    }

    @Override
    public void update(PodInfo pod, NodeSpec node, int sign) {
        for (PodVolume volume : pod.volumes()) {
            ObjectKey claim = Storage.claimKey(pod, volume);
            if (claim != null) {
                Counts<ObjectKey> pods = users.computeIfAbsent(claim, unused -> new Counts<>());
                pods.add(pod.key(), sign);
                if (pods.distinct() == 0) {
                    users.remove(claim);
                }
            }
        }
    }
}
