package dev.stowage.estimator.changes;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.model.Toleration;
import dev.stowage.snapshot.storage.Storage;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Set;

/** What becomes of a node whose kubelet no longer answers, and of its pods, once their tolerations have run out. */
final class UnreachableNodes {
    private static final String KEY = "node.kubernetes.io/unreachable";
    private static final Taint EVICTS = new Taint(KEY, "", Taint.NO_EXECUTE);

    private UnreachableNodes() {}

    /**
     * Whether the pod gets no replacement until its Node is deleted: it is never evicted, or its StatefulSet waits for a
     * kubelet to confirm that it is gone. One whose volume is out of reach is left to the filters, which give that reason,
     * since deleting the Node would not help it.
     */
    static boolean holds(PodInfo pod, Vector<NodeInfo> survivors, Storage storage) {
        Owner owner = pod.owner();
        return owner != null
                && (staysForGood(pod) || owner.kind().equals("StatefulSet"))
                && pod.volumes().stream()
                        .flatMap(volume ->
                                storage
                                        .claimOf(pod, volume)
                                        .flatMap(claim -> storage.volume(claim.volumeName()))
                                        .stream())
                        .allMatch(volume -> survivors.exists(node -> volume.isReachableFrom(node.spec())));
    }

    private static boolean staysForGood(PodInfo pod) {
        List<Toleration> matching = pod.shape().nodeRules().tolerations().stream()
                .filter(toleration -> toleration.tolerates(EVICTS))
                .toList();
        return !matching.isEmpty() && !matching.get(0).expires();
    }

    /** Taints the node and leaves on it only its daemons and the held pods. It has room for no other, not even one that tolerates the taints. */
    static void cutOff(NodeInfo node, Set<PodInfo> held, ClusterSnapshot snapshot) {
        for (PodInfo pod : node.pods()) {
            snapshot.removePod(pod.key(), node.name());
            if (held.contains(pod) || pod.isDaemon() || pod.isMirror()) {
                PodState state = pod.state().unready(held.contains(pod) && !staysForGood(pod));
                snapshot.forceAddPod(pod.withState(state), node.name());
            }
        }
        NodeSpec spec = node.spec();
        snapshot.updateNode(spec.toBuilder()
                .ready(false)
                .taints(Vector.of(new Taint(KEY, "", Taint.NO_SCHEDULE), EVICTS)
                        .appendAll(spec.taints())
                        .distinct()
                        .asJava())
                .allocatable(spec.allocatable().withoutPods())
                .build());
    }
}
