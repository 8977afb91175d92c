package dev.stowage.snapshot.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.storage.Storage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Admits one namespace's new pods one after another, and keeps count of what its pods have used of its quotas. It belongs to one thread. */
public final class QuotaAccount {
    private final Admission admission;
    private final Map<QuotaSpec, Map<String, Long>> used = new LinkedHashMap<>();
    private final List<StorageAccount> claims;

    /** The pods are asked for only if the namespace has a quota. */
    public QuotaAccount(
            String namespace, ObjectTables objects, Storage storage, Supplier<List<PodInfo>> podsOfNamespace) {
        admission = new Admission(objects);
        List<QuotaSpec> stated = objects.valuesIn(Kinds.QUOTA, namespace);
        List<PodInfo> pods = stated.isEmpty() ? List.of() : podsOfNamespace.get();
        List<QuotaSpec> quotas = stated.stream().map(quota -> quota.less(pods)).toList();

        for (QuotaSpec quota : quotas) {
            Map<String, Long> amounts = new HashMap<>();
            quota.hard()
                    .keySet()
                    .forEach(name ->
                            amounts.put(name, quota.unseen().getOrDefault(name, 0L) + quota.usedBy(pods, name)));
            used.put(quota, amounts);
        }
        claims = quotas.stream()
                .filter(quota -> quota.scopes().isEmpty())
                .map(quota -> new StorageAccount(quota, storage, pods))
                .toList();
    }

    /** Charges a new pod to every quota that selects it, or to none and says why it is refused. */
    public Optional<String> charge(PodInfo pod) {
        List<QuotaSpec> quotas =
                used.keySet().stream().filter(quota -> quota.selects(pod)).toList();
        Optional<String> objection = admission
                .objectionTo(pod)
                .or(() -> quotas.stream()
                        .flatMap(quota -> objectionOf(quota, pod).stream())
                        .findFirst())
                .or(() -> claims.stream()
                        .flatMap(account -> account.objectionTo(pod).stream())
                        .findFirst());
        if (objection.isEmpty()) {
            claims.forEach(account -> account.charge(pod));
            quotas.forEach(quota -> requireNonNull(used.get(quota))
                    .replaceAll((name, amount) -> amount + QuotaSpec.chargeOf(pod, name)));
        }
        return objection;
    }

    private Optional<String> objectionOf(QuotaSpec quota, PodInfo pod) {
        for (Map.Entry<String, Long> hard : quota.hard().entrySet()) {
            String name = hard.getKey();
            long charge = QuotaSpec.chargeOf(pod, name);
            long left = Math.max(
                    0, hard.getValue() - requireNonNull(used.get(quota)).getOrDefault(name, 0L));
            String resource = QuotaSpec.resourceOf(name);
            if (leavesOut(pod.shape().declared(), name)) {
                return Optional.of("ResourceQuota " + quota.key() + ": every container must state " + name);
            } else if (charge > left) {
                return Optional.of("ResourceQuota " + quota.key() + ": a pod needs "
                        + Resources.format(resource, charge) + " " + name + ", and " + Resources.format(resource, left)
                        + " of " + Resources.format(resource, hard.getValue()) + " is left");
            }
        }
        return Optional.empty();
    }

    /** A quota on CPU or memory admits only pods that state it, for themselves or for each container. */
    private static boolean leavesOut(DeclaredResources pod, String name) {
        String resource = QuotaSpec.resourceOf(name);
        return (resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY))
                && pod.podLevel().isEmpty()
                && pod.containers().stream()
                        .anyMatch(container -> !(name.startsWith("limits.") ? container.limits() : container.requests())
                                .containsKey(resource));
    }
}
