package dev.stowage.simulator.loop;

import dev.stowage.dra.AssumeCache;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.internal.QueueFeed;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Turns changes to a snapshot's claims into events, by way of an {@link AssumeCache}. What Reserve allocates is only
 * assumed until the pod is bound, and its events are heard even if that never happens.
 */
final class ClaimEvents {
    private record Versioned(ClaimInfo claim, long version) {}

    private final AssumeCache<ObjectKey, Versioned> cache =
            new AssumeCache<>(versioned -> versioned.claim().key(), Versioned::version);
    private final SnapshotView cluster;
    private long version;

    ClaimEvents(SnapshotView cluster, QueueFeed events) {
        this.cluster = cluster;
        cluster.objects().dra().claims().forEach(this::inform);
        cache.addHandler((before, after) -> {
            ClaimInfo was = before == null ? null : before.claim();
            ClaimInfo is = after == null ? null : after.claim();
            if (!Objects.equals(was, is)) {
                events.raise(EventResource.RESOURCE_CLAIM, was, is);
            }
        });
    }

    /** The claims that a pod uses now. Ask before it is removed, since the one for its extended resources goes with it. */
    List<ObjectKey> of(PodInfo pod) {
        List<ObjectKey> keys = new ArrayList<>(pod.claims().size());
        for (PodClaim entry : pod.claims()) {
            if (entry.claimName() != null) {
                keys.add(new ObjectKey(pod.namespace(), entry.claimName()));
            }
        }
        ClaimInfo extended = cluster.objects().dra().extendedResourceClaim(pod.key());
        if (extended != null) {
            keys.add(extended.key());
        }
        return keys;
    }

    /** Takes the snapshot's version of a claim as one that the API server does not have yet. */
    void assume(ObjectKey key) {
        ClaimInfo claim = cluster.objects().dra().claim(key);
        if (claim != null) {
            if (cache.get(key).isEmpty()) {
                inform(claim.deallocated());
            }
            cache.assume(new Versioned(claim, cache.get(key).orElseThrow().version()));
        }
    }

    /** Takes the snapshot's version of a claim, or its absence, as the truth. */
    void confirm(ObjectKey key) {
        ClaimInfo claim = cluster.objects().dra().claim(key);
        if (claim == null) {
            cache.informDeleted(key);
        } else if (cache.getInformed(key)
                .filter(known -> known.claim().equals(claim))
                .isPresent()) {
            cache.restore(key);
        } else {
            inform(claim);
        }
    }

    private void inform(ClaimInfo claim) {
        cache.inform(new Versioned(claim, ++version));
    }
}
