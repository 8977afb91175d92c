package dev.stowage.simulator.loop;

import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.kinds.EntryConverter;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;

/**
 * Changes the cluster under a {@link SchedulerLoop}. Each method writes to the snapshot and then raises the events that an API
 * server would. A {@code put} adds an object or replaces the one of its name; deleting an absent object does nothing. It belongs
 * to the loop's thread.
 */
public final class LiveCluster {
    private final LoopState loop;
    private final ClusterState state;
    private final Binding binding;
    private final EntryConverter converter = new EntryConverter();

    LiveCluster(LoopState loop, Binding binding) {
        this.loop = loop;
        this.state = loop.cluster;
        this.binding = binding;
    }

    /**
     * Puts an object of any kind that Stowage reads, such as a Namespace, a PersistentVolume or a ResourceSlice, and ignores any
     * other. It is taken as it is: a workload makes no pods, and nothing passes admission.
     *
     * @throws InputException naming the field
     */
    public void put(HasMetadata object) {
        ObjectEntry entry = converter.convert(object, null);
        if (entry != null && entry.value() instanceof PodInfo pod) {
            putPod(pod);
        } else if (entry != null) {
            state.put(entry);
        }
    }

    /** Deletes the object of this one's kind and name. */
    public void remove(HasMetadata object) {
        Kinds.of(object).ifPresent(kind -> {
            if (kind.equals(Kinds.POD)) {
                deletePod(kind.keyOf(object));
            } else if (kind.equals(Kinds.NODE)) {
                deleteNode(kind.keyOf(object).name());
            } else {
                state.remove(kind, kind.keyOf(object));
            }
        });
    }

    /** The node that a pod is bound to. */
    public Optional<String> nodeOf(ObjectKey pod) {
        return state.nodeOf(pod);
    }

    /** The pod with this key, pending or bound. */
    public Optional<PodInfo> pod(ObjectKey key) {
        return state.pod(key);
    }

    /**
     * A pod that names a node goes there, whether it fits or not, and any other joins the queue. One that is bound already stays
     * where it is unless it names another node. A finished pod, or a terminating one on no node, is deleted.
     *
     * @throws IllegalArgumentException if the pod names a node that is not there
     */
    public void putPod(PodInfo pod) {
        ObjectKey key = pod.key();
        String node = Optional.ofNullable(pod.state().nodeName())
                .or(() -> nodeOf(key))
                .orElse(null);
        if (pod.state().phase() == PodState.Phase.FINISHED
                || (node == null && pod.state().terminating())) {
            deletePod(key);
        } else if (node == null) {
            putPending(pod);
        } else {
            Optional<PodInfo> there = loop.snapshot
                    .nodeInfo(node)
                    .pod(key)
                    .filter(old -> nodeOf(key).isPresent() && canBecome(old, pod));
            if (there.isEmpty() && nodeOf(key).isPresent()) {
                deletePod(key);
            }
            binding.cancel(key);
            state.putPod(there.map(old -> pod.withClaims(old.claims())).orElse(pod), node);
            loop.claims.of(pod).forEach(loop.claims::confirm);
        }
    }

    private void putPending(PodInfo pod) {
        Optional<PodInfo> before = pod(pod.key());
        PodInfo merged = pod.state().nominatedNode() == null && before.isPresent()
                ? pod.withState(
                        pod.state().withNominatedNode(before.get().state().nominatedNode()))
                : pod;
        if (!before.equals(Optional.of(merged))) {
            binding.cancel(pod.key());
            state.putPod(merged, null);
        }
    }

    /** Kubernetes lets none of these change, so a pod in which they differ is another pod of the same name. */
    private static boolean canBecome(PodInfo before, PodInfo after) {
        return before.shape().hostPorts().equals(after.shape().hostPorts())
                && before.shape().podRules().equals(after.shape().podRules())
                && before.volumes().equals(after.volumes())
                && before.claims().stream()
                        .map(PodClaim::name)
                        .toList()
                        .equals(after.claims().stream().map(PodClaim::name).toList());
    }

    /** Deletes a pod, pending or bound, with the claims and ephemeral volumes that it owns. Returns it if it was there. */
    public Optional<PodInfo> deletePod(ObjectKey key) {
        binding.cancel(key);
        Optional<PodInfo> found = pod(key);
        found.ifPresent(pod -> {
            List<ObjectKey> claims = loop.claims.of(pod);
            loop.victims.remove(key);
            state.remove(Kinds.POD, key);
            claims.forEach(loop.claims::confirm);
        });
        return found;
    }

    /** A node that is there already keeps its pods and slices. */
    public void putNode(NodeSpec spec) {
        state.putNode(NodeInfo.of(spec));
    }

    /**
     * Adds a node that brings its own pods and slices, as one made from a template does.
     *
     * @throws IllegalArgumentException if there is a node of that name, or one of its pods is in the cluster already
     */
    public void addNode(NodeInfo node) {
        if (loop.snapshot.getNodeInfo(node.name()).isPresent()
                || node.pods().exists(pod -> pod(pod.key()).isPresent())) {
            throw new IllegalArgumentException(
                    "the cluster already has the node " + node.name() + ", or one of its pods");
        }
        state.putNode(node);
        node.pods().flatMap(loop.claims::of).forEach(loop.claims::confirm);
    }

    /** Deletes a node with its slices and its pods, and returns the pods. One that only waited for Permit is queued again. */
    public List<PodInfo> deleteNode(String name) {
        if (loop.snapshot.getNodeInfo(name).isEmpty()) {
            return List.of();
        }
        loop.snapshot.nodeInfo(name).pods().forEach(pod -> binding.cancel(pod.key()));
        List<PodInfo> pods =
                loop.snapshot.nodeInfo(name).pods().sortBy(PodInfo::key).toJavaList();
        pods.forEach(pod -> deletePod(pod.key()));
        state.remove(Kinds.NODE, new ObjectKey("", name));
        return pods;
    }
}
