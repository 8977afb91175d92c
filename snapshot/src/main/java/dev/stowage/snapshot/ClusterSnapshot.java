package dev.stowage.snapshot;

import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A cluster's nodes, pods, storage and devices, to try changes on.
 *
 * <ul>
 *   <li>Forks nest, and end innermost first.
 *   <li>An operation that fails throws {@link IllegalArgumentException} and changes nothing.
 *   <li>Devices stay in step: a node's slices come and go with it, a pod's own claims go with the pod, and a shared
 *       claim is freed with its last consumer.
 *   <li>No scheduling rule is checked here; that is the plugin runner's job.
 *   <li>A snapshot belongs to one thread. To share its state, {@link #freeze} it.
 * </ul>
 */
public final class ClusterSnapshot implements SnapshotView {
    /** How many journal entries for each node make it worth starting the indexes from a new base. */
    private static final int CHANGES_PER_NODE_WHEN_SHARED = 4;

    private static final int CHANGES_PER_NODE = 128;
    private static final int FEW_CHANGES = 1024;

    /** Each freeze keeps the indexes that were read from it, so a history of more starts from a new base too. */
    private static final int MOST_FREEZES = 128;

    private final Deque<Fork> forks = new ArrayDeque<>();
    private SnapshotStore store;
    private SnapshotIndexes indexes;

    /** An empty snapshot on the delta store. */
    public ClusterSnapshot() {
        this(StoreKind.DELTA);
    }

    /** An empty snapshot. */
    public ClusterSnapshot(StoreKind storeKind) {
        this(storeKind.create(), SnapshotIndexes.Frozen.startingFrom(List.of()));
    }

    ClusterSnapshot(SnapshotStore store, SnapshotIndexes.Frozen history) {
        this.store = store;
        indexes = new SnapshotIndexes(history);
    }

    /**
     * Replaces the whole state. Each node gets the slices that {@code objects.dra()} has for it, unless it brings its own.
     *
     * @throws IllegalStateException inside a fork
     */
    public void setClusterState(Collection<NodeInfo> nodes, ClusterObjects objects) {
        if (!forks.isEmpty()) {
            throw new IllegalStateException("the cluster state cannot be replaced inside a fork; end the fork first");
        }
        SnapshotStore filled = store.kind().create();
        filled.setObjects(objects);
        nodes.forEach(node -> add(filled, node));
        store = filled;
        startIndexesAfresh();
    }

    /** Adds a node with its pods and slices. */
    public void addNodeInfo(NodeInfo node) {
        add(store, node);
        indexes.note(node, 1);
        trimJournal();
    }

    private static void add(SnapshotStore store, NodeInfo node) {
        if (store.get(node.name()) != null) {
            throw new IllegalArgumentException("the snapshot already has a node named " + node.name());
        }
        DraSnapshot dra = store.objects().dra();
        if (!node.slices().isEmpty()) {
            dra = dra.withNodeSlices(node.name(), node.slices());
        }
        for (PodInfo pod : node.podsWithClaims()) {
            dra = dra.withPod(pod.key(), pod.claims());
        }
        store.setObjects(store.objects().withDra(dra));
        store.put(node.withSlices(dra.slicesOn(node.name())));
    }

    /** Removes a node with its pods and slices, and returns it. */
    public NodeInfo removeNodeInfo(String name) {
        NodeInfo node = nodeInfo(name);
        DraSnapshot dra = objects().dra();
        for (PodInfo pod : node.pods()) {
            dra = dra.withoutPod(pod.key(), pod.claims());
        }
        store.setObjects(objects().withDra(dra.withNodeSlices(name, List.of())));
        store.remove(name);
        indexes.note(node, -1);
        trimJournal();
        return node;
    }

    /** Gives the node of that name new labels, taints or resources. Its pods stay. */
    public void updateNode(NodeSpec spec) {
        NodeInfo before = nodeInfo(spec.name());
        NodeInfo after = before.withSpec(spec);
        store.put(after);
        indexes.note(before, -1);
        indexes.note(after, 1);
        trimJournal();
    }

    /** Puts a pod on a node, whether it fits or not, and ends its nomination. The caller sees to it that the pod is on no node yet. */
    public void forceAddPod(PodInfo pod, String nodeName) {
        put(nodeInfo(nodeName).withPod(pod), List.of(pod));
    }

    /**
     * As {@link #forceAddPod} for each pod in turn, or for none, and says which. There must be at least one.
     *
     * @param takesTheLast decides, from the node as it would be with all the pods but the last
     */
    public boolean addPodsIf(List<PodInfo> pods, String nodeName, Predicate<NodeInfo> takesTheLast) {
        NodeInfo node = nodeInfo(nodeName).withPods(pods.subList(0, pods.size() - 1));
        boolean takesAll = takesTheLast.test(node);
        if (takesAll) {
            put(node.withPod(pods.get(pods.size() - 1)), pods);
        }
        return takesAll;
    }

    private void put(NodeInfo node, List<PodInfo> newcomers) {
        store.put(node);
        for (int i = 0; i < newcomers.size(); i++) {
            PodInfo pod = newcomers.get(i);
            if (!pod.claims().isEmpty() || pod.state().nominatedNode() != null) {
                store.setObjects(
                        objects().withoutNomination(pod).withDra(objects().dra().withPod(pod.key(), pod.claims())));
            }
            indexes.note(pod, node.spec(), 1);
        }
        trimJournal();
    }

    /** Takes a pod off its node, and returns it. */
    public PodInfo removePod(ObjectKey key, String nodeName) {
        NodeInfo node = nodeInfo(nodeName);
        PodInfo pod = node.pod(key)
                .orElseThrow(() -> new IllegalArgumentException("node " + nodeName + " has no pod " + key));
        store.setObjects(objects().withDra(objects().dra().withoutPod(key, pod.claims())));
        store.put(node.withoutPod(key));
        indexes.note(pod, node.spec(), -1);
        trimJournal();
        return pod;
    }

    /** Changes namespaces, storage, claims, classes or nominations. Slices change through {@link #putSlice} and {@link #removeSlice}. */
    public void update(UnaryOperator<ClusterObjects> change) {
        store.setObjects(change.apply(objects()));
    }

    /** Adds or replaces a slice, on its node too. */
    public void putSlice(SliceInfo slice) {
        changeSlices(objects().dra().withSlice(slice), slice);
    }

    /** Removes a slice, from its node too. */
    public void removeSlice(SliceInfo slice) {
        changeSlices(objects().dra().withoutSlice(slice.name()), slice);
    }

    private void changeSlices(DraSnapshot dra, SliceInfo slice) {
        store.setObjects(objects().withDra(dra));
        Optional.ofNullable(slice.nodeName())
                .flatMap(this::getNodeInfo)
                .ifPresent(node -> store.put(node.withSlices(dra.slicesOn(node.name()))));
    }

    /** The node of that name, which must be there. */
    public NodeInfo nodeInfo(String name) {
        NodeInfo node = store.get(name);
        if (node == null) {
            throw new IllegalArgumentException("the snapshot has no node named " + name);
        }
        return node;
    }

    @Override
    public Optional<NodeInfo> getNodeInfo(String name) {
        return Optional.ofNullable(store.get(name));
    }

    @Override
    public List<NodeInfo> listNodeInfos() {
        return store.list();
    }

    @Override
    public int nodeCount() {
        return store.size();
    }

    @Override
    public ClusterObjects objects() {
        return store.objects();
    }

    @Override
    public <I extends PodIndex> I index(PodIndex.Key<I> key) {
        return indexes.read(key);
    }

    @Override
    public <I extends NodeIndex> I index(NodeIndex.Key<I> key) {
        return indexes.read(key);
    }

    /** Starts a fork, in constant time. Use it in a try-with-resources statement. */
    public Fork fork() {
        store.fork();
        indexes.fork();
        Fork fork = new Fork(this);
        forks.push(fork);
        return fork;
    }

    /** Runs an experiment in a fork, reverts it, and returns its result. */
    public <T> T tryOut(Supplier<T> experiment) {
        Fork fork = fork();
        try (fork) {
            return experiment.get();
        }
    }

    void commit(Fork fork) {
        end(fork);
        store.commit();
        indexes.commit();
        trimJournal();
    }

    void revert(Fork fork) {
        end(fork);
        store.revert();
        indexes.revert();
    }

    private void end(Fork fork) {
        if (!fork.equals(forks.peek())) {
            throw new IllegalStateException(
                    forks.contains(fork)
                            ? "a fork inside this one is still open; end that first"
                            : "this fork has already ended");
        }
        forks.pop();
    }

    /** The present state, open forks included, as an immutable value. Linear in the nodes, not in the pods. */
    public FrozenSnapshot freeze() {
        List<NodeInfo> nodes = store.list();
        if (!hasMoreChangesThan(CHANGES_PER_NODE_WHEN_SHARED) && indexes.freezes() < MOST_FREEZES) {
            return new FrozenSnapshot(store.freeze(), nodes, indexes.freeze());
        }
        SnapshotIndexes.Frozen fresh = SnapshotIndexes.Frozen.startingFrom(nodes);
        if (forks.isEmpty()) {
            indexes = new SnapshotIndexes(fresh);
        }
        return new FrozenSnapshot(store.freeze(), nodes, fresh);
    }

    /** Keeps a snapshot that lives long from keeping its whole past. */
    private void trimJournal() {
        if (forks.isEmpty() && hasMoreChangesThan(CHANGES_PER_NODE)) {
            startIndexesAfresh();
        }
    }

    private boolean hasMoreChangesThan(long perNode) {
        return indexes.changes() > FEW_CHANGES + perNode * store.size();
    }

    private void startIndexesAfresh() {
        indexes = new SnapshotIndexes(SnapshotIndexes.Frozen.startingFrom(store.list()));
    }
}
