package dev.stowage.snapshot.devices;

import org.jspecify.annotations.Nullable;

/**
 * An entry of a pod's {@code resourceClaims}.
 *
 * @param claimName null while the claim has not been made from its template
 * @param owned the unallocated form of the claim, if the pod owns it. A pending pod's own claims live only here, so
 *     that scheduling and then unscheduling it leaves a snapshot as it was.
 */
public record PodClaim(
        String name,
        @Nullable String claimName,
        @Nullable String templateName,
        @Nullable ClaimInfo owned) {}
