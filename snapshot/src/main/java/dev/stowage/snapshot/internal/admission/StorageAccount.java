package dev.stowage.snapshot.internal.admission;

import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one namespace's claims have used of a quota. A pod whose new claims are refused never runs. It belongs to one thread. */
final class StorageAccount {
    private static final String OF_CLASS = ".storageclass.storage.k8s.io/";

    private final QuotaSpec quota;
    private final Storage storage;
    private final Map<String, Long> used = new HashMap<>();
    private final Set<ObjectKey> charged = new HashSet<>();

    StorageAccount(QuotaSpec quota, Storage storage, List<PodInfo> pods) {
        this.quota = quota;
        this.storage = storage;
        List<VolumeClaim> existing = storage.claimsIn(quota.key().namespace()).stream()
                .filter(claim -> claim.phase() != VolumeClaim.Phase.PLANNED)
                .toList();
        // The quota's status also knows the claims that the input lacks.
        quota.hard()
                .keySet()
                .forEach(name ->
                        used.put(name, Math.max(quota.unseen().getOrDefault(name, 0L), amountOf(existing, name))));
        pods.forEach(this::charge);
    }

    Optional<String> objectionTo(PodInfo pod) {
        List<VolumeClaim> claims = newClaimsOf(pod);
        for (Map.Entry<String, Long> hard : quota.hard().entrySet()) {
            long needed = amountOf(claims, hard.getKey());
            long left = Math.max(0, hard.getValue() - used.getOrDefault(hard.getKey(), 0L));
            if (needed > left) {
                return Optional.of("ResourceQuota " + quota.key() + ": a pod's new claims need " + Quantity.of(needed)
                        + " " + hard.getKey() + ", and " + Quantity.of(left) + " of " + Quantity.of(hard.getValue())
                        + " is left");
            }
        }
        return Optional.empty();
    }

    void charge(PodInfo pod) {
        List<VolumeClaim> claims = newClaimsOf(pod);
        claims.forEach(claim -> charged.add(claim.key()));
        used.replaceAll((name, amount) -> amount + amountOf(claims, name));
    }

    private List<VolumeClaim> newClaimsOf(PodInfo pod) {
        return pod.volumes().stream()
                .flatMap(volume -> storage.claimOf(pod, volume).stream())
                .filter(claim -> claim.phase() == VolumeClaim.Phase.PLANNED && !charged.contains(claim.key()))
                .distinct()
                .toList();
    }

    private long amountOf(List<VolumeClaim> claims, String name) {
        return claims.stream().mapToLong(claim -> amountOf(claim, name)).sum();
    }

    private long amountOf(VolumeClaim claim, String name) {
        String own = storage.classOf(claim.request())
                        .map(StorageClassInfo::name)
                        .orElse(claim.request().storageClass())
                + OF_CLASS;
        return switch (name.startsWith(own) ? name.substring(own.length()) : name) {
            case "requests.storage" -> claim.request().size();
            case "persistentvolumeclaims", "count/persistentvolumeclaims" -> 1;
            default -> 0;
        };
    }
}
