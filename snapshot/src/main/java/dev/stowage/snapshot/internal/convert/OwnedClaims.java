package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Links a pod to the claims that it owns. */
public final class OwnedClaims {
    private OwnedClaims() {}

    /**
     * The pod with an unallocated copy of each claim that it owns. An entry whose claim is absent is left as it is, since
     * admission may have made that claim.
     */
    public static PodInfo link(PodInfo pod, Function<ObjectKey, @Nullable ClaimInfo> claims) {
        if (pod.claims().isEmpty()) {
            return pod;
        }
        List<PodClaim> linked = new ArrayList<>();
        for (PodClaim entry : pod.claims()) {
            ClaimInfo claim = claims.apply(new ObjectKey(pod.namespace(), Fields.text(entry.claimName())));
            linked.add(
                    claim != null && claim.isOwnedBy(pod.key())
                            ? new PodClaim(entry.name(), entry.claimName(), entry.templateName(), claim.deallocated())
                            : entry);
        }
        return pod.withClaims(List.copyOf(linked));
    }

    /** Whether the claim was made from a template for this pod and is not allocated. Until the pod is placed, only the pod holds it. */
    public static boolean livesInPod(ClaimInfo claim, PodInfo pod) {
        return !claim.isAllocated()
                && claim.isOwnedBy(pod.key())
                && pod.claims().stream()
                        .anyMatch(entry -> entry.templateName() != null
                                && claim.key().name().equals(entry.claimName()));
    }
}
