package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.ObjectKey;
import io.vavr.collection.HashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Claims by key, with what follows from them: the devices in use, and each pod's claim for extended resources. */
record ClaimTable(
        HashMap<ObjectKey, ClaimInfo> byKey,
        HashMap<PoolId, PoolUsage> usage,
        HashMap<ObjectKey, ObjectKey> extendedByPod) {

    static final ClaimTable EMPTY = new ClaimTable(HashMap.empty(), HashMap.empty(), HashMap.empty());

    @Nullable
    ClaimInfo get(ObjectKey key) {
        return byKey.get(key).getOrNull();
    }

    ClaimTable with(ClaimInfo claim) {
        ClaimInfo old = get(claim.key());
        if (claim.equals(old)) {
            return this;
        }
        HashMap<PoolId, PoolUsage> used = usage;
        if (old == null || !Objects.equals(old.allocation(), claim.allocation())) {
            used = taken(old == null ? usage : released(usage, old), claim);
        }
        HashMap<ObjectKey, ObjectKey> extended = old == null ? extendedByPod : extendedWithout(old);
        ObjectKey pod = extendedOwner(claim);
        return new ClaimTable(
                byKey.put(claim.key(), claim), used, pod == null ? extended : extended.put(pod, claim.key()));
    }

    ClaimTable without(ObjectKey key) {
        ClaimInfo old = get(key);
        return old == null ? this : new ClaimTable(byKey.remove(key), released(usage, old), extendedWithout(old));
    }

    private HashMap<ObjectKey, ObjectKey> extendedWithout(ClaimInfo claim) {
        ObjectKey pod = extendedOwner(claim);
        return pod != null && extendedByPod.get(pod).contains(claim.key()) ? extendedByPod.remove(pod) : extendedByPod;
    }

    private static @Nullable ObjectKey extendedOwner(ClaimInfo claim) {
        String owner = claim.ownerPod();
        return owner != null && claim.marks().contains(ClaimInfo.Mark.EXTENDED_RESOURCES)
                ? new ObjectKey(claim.key().namespace(), owner)
                : null;
    }

    private static HashMap<PoolId, PoolUsage> taken(HashMap<PoolId, PoolUsage> before, ClaimInfo claim) {
        HashMap<PoolId, PoolUsage> after = before;
        for (Allocation.Result result : results(claim)) {
            if (result.access() != Allocation.Access.ADMIN) {
                after = after.put(
                        result.pool(),
                        after.getOrElse(result.pool(), PoolUsage.NONE).with(claim.key(), result));
            }
        }
        return after;
    }

    private static HashMap<PoolId, PoolUsage> released(HashMap<PoolId, PoolUsage> before, ClaimInfo claim) {
        HashMap<PoolId, PoolUsage> after = before;
        for (Allocation.Result result : results(claim)) {
            PoolUsage rest = after.getOrElse(result.pool(), PoolUsage.NONE).without(claim.key(), result.device());
            after = rest.isEmpty() ? after.remove(result.pool()) : after.put(result.pool(), rest);
        }
        return after;
    }

    private static List<Allocation.Result> results(ClaimInfo claim) {
        Allocation allocation = claim.allocation();
        return allocation == null ? List.of() : allocation.results();
    }
}
