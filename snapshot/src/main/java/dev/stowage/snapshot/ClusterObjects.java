package dev.stowage.snapshot;

import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.Storage;
import io.vavr.collection.HashMap;
import io.vavr.collection.HashSet;
import io.vavr.collection.Map;
import io.vavr.collection.Set;
import io.vavr.collection.Vector;
import java.util.function.UnaryOperator;

/**
 * Everything in a snapshot but its nodes and their pods. One persistent value, so it forks and reverts for free, and
 * is safe to share between threads.
 *
 * @param namespaces the labels of each namespace
 * @param nominations the pods that are waiting for room on a node, by that node's name
 * @param unknownKinds the kinds that a partial dump leaves out, so that an absent object proves nothing
 * @param version whose rules the plugins and the device allocator follow
 */
public record ClusterObjects(
        Map<String, Labels> namespaces,
        Storage storage,
        DraSnapshot dra,
        Map<String, Vector<PodInfo>> nominations,
        Set<String> unknownKinds,
        KubernetesVersion version) {
    public ClusterObjects {
        dra = dra.withVersion(version);
    }

    public static final ClusterObjects EMPTY = new ClusterObjects(
            HashMap.empty(),
            Storage.EMPTY,
            DraSnapshot.EMPTY,
            HashMap.empty(),
            HashSet.empty(),
            DraSnapshot.EMPTY.version());

    private static final String NAME_LABEL = "kubernetes.io/metadata.name";

    /** A namespace that the input does not list still has the label that the API server gives to all. */
    public Labels namespaceLabels(String name) {
        Labels labels = namespaces.getOrElse(name, Labels.NONE);
        return labels.isEmpty() ? labels.with(NAME_LABEL, name) : labels;
    }

    public Vector<PodInfo> nominatedTo(String nodeName) {
        return nominations.getOrElse(nodeName, Vector.empty());
    }

    public ClusterObjects withNamespace(String name, Labels labels) {
        return new ClusterObjects(
                namespaces.put(name, labels.with(NAME_LABEL, name)), storage, dra, nominations, unknownKinds, version);
    }

    public ClusterObjects withoutNamespace(String name) {
        return new ClusterObjects(namespaces.remove(name), storage, dra, nominations, unknownKinds, version);
    }

    public ClusterObjects withStorage(Storage changed) {
        return new ClusterObjects(namespaces, changed, dra, nominations, unknownKinds, version);
    }

    public ClusterObjects withDra(DraSnapshot changed) {
        return new ClusterObjects(namespaces, storage, changed, nominations, unknownKinds, version);
    }

    public ClusterObjects withUnknownKinds(Iterable<String> kinds) {
        return new ClusterObjects(namespaces, storage, dra, nominations, HashSet.ofAll(kinds), version);
    }

    public ClusterObjects withVersion(KubernetesVersion changed) {
        return new ClusterObjects(namespaces, storage, dra, nominations, unknownKinds, changed);
    }

    /** Lets the pod hold its place on its nominated node, if it has one. */
    public ClusterObjects withNomination(PodInfo pod) {
        return withNominees(pod, others -> others.append(pod).sortBy(PodInfo::key));
    }

    public ClusterObjects withoutNomination(PodInfo pod) {
        return withNominees(pod, others -> others);
    }

    private ClusterObjects withNominees(PodInfo pod, UnaryOperator<Vector<PodInfo>> fromOthers) {
        String node = pod.state().nominatedNode();
        if (node == null) {
            return this;
        }
        Vector<PodInfo> nominees =
                fromOthers.apply(nominatedTo(node).filter(other -> !other.key().equals(pod.key())));
        return new ClusterObjects(
                namespaces,
                storage,
                dra,
                nominees.isEmpty() ? nominations.remove(node) : nominations.put(node, nominees),
                unknownKinds,
                version);
    }
}
