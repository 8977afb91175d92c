package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.admission.QuotaAccount;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Passes new pods through admission's checks and their namespaces' quotas, and remembers the refused ones by workload. */
final class PodGate {
    private record Refused(PodInfo pod, String reason) {}

    private final ClusterState state;
    private final Map<String, QuotaAccount> accounts = new HashMap<>();
    private final SortedMap<ObjectId, Map<ObjectKey, Refused>> refused = new TreeMap<>();

    PodGate(ClusterState state, Map<ObjectId, List<RefusedPods>> earlier) {
        this.state = state;
        earlier.forEach((id, refusals) ->
                refusals.forEach(refusal -> refusal.pods().forEach(pod -> refuse(id, pod, refusal.reason()))));
    }

    /** If so, the pod is charged to the quotas. */
    boolean admits(ObjectId workload, PodInfo pod) {
        Optional<String> objection = accountOf(pod.namespace()).charge(pod);
        objection.ifPresent(reason -> refuse(workload, pod, reason));
        return objection.isEmpty();
    }

    private QuotaAccount accountOf(String namespace) {
        return accounts.computeIfAbsent(
                namespace,
                unused -> new QuotaAccount(
                        namespace,
                        state.objects(),
                        state.snapshot().objects().storage(),
                        () -> state.podsIn(namespace)));
    }

    private void refuse(ObjectId workload, PodInfo pod, String reason) {
        refused.computeIfAbsent(workload, unused -> new LinkedHashMap<>()).put(pod.key(), new Refused(pod, reason));
    }

    void forget(ObjectId workload) {
        refused.remove(workload);
    }

    /**
     * A namespace has lost a pod, or its rules have changed; an empty one stands for rules of the whole cluster. Returns the
     * workloads whose refused pods may pass now.
     */
    List<ObjectId> reconsider(String namespace) {
        if (namespace.isEmpty()) {
            accounts.clear();
        }
        accounts.remove(namespace);
        return refused.keySet().stream()
                .filter(id -> namespace.isEmpty() || id.key().namespace().equals(namespace))
                .toList();
    }

    SortedMap<ObjectId, List<RefusedPods>> refusals() {
        SortedMap<ObjectId, List<RefusedPods>> all = new TreeMap<>();
        refused.forEach((id, pods) -> all.put(
                id,
                Vector.ofAll(pods.values())
                        .groupBy(Refused::reason)
                        .map(same -> new RefusedPods(same._2.map(Refused::pod).asJava(), same._1))
                        .asJava()));
        return all;
    }
}
