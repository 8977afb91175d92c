package dev.stowage.snapshot.internal.state;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.convert.OwnedClaims;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a mirror's resource claims where a cluster loaded afresh would have them: what the snapshot holds for a claim follows
 * from its record and the pods that name it, and from no history.
 */
final class MirroredClaims {
    private final ClusterSnapshot snapshot;
    private final PodRegistry pods;
    private final Map<ObjectKey, ClaimInfo> records = new HashMap<>();
    private final Map<ObjectKey, SortedSet<ObjectKey>> usersByClaim = new HashMap<>();

    MirroredClaims(ClusterSnapshot snapshot, PodRegistry pods) {
        this.snapshot = snapshot;
        this.pods = pods;
    }

    /** Writes a pod, with the claims that it owns. */
    void setPod(ObjectKey key, @Nullable PodInfo pod, @Nullable String node) {
        Optional<PodInfo> before = pods.get(key);
        before.ifPresent(old -> claimsOf(old).forEach(claim -> PodRegistry.unlink(usersByClaim, claim, key)));
        pods.set(key, pod == null ? null : OwnedClaims.link(pod, records::get), node);
        if (pod != null) {
            claimsOf(pod).forEach(claim -> PodRegistry.link(usersByClaim, claim, key));
            settle(pod);
        }
        before.ifPresent(this::settle);
    }

    /** Writes a claim, and returns the record that it replaces. */
    @Nullable
    ClaimInfo set(ObjectKey key, @Nullable ClaimInfo claim) {
        ClaimInfo before = claim == null ? records.remove(key) : records.put(key, claim);
        for (PodInfo user : usersOf(key)) {
            List<PodClaim> unlinked = user.claims().stream()
                    .map(entry -> new PodClaim(entry.name(), entry.claimName(), entry.templateName(), null))
                    .toList();
            setPod(user.key(), user.withClaims(unlinked), user.state().nodeName());
        }
        settle(key);
        return before;
    }

    void settle(PodInfo pod) {
        claimsOf(pod).forEach(this::settle);
    }

    private void settle(ObjectKey key) {
        ClaimInfo claim = records.get(key);
        for (PodInfo user : usersOf(key)) {
            if (claim != null && OwnedClaims.livesInPod(claim, user)) {
                claim = pods.isPlaced(user.key()) ? claim.deallocated() : null;
            } else if (claim != null && claim.isAllocated() && pods.isPlaced(user.key())) {
                claim = claim.reservedFor(user.key());
            }
        }
        DraSnapshot devices = claim == null
                ? snapshot.objects().dra().withoutClaim(key)
                : snapshot.objects().dra().withClaim(claim);
        snapshot.update(objects -> objects.withDra(devices));
    }

    private List<PodInfo> usersOf(ObjectKey claim) {
        return usersByClaim.getOrDefault(claim, Collections.emptySortedSet()).stream()
                .map(pods::located)
                .toList();
    }

    private static List<ObjectKey> claimsOf(PodInfo pod) {
        return pod.claims().isEmpty()
                ? List.of()
                : pod.claims().stream()
                        .map(PodClaim::claimName)
                        .filter(Objects::nonNull)
                        .map(name -> new ObjectKey(pod.namespace(), name))
                        .toList();
    }
}
