package dev.stowage.snapshot.internal.state;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where each pod of a {@link ClusterState} is: on its node, waiting for one, or a stray, which is bound to a node that is not here. */
final class PodRegistry {
    /** Hears of a pod as a {@link Change} shows it. */
    interface Listener {
        void changed(@Nullable PodInfo before, @Nullable PodInfo after);
    }

    private record Located(PodInfo pod, @Nullable String node) {}

    /** The pods of each workload, and the objects by which they were sorted. */
    private record Ownership(ObjectTables objects, Map<ObjectId, SortedSet<ObjectKey>> pods) {}

    private final ClusterSnapshot snapshot;
    private final boolean mirrors;
    private final Listener listener;
    private final Map<ObjectKey, Located> pods = new HashMap<>();
    private final SortedMap<ObjectKey, PodInfo> unbound = new TreeMap<>();
    private final Map<String, SortedSet<ObjectKey>> straysByNode = new HashMap<>();
    /** Null until a controller asks. */
    private @Nullable Ownership ownership;

    PodRegistry(ClusterSnapshot snapshot, boolean mirrors, Listener listener) {
        this.snapshot = snapshot;
        this.mirrors = mirrors;
        this.listener = listener;
        snapshot.listNodeInfos()
                .forEach(node -> node.pods().forEach(pod -> pods.put(pod.key(), new Located(pod, node.name()))));
    }

    Optional<PodInfo> get(ObjectKey key) {
        return Optional.ofNullable(pods.get(key)).map(Located::pod);
    }

    Optional<String> nodeOf(ObjectKey key) {
        return Optional.ofNullable(pods.get(key)).map(Located::node);
    }

    /** A pod that is here, naming the node that it is on. */
    PodInfo located(ObjectKey key) {
        return named(requireNonNull(pods.get(key)));
    }

    boolean isPlaced(ObjectKey key) {
        return nodeOf(key).flatMap(snapshot::getNodeInfo).isPresent();
    }

    Collection<PodInfo> unbound() {
        return Collections.unmodifiableCollection(unbound.values());
    }

    List<PodInfo> in(String namespace) {
        return pods.values().stream()
                .map(Located::pod)
                .filter(pod -> pod.namespace().equals(namespace))
                .sorted(Comparator.comparing(PodInfo::key))
                .toList();
    }

    Map<ObjectId, SortedSet<ObjectKey>> byController(ObjectTables objects) {
        Ownership known = ownership;
        if (known == null) {
            Ownership fresh = new Ownership(objects, new HashMap<>());
            pods.values()
                    .forEach(entry -> objects.controllerOf(entry.pod())
                            .ifPresent(id -> link(fresh.pods(), id, entry.pod().key())));
            known = fresh;
            ownership = fresh;
        }
        return known.pods();
    }

    void regroup() {
        ownership = null;
    }

    /** Adds, replaces or, for null, removes a pod. */
    void set(ObjectKey key, @Nullable PodInfo pod, @Nullable String node) {
        Located before = pods.get(key);
        Located after = pod == null ? null : new Located(pod, node);
        if (Objects.equals(before, after)) {
            return;
        }
        DraSnapshot devices = snapshot.objects().dra();
        PodInfo was = shown(before);
        if (before != null) {
            leave(before);
        }
        if (after != null) {
            enter(after);
        }
        if (mirrors || (before != null && after != null && Objects.equals(before.node(), node))) {
            snapshot.update(objects -> objects.withDra(devices));
        } else if (after == null && before != null && before.node() == null) {
            snapshot.update(objects ->
                    objects.withDra(devices.withoutPod(key, before.pod().claims())));
        }
        listener.changed(was, shown(after));
    }

    private void enter(Located entry) {
        PodInfo pod = entry.pod();
        String node = entry.node();
        register(entry);
        if (node == null) {
            unbound.put(pod.key(), pod);
            snapshot.update(objects -> objects.withNomination(pod));
        } else if (isPlaced(pod.key())) {
            snapshot.forceAddPod(pod, node);
        } else {
            link(straysByNode, node, pod.key());
        }
    }

    private void register(Located entry) {
        pods.put(entry.pod().key(), entry);
        Ownership known = ownership;
        if (known != null) {
            known.objects()
                    .controllerOf(entry.pod())
                    .ifPresent(id -> link(known.pods(), id, entry.pod().key()));
        }
    }

    private void leave(Located entry) {
        PodInfo pod = entry.pod();
        String node = entry.node();
        if (node == null) {
            unbound.remove(pod.key());
            snapshot.update(objects -> objects.withoutNomination(pod));
        } else if (isPlaced(pod.key())) {
            snapshot.removePod(pod.key(), node);
        } else {
            unlink(straysByNode, node, pod.key());
        }
        pods.remove(pod.key());
        Ownership known = ownership;
        if (known != null) {
            known.objects().controllerOf(pod).ifPresent(id -> unlink(known.pods(), id, pod.key()));
        }
    }

    void confirm(ObjectKey key, String node) {
        Located bound = new Located(snapshot.nodeInfo(node).pod(key).orElseThrow(), node);
        register(bound);
        listener.changed(unbound.remove(key), shown(bound));
    }

    /** Adds a node with its own pods and those that came before it, and returns them all. */
    List<PodInfo> addNode(NodeInfo node) {
        List<PodInfo> all = new ArrayList<>(node.pods().asJava());
        Optional.ofNullable(straysByNode.remove(node.name()))
                .ifPresent(strays -> strays.forEach(key -> all.add(get(key).orElseThrow())));
        keepingMirroredDevices(
                () -> snapshot.addNodeInfo(NodeInfo.of(node.spec(), all).withSlices(node.slices())));
        for (PodInfo pod : all) {
            register(new Located(pod, node.name()));
            listener.changed(null, located(pod.key()));
        }
        return all;
    }

    /** Removes a node, and returns its pods, which are strays now. */
    List<PodInfo> removeNode(NodeInfo node) {
        keepingMirroredDevices(() -> snapshot.removeNodeInfo(node.name()));
        for (PodInfo pod : node.pods()) {
            link(straysByNode, node.name(), pod.key());
            listener.changed(located(pod.key()), null);
        }
        return node.pods().asJava();
    }

    /** A snapshot frees a pod's claims and drops a node's slices with them. In a real cluster those are later writes of their own. */
    private void keepingMirroredDevices(Runnable change) {
        DraSnapshot devices = snapshot.objects().dra();
        change.run();
        if (mirrors) {
            snapshot.update(objects -> objects.withDra(devices));
        }
    }

    private @Nullable PodInfo shown(@Nullable Located entry) {
        return entry == null
                        || (entry.node() != null
                                && snapshot.getNodeInfo(entry.node()).isEmpty())
                ? null
                : named(entry);
    }

    private static PodInfo named(Located entry) {
        PodState state = entry.pod().state();
        return entry.node() == null || entry.node().equals(state.nodeName())
                ? entry.pod()
                : entry.pod().withState(state.on(entry.node()));
    }

    static <K> void link(Map<K, SortedSet<ObjectKey>> index, K key, ObjectKey pod) {
        index.computeIfAbsent(key, unused -> new TreeSet<>()).add(pod);
    }

    static <K> void unlink(Map<K, SortedSet<ObjectKey>> index, K key, ObjectKey pod) {
        index.computeIfPresent(key, (unused, linked) -> linked.remove(pod) && linked.isEmpty() ? null : linked);
    }
}
