package dev.stowage.snapshot.internal.state;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.snapshot.storage.VolumeClaim;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cluster under changes: the one way in which the loader, the scheduler loop, a timeline and the live snapshot apply and
 * delete objects. It belongs to one thread.
 *
 * <ul>
 *   <li>{@link #put} adds an object or replaces the one of its name, and {@link #remove} deletes one. Each returns what changed,
 *       and the subscriber hears the same once the snapshot shows all of it. A write that changes nothing returns nothing.
 *   <li>Objects may come in any order, such as a pod or a CSINode before its node.
 *   <li>It stores what it is given: no workload makes pods here, and nothing passes admission.
 *   <li>A {@linkplain #mirror mirror} changes only what it is told to. Any other also plays the garbage collector: a pod's own
 *       claims go with it, and a node's slices with the node.
 * </ul>
 */
public final class ClusterState {
    private final ClusterSnapshot snapshot;
    private final PodRegistry pods;
    private final @Nullable MirroredClaims claims;
    private final @Nullable DisruptionController budgets;
    private final InputNotes notes;
    private final List<Change<?>> changes = new ArrayList<>();
    private ObjectTables objects;
    private Consumer<Change<?>> subscriber = change -> {};

    private ClusterState(
            ClusterSnapshot snapshot,
            ObjectTables objects,
            InputNotes notes,
            @Nullable DisruptionController budgets,
            boolean mirrors) {
        this.snapshot = snapshot;
        this.objects = objects;
        this.notes = notes;
        this.budgets = budgets;
        pods = new PodRegistry(snapshot, mirrors, (before, after) -> note(Kinds.POD, before, after));
        claims = mirrors ? new MirroredClaims(snapshot, pods) : null;
    }

    /** An empty state for the records of a real cluster, whose own controllers delete what they leave behind. */
    public static ClusterState mirror(CoreConverter converter) {
        return new ClusterState(new ClusterSnapshot(), new ObjectTables(converter), InputNotes.NONE, null, true);
    }

    /** Takes a snapshot over, with no other objects and no pods that wait. */
    public static ClusterState over(ClusterSnapshot snapshot) {
        return new ClusterState(snapshot, new ObjectTables(new CoreConverter()), InputNotes.NONE, null, false);
    }

    /** A cluster's nodes, bound pods and other objects. The pods that wait are the caller's to put. */
    public static ClusterState of(ClusterContents cluster) {
        return new ClusterState(
                cluster.state().open(),
                cluster.objects(),
                cluster.notes(),
                cluster.derived().budgets(),
                false);
    }

    public void subscribe(Consumer<Change<?>> listener) {
        subscriber = listener;
    }

    /** For reading, and for forks that are reverted. */
    public ClusterSnapshot snapshot() {
        return snapshot;
    }

    public InputNotes notes() {
        return notes;
    }

    public ObjectTables objects() {
        return objects;
    }

    /** The cluster as it is now. Its cost depends on the nodes and the pods that wait. */
    public ClusterContents contents() {
        return ClusterContents.changed(snapshot.freeze(), pods.unbound(), objects, notes, budgets);
    }

    /** The budgets as they stand, without freezing the snapshot. */
    public List<DisruptionBudget> budgets() {
        return budgets == null ? contents().budgets() : budgets.statuses(objects, snapshot, pods.unbound());
    }

    public Optional<PodInfo> pod(ObjectKey key) {
        return pods.get(key);
    }

    public Optional<String> nodeOf(ObjectKey pod) {
        return pods.nodeOf(pod);
    }

    /** A view of the pods that are on no node, by name. */
    public Collection<PodInfo> unbound() {
        return pods.unbound();
    }

    /** A workload's pods by name, each naming the node that it is on. */
    public List<PodInfo> podsOf(ObjectId controller) {
        return pods.byController(objects).getOrDefault(controller, Collections.emptySortedSet()).stream()
                .map(pods::located)
                .toList();
    }

    public int countPodsOf(ObjectId controller) {
        return pods.byController(objects)
                .getOrDefault(controller, Collections.emptySortedSet())
                .size();
    }

    /** The workloads that have pods, be they among the objects or not. */
    public Set<ObjectId> controllers() {
        return Collections.unmodifiableSet(pods.byController(objects).keySet());
    }

    public List<PodInfo> podsIn(String namespace) {
        return pods.in(namespace);
    }

    public List<Change<?>> put(ObjectEntry entry) {
        write(entry.kind(), entry.key(), entry);
        return announce();
    }

    public <V> List<Change<?>> put(Kind<V> kind, ObjectKey key, V value) {
        return put(ObjectEntry.of(kind, key, value));
    }

    public List<Change<?>> remove(Kind<?> kind, ObjectKey key) {
        write(kind, key, null);
        return announce();
    }

    /** Puts a pod on a node, whatever its own state says, or among those that wait. */
    public List<Change<?>> putPod(PodInfo pod, @Nullable String node) {
        setPod(pod.key(), pod, node);
        return announce();
    }

    /** Records that a waiting pod, which the scheduler has placed in the snapshot, is bound there. */
    public List<Change<?>> confirm(ObjectKey pod, String node) {
        pods.confirm(pod, node);
        return announce();
    }

    /** Puts a node with exactly this spec. A new one brings its pods and slices, and one that is there keeps its own. */
    public List<Change<?>> putNode(NodeInfo node) {
        setNode(node);
        return announce();
    }

    /** Takes back the binding that the scheduler made for a claim, if it made one. */
    public List<Change<?>> unbind(VolumeClaim claim) {
        freeVolumeOf(claim);
        return announce();
    }

    private <V> void write(Kind<V> kind, ObjectKey key, @Nullable ObjectEntry entry) {
        if (kind.equals(Kinds.POD)) {
            PodInfo pod = entry == null ? null : Kinds.POD.valueOf(entry);
            setPod(key, pod, pod == null ? null : pod.state().nodeName());
        } else if (kind.equals(Kinds.NODE) && entry == null) {
            removeNode(key.name());
        } else if (kind.equals(Kinds.NODE) && entry != null) {
            // The drivers are another object's, or else those that the node was made with.
            setNode(NodeInfo.of(Kinds.NODE
                    .valueOf(entry)
                    .withCsiDrivers(objects.get(Kinds.CSI_NODE, key)
                            .or(() -> nodeSpec(key.name()).map(NodeSpec::csiDrivers))
                            .orElse(Map.of()))));
        } else if (kind.equals(Kinds.RESOURCE_CLAIM) && claims != null) {
            ClaimInfo claim = entry == null ? null : Kinds.RESOURCE_CLAIM.valueOf(entry);
            note(Kinds.RESOURCE_CLAIM, claims.set(key, claim), claim);
        } else {
            store(kind, key, entry);
        }
    }

    private <V> void store(Kind<V> kind, ObjectKey key, @Nullable ObjectEntry entry) {
        V before = find(kind, key).orElse(null);
        V after = entry == null ? null : kind.valueOf(entry);
        if (Objects.equals(before, after)) {
            return;
        }
        if (ObjectTables.holds(kind)) {
            objects = entry == null ? objects.without(kind, key) : objects.with(entry);
            if (ObjectTables.regroupsPods(kind)) {
                pods.regroup();
            }
        }
        if (before instanceof VolumeClaim claim && after == null) {
            freeVolumeOf(claim);
        }
        Kind.Shelf<V> shelf = kind.shelf();
        if (kind.equals(Kinds.RESOURCE_SLICE)) {
            // Nodes list their slices too.
            Optional.ofNullable((SliceInfo) before).ifPresent(snapshot::removeSlice);
            Optional.ofNullable((SliceInfo) after).ifPresent(snapshot::putSlice);
        } else if (shelf != null) {
            snapshot.update(all -> after == null
                    ? shelf.without().apply(all, key)
                    : shelf.with().apply(all, after));
        } else if (kind.equals(Kinds.CSI_NODE)) {
            nodeSpec(key.name())
                    .ifPresent(node -> setNode(NodeInfo.of(
                            node.withCsiDrivers(objects.get(Kinds.CSI_NODE, key).orElse(Map.of())))));
        }
        note(kind, before, find(kind, key).orElse(null));
    }

    private <V> Optional<V> find(Kind<V> kind, ObjectKey key) {
        Kind.Shelf<V> shelf = kind.shelf();
        return shelf == null || shelf.find() == null
                ? objects.get(kind, key)
                : shelf.find().apply(snapshot.objects(), key);
    }

    private void setPod(ObjectKey key, @Nullable PodInfo given, @Nullable String node) {
        PodInfo pod = given == null
                        || given.state().phase() == PodState.Phase.FINISHED
                        || (node == null && given.state().terminating())
                ? null
                : given;
        Optional<PodInfo> before = pods.get(key);
        if (claims != null) {
            claims.setPod(key, pod, node);
            return;
        }
        pods.set(key, pod, node);
        if (pod == null && before.isPresent()) {
            deleteEphemeralClaims(before.get());
        }
    }

    /** Other claims outlive their pods, and keep their volumes. */
    private void deleteEphemeralClaims(PodInfo pod) {
        for (PodVolume volume : pod.volumes()) {
            if (volume instanceof PodVolume.Ephemeral) {
                snapshot.objects()
                        .storage()
                        .claimOf(pod, volume)
                        .filter(claim -> pod.name().equals(claim.ownerPod()))
                        .ifPresent(claim -> {
                            freeVolumeOf(claim);
                            store(Kinds.VOLUME_CLAIM, claim.key(), null);
                        });
            }
        }
    }

    private void freeVolumeOf(VolumeClaim claim) {
        Storage storage = snapshot.objects().storage();
        storage.choiceFor(claim.key()).ifPresent(choice -> {
            snapshot.update(all -> all.withStorage(storage.withoutChoice(claim.key())));
            changes.add(new Change<>(Kinds.VOLUME_CLAIM, claim, claim));
            storage.volume(choice.volumeName())
                    .ifPresent(freed -> changes.add(new Change<>(Kinds.VOLUME, freed, freed)));
        });
    }

    private Optional<NodeSpec> nodeSpec(String name) {
        return snapshot.getNodeInfo(name).map(NodeInfo::spec);
    }

    private void setNode(NodeInfo node) {
        NodeSpec before = nodeSpec(node.name()).orElse(null);
        note(Kinds.NODE, before, node.spec());
        if (before == null) {
            node.slices().forEach(slice -> note(Kinds.RESOURCE_SLICE, null, slice));
            settleClaimsOf(pods.addNode(node));
        } else if (!before.equals(node.spec())) {
            snapshot.updateNode(node.spec());
        }
    }

    /** Its pods wait for it to come back, unless they are deleted too. */
    private void removeNode(String name) {
        snapshot.getNodeInfo(name).ifPresent(node -> {
            settleClaimsOf(pods.removeNode(node));
            node.slices().forEach(slice -> note(Kinds.RESOURCE_SLICE, slice, claims == null ? null : slice));
            note(Kinds.NODE, node.spec(), null);
        });
    }

    private void settleClaimsOf(List<PodInfo> moved) {
        if (claims != null) {
            moved.forEach(claims::settle);
        }
    }

    private <V> void note(Kind<V> kind, @Nullable V before, @Nullable V after) {
        if (!Objects.equals(before, after)) {
            changes.add(new Change<>(kind, before, after));
        }
    }

    private List<Change<?>> announce() {
        List<Change<?>> made = List.copyOf(changes);
        changes.clear();
        made.forEach(subscriber);
        return made;
    }
}
