package dev.stowage.snapshot.storage;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.PodVolume;
import io.vavr.collection.HashMap;
import io.vavr.collection.HashSet;
import io.vavr.collection.Map;
import io.vavr.collection.Set;
import io.vavr.collection.TreeMap;
import io.vavr.collection.TreeSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cluster's storage objects, and the bindings that Reserve has made. Persistent: every change gives a new value. */
public final class Storage {
    private static final Comparator<VolumeInfo> SMALLEST_FIRST =
            Comparator.comparingLong(VolumeInfo::size).thenComparing(VolumeInfo::name);

    public static final Storage EMPTY = new Storage();

    // Assigned only on a fresh copy, inside the method that returns it.
    private Map<ObjectKey, VolumeClaim> claims = HashMap.empty();
    private Map<String, VolumeInfo> volumes = HashMap.empty();
    private Map<String, StorageClassInfo> classes = TreeMap.empty();
    private CapacityTable capacities = CapacityTable.EMPTY;
    private Set<String> driversTrackingCapacity = HashSet.empty();
    private Set<String> requiredDrivers = HashSet.empty();
    private Map<String, Attachment> attachments = HashMap.empty();
    private Map<String, Set<Attachment>> attachmentsByNode = HashMap.empty();
    private Map<ObjectKey, VolumeBindingChoice> choices = HashMap.empty();
    private Map<String, Set<VolumeInfo>> availableByClass = HashMap.empty();

    private Storage() {}

    public Optional<VolumeClaim> claim(ObjectKey key) {
        return claims.get(key).toJavaOptional();
    }

    public List<VolumeClaim> claimsIn(String namespace) {
        return claims.values()
                .filter(claim -> claim.key().namespace().equals(namespace))
                .toJavaList();
    }

    /** The key of the claim behind a pod's volume, or null for a volume that has none. */
    public static @Nullable ObjectKey claimKey(PodInfo pod, PodVolume volume) {
        if (volume instanceof PodVolume.Ephemeral ephemeral) {
            return new ObjectKey(pod.namespace(), pod.name() + "-" + ephemeral.volumeName());
        }
        return volume instanceof PodVolume.Claim claim ? new ObjectKey(pod.namespace(), claim.claimName()) : null;
    }

    /** The claim behind a pod's volume. For a pod that does not exist yet, that may be one which will be made with it. */
    public Optional<VolumeClaim> claimOf(PodInfo pod, PodVolume volume) {
        ObjectKey key = claimKey(pod, volume);
        if (key == null) {
            return Optional.empty();
        }
        if (volume instanceof PodVolume.Ephemeral ephemeral && pod.state().phase() == PodState.Phase.PLANNED) {
            return Optional.of(VolumeClaim.planned(key, ephemeral.template(), pod.name()));
        }
        VolumeRequest template = volume instanceof PodVolume.Claim claim ? claim.template() : null;
        return claim(key)
                .or(() -> Optional.ofNullable(template).map(request -> VolumeClaim.planned(key, request, null)));
    }

    public Optional<StorageClassInfo> storageClass(String name) {
        return classes.get(name).toJavaOptional();
    }

    public Optional<StorageCapacity> capacity(ObjectKey key) {
        return capacities.byKey().get(key).toJavaOptional();
    }

    public Optional<Attachment> attachment(String name) {
        return attachments.get(name).toJavaOptional();
    }

    public Optional<VolumeInfo> volume(String name) {
        return volumes.get(name).toJavaOptional();
    }

    /** The volumes of a class that a claim could still take, smallest first. */
    public Iterable<VolumeInfo> availableVolumes(String storageClass) {
        return availableByClass.getOrElse(storageClass, HashSet.empty());
    }

    /** The class that the request names, or else the default one. */
    public Optional<StorageClassInfo> classOf(VolumeRequest request) {
        if (request.storageClass() != null) {
            return classes.get(request.storageClass()).toJavaOptional();
        }
        return classes.values()
                .filter(info -> info.defaultSince() != null)
                .maxBy(info -> requireNonNull(info.defaultSince()))
                .toJavaOptional();
    }

    /** What is published of a class for a node, or nothing if its driver does not ask for capacity to be checked. */
    public List<StorageCapacity> capacitiesFor(NodeSpec node, StorageClassInfo storageClass) {
        return tracksCapacity(storageClass) ? capacities.selecting(node.labels(), storageClass.name()) : List.of();
    }

    /** The bytes that bindings have taken of a node's own disk, and that no CSIStorageCapacity shows yet. */
    public long usedOn(String nodeName, StorageClassInfo storageClass) {
        return capacities.usedOn(nodeName, storageClass.name());
    }

    /** The CSI drivers of a new node like this one, with its node-local storage empty. */
    public java.util.Map<String, NodeCsiDriver> driversOfNewNodeLike(NodeSpec member) {
        return driversTrackingCapacity.isEmpty() ? member.csiDrivers() : LocalDisks.driversLike(member, this);
    }

    Iterable<StorageClassInfo> classes() {
        return classes.values();
    }

    Iterable<VolumeInfo> volumes() {
        return volumes.values();
    }

    public boolean tracksCapacity(StorageClassInfo storageClass) {
        return driversTrackingCapacity.contains(storageClass.provisioner());
    }

    /** Whether the driver's CSIDriver keeps its volumes' pods off nodes that do not run it. */
    public boolean isRequired(String driver) {
        return requiredDrivers.contains(driver);
    }

