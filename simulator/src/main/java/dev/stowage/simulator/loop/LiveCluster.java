package dev.stowage.simulator.loop;

import dev.stowage.simulator.framework.EventResource;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Changes the cluster under a {@link SchedulerLoop}. Each method writes to the snapshot and then raises the events that
 * an API server would. A {@code put} adds an object or replaces the one of its name; deleting an absent object does
 * nothing. It belongs to the loop's thread.
 */
public final class LiveCluster {
    private final Ledger ledger;
    private final ClusterSnapshot snapshot;
    private final Binding binding;

    LiveCluster(Ledger ledger, Binding binding) {
        this.ledger = ledger;
        this.snapshot = ledger.snapshot;
        this.binding = binding;
    }

    /** Volumes, their claims and their classes. */
    public LiveStorage storage() {
        return new LiveStorage(ledger);
    }

    /** Resource claims, slices and device classes. */
    public LiveDevices devices() {
        return new LiveDevices(ledger);
    }

    /** The node that a pod is bound to. */
    public Optional<String> nodeOf(ObjectKey pod) {
        return Optional.ofNullable(ledger.nodeOf.get(pod));
    }

    /** The pod with this key, pending or bound. */
    public Optional<PodInfo> pod(ObjectKey key) {
        return nodeOf(key).flatMap(node -> snapshot.nodeInfo(node).pod(key)).or(() -> ledger.queue.get(key));
    }

    /**
     * A pod that names a node goes there, whether it fits or not, and any other joins the queue. One that is bound
     * already stays where it is unless it names another node. A finished pod, or a terminating one on no node, is deleted.
     *
     * @throws IllegalArgumentException if the pod names a node that is not there
     */
    public void putPod(PodInfo pod) {
        String node = pod.state().nodeName() == null
                ? ledger.nodeOf.get(pod.key())
                : pod.state().nodeName();
        if (pod.state().phase() == PodState.Phase.FINISHED
                || (node == null && pod.state().terminating())) {
            deletePod(pod.key());
        } else if (node == null) {
            putPending(pod);
        } else {
            Optional<PodInfo> there = snapshot.nodeInfo(node).pod(pod.key());
            if (there.isPresent() && ledger.nodeOf.containsKey(pod.key()) && canBecome(there.get(), pod)) {
                update(there.get(), pod, node);
            } else {
                if (ledger.nodeOf.containsKey(pod.key())) {
                    deletePod(pod.key());
                }
                dequeue(pod.key());
                snapshot.forceAddPod(pod, node);
                noteBound(pod, node);
            }
        }
    }

    private void putPending(PodInfo pod) {
        String nominated = ledger.queue
                .get(pod.key())
                .map(old -> old.state().nominatedNode())
                .orElse(null);
        PodInfo merged = pod.state().nominatedNode() == null && nominated != null
                ? pod.withState(pod.state().withNominatedNode(nominated))
                : pod;
        if (!ledger.queue.get(pod.key()).equals(Optional.of(merged))) {
            binding.cancel(pod.key());
            ledger.enqueue(merged);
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

    private void update(PodInfo before, PodInfo given, String node) {
        PodInfo after = given.withClaims(before.claims());
        if (!after.equals(before)) {
            DraSnapshot devices = snapshot.objects().dra();
            snapshot.removePod(before.key(), node);
            snapshot.forceAddPod(after, node);
            snapshot.update(objects -> objects.withDra(devices));
            ledger.raisePod(node, before, after);
        }
    }

    /** Deletes a pod, pending or bound, with the claims and ephemeral volumes that it owns. Returns it if it was there. */
    public Optional<PodInfo> deletePod(ObjectKey key) {
        Optional<PodInfo> found = pod(key);
        dequeue(key);
        found.ifPresent(pod -> {
            List<ObjectKey> claims = ledger.claims.of(pod);
            String node = ledger.nodeOf.remove(key);
            ledger.victims.remove(key);
            if (node == null) {
                snapshot.update(objects -> objects.withDra(objects.dra().withoutPod(key, pod.claims())));
            } else {
                snapshot.removePod(key, node);
                ledger.raisePod(node, pod, null);
            }
            claims.forEach(ledger.claims::confirm);
            storage().deleteEphemeralClaims(pod);
        });
        return found;
    }

    private void dequeue(ObjectKey key) {
        binding.cancel(key);
        ledger.queue.delete(key).ifPresent(ledger::endNomination);
    }

    private void noteBound(PodInfo pod, String node) {
        ledger.nodeOf.put(pod.key(), node);
        ledger.claims.of(pod).forEach(ledger.claims::confirm);
        ledger.raisePod(node, null, pod);
    }

    /** A node that is there already keeps its pods and slices. */
    public void putNode(NodeSpec spec) {
        NodeSpec before = snapshot.getNodeInfo(spec.name()).map(NodeInfo::spec).orElse(null);
        if (before == null) {
            addNode(NodeInfo.of(spec));
        } else if (!before.equals(spec)) {
            snapshot.updateNode(spec);
            ledger.raise(EventResource.NODE, before, spec);
        }
    }

    /**
     * Adds a node that brings its own pods and slices, as one made from a template does.
     *
     * @throws IllegalArgumentException if there is a node of that name, or one of its pods is in the cluster already
     */
    public void addNode(NodeInfo node) {
        node.pods().find(pod -> pod(pod.key()).isPresent()).forEach(pod -> {
            throw new IllegalArgumentException("the cluster already has the pod " + pod + " of node " + node.name());
        });
        snapshot.addNodeInfo(node);
        ledger.raise(EventResource.NODE, null, node.spec());
        node.slices().forEach(slice -> ledger.raise(EventResource.RESOURCE_SLICE, null, slice));
        node.pods().forEach(pod -> noteBound(pod, node.name()));
    }

    /** Deletes a node with its slices and its pods, and returns the pods. One that only waited for Permit is queued again. */
    public List<PodInfo> deleteNode(String name) {
        if (snapshot.getNodeInfo(name).isEmpty()) {
            return List.of();
        }
        snapshot.nodeInfo(name).pods().forEach(pod -> binding.cancel(pod.key()));
        List<PodInfo> pods = snapshot.nodeInfo(name).pods().sortBy(PodInfo::key).toJavaList();
        pods.forEach(pod -> deletePod(pod.key()));
        NodeInfo node = snapshot.removeNodeInfo(name);
        node.slices().forEach(slice -> ledger.raise(EventResource.RESOURCE_SLICE, slice, null));
        ledger.raise(EventResource.NODE, node.spec(), null);
        return pods;
    }

    public void putNamespace(String name, Labels labels) {
        changeNamespace(name, objects -> objects.withNamespace(name, labels));
    }

    /** Forgets a namespace's labels. Its pods are the caller's to delete. */
    public void deleteNamespace(String name) {
        changeNamespace(name, objects -> objects.withoutNamespace(name));
    }

    private void changeNamespace(String name, UnaryOperator<ClusterObjects> change) {
        Labels before = snapshot.objects().namespaces().get(name).getOrNull();
        snapshot.update(change);
        Labels after = snapshot.objects().namespaces().get(name).getOrNull();
        if (!Objects.equals(before, after)) {
            ledger.raise(EventResource.NAMESPACE, before, after);
        }
    }
}