    /** In no particular order. */
    public Iterable<Attachment> attachmentsOn(String nodeName) {
        return attachmentsByNode.getOrElse(nodeName, HashSet.empty());
    }

    public Optional<VolumeBindingChoice> choiceFor(ObjectKey claim) {
        return choices.get(claim).toJavaOptional();
    }

    public Storage withClaim(VolumeClaim claim) {
        return changed(copy -> copy.claims = claims.put(claim.key(), claim));
    }

    public Storage withoutClaim(ObjectKey key) {
        return withoutChoice(key).changed(copy -> copy.claims = claims.remove(key));
    }

    /** A volume that a binding has used up stays so when it is replaced. */
    public Storage withVolume(VolumeInfo volume) {
        boolean taken = volumes.containsKey(volume.name())
                && choices.values().exists(choice -> choice.volumeName().equals(volume.name()));
        return withoutVolume(volume.name()).changed(copy -> {
            copy.volumes = volumes.put(volume.name(), volume);
            if (!taken) {
                copy.offer(volume);
            }
        });
    }

    public Storage withoutVolume(String name) {
        return changed(copy -> {
            volumes.get(name).forEach(copy::withdraw);
            copy.volumes = volumes.remove(name);
        });
    }

    public Storage withClass(StorageClassInfo storageClass) {
        return changed(copy -> copy.classes = classes.put(storageClass.name(), storageClass));
    }

    public Storage withoutClass(String name) {
        return changed(copy -> copy.classes = classes.remove(name));
    }

    public Storage withCapacity(StorageCapacity capacity) {
        return changed(copy -> copy.capacities = capacities.with(capacity));
    }

    public Storage withoutCapacity(ObjectKey key) {
        return changed(copy -> copy.capacities = capacities.without(key));
    }

    /** Notes a CSIDriver's {@code storageCapacity} and {@code preventPodSchedulingIfMissing}. One that is gone has neither. */
    public Storage withDriver(String name, boolean tracksCapacity, boolean required) {
        return changed(copy -> {
            copy.driversTrackingCapacity =
                    tracksCapacity ? driversTrackingCapacity.add(name) : driversTrackingCapacity.remove(name);
            copy.requiredDrivers = required ? requiredDrivers.add(name) : requiredDrivers.remove(name);
        });
    }

    public Storage withAttachment(Attachment attachment) {
        return withoutAttachment(attachment.name()).changed(copy -> {
            copy.attachments = attachments.put(attachment.name(), attachment);
            copy.attachmentsByNode =
                    copy.attachmentsByNode.put(attachment.nodeName(), HashSet.of(attachment), Set::addAll);
        });
    }

    public Storage withoutAttachment(String name) {
        return changed(copy -> attachment(name).ifPresent(old -> {
            copy.attachments = attachments.remove(name);
            copy.attachmentsByNode = without(attachmentsByNode, old.nodeName(), old);
        }));
    }

    /** Records a binding, which uses up the volume that it names, or room on a node's own disk. */
    public Storage withChoice(VolumeBindingChoice choice) {
        return withoutChoice(choice.claim()).changed(copy -> {
            copy.choices = choices.put(choice.claim(), choice);
            copy.capacities = copy.capacities.using(choice.localUse(), 1);
            volumes.get(choice.volumeName()).forEach(copy::withdraw);
        });
    }

    /** Takes a binding back, which frees its volume or its room. */
    public Storage withoutChoice(ObjectKey claim) {
        VolumeBindingChoice choice = choices.get(claim).getOrNull();
        if (choice == null) {
            return this;
        }
        return changed(copy -> {
            copy.choices = choices.remove(claim);
            copy.capacities = capacities.using(choice.localUse(), -1);
            volumes.get(choice.volumeName()).forEach(copy::offer);
        });
    }

    private void offer(VolumeInfo volume) {
        if (volume.available()) {
            availableByClass = availableByClass.put(
                    volume.storageClass(), TreeSet.of(SMALLEST_FIRST, volume), (all, one) -> all.add(volume));
        }
    }

    private void withdraw(VolumeInfo volume) {
        availableByClass = without(availableByClass, volume.storageClass(), volume);
    }

    private static <V> Map<String, Set<V>> without(Map<String, Set<V>> groups, String key, V value) {
        Set<V> rest = groups.getOrElse(key, HashSet.empty()).remove(value);
        return rest.isEmpty() ? groups.remove(key) : groups.put(key, rest);
    }

    private Storage changed(Consumer<Storage> change) {
        Storage copy = new Storage();
        copy.claims = claims;
        copy.volumes = volumes;
        copy.classes = classes;
        copy.capacities = capacities;
        copy.driversTrackingCapacity = driversTrackingCapacity;
        copy.requiredDrivers = requiredDrivers;
        copy.attachments = attachments;
        copy.attachmentsByNode = attachmentsByNode;
        copy.choices = choices;
        copy.availableByClass = availableByClass;
        change.accept(copy);
        return copy;
    }

    private List<Object> contents() {
        return List.of(
                claims,
                volumes,
                classes,
                capacities,
                driversTrackingCapacity,
                requiredDrivers,
                attachmentsByNode,
                choices);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Storage that && contents().equals(that.contents());
    }

    @Override
    public int hashCode() {
        return contents().hashCode();
    }
}
