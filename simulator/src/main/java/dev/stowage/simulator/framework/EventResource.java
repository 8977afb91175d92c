package dev.stowage.simulator.framework;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A kind of object that events are about. There are no instances but the constants.
 *
 * @param <T> the value that stands for such an object
 */
public final class EventResource<T> {
    /** A pod on a node, which its state names. A nominated pod that gives up its place counts as one that is deleted. */
    public static final EventResource<PodInfo> BOUND_POD =
            new EventResource<>("Pod", pod -> pod.key().toString(), Updates::ofPod);

    public static final EventResource<NodeSpec> NODE = new EventResource<>("Node", NodeSpec::name, Updates::ofNode);

    /** A namespace, as its labels. */
    public static final EventResource<Labels> NAMESPACE =
            plain("Namespace", labels -> Objects.toString(labels.get("kubernetes.io/metadata.name"), ""));

    public static final EventResource<VolumeClaim> VOLUME_CLAIM = plain("PersistentVolumeClaim", VolumeClaim::key);
    public static final EventResource<VolumeInfo> VOLUME = plain("PersistentVolume", VolumeInfo::name);
    public static final EventResource<StorageClassInfo> STORAGE_CLASS = plain("StorageClass", StorageClassInfo::name);
    public static final EventResource<StorageCapacity> STORAGE_CAPACITY =
            plain("CSIStorageCapacity", StorageCapacity::key);

    /** A CSIDriver, as its name. */
    public static final EventResource<String> CSI_DRIVER = plain("CSIDriver", name -> name);

    public static final EventResource<Attachment> VOLUME_ATTACHMENT = plain("VolumeAttachment", Attachment::name);
    public static final EventResource<ClaimInfo> RESOURCE_CLAIM = plain("ResourceClaim", ClaimInfo::key);
    public static final EventResource<SliceInfo> RESOURCE_SLICE = plain("ResourceSlice", SliceInfo::name);
    public static final EventResource<DeviceClassInfo> DEVICE_CLASS = plain("DeviceClass", DeviceClassInfo::name);

    public static final EventResource<TaintRule> DEVICE_TAINT_RULE = plain("DeviceTaintRule", TaintRule::name);

    /** Every resource. */
    public static final List<EventResource<?>> ALL = List.of(
            BOUND_POD,
            NODE,
            NAMESPACE,
            VOLUME_CLAIM,
            VOLUME,
            STORAGE_CLASS,
            STORAGE_CAPACITY,
            CSI_DRIVER,
            VOLUME_ATTACHMENT,
            RESOURCE_CLAIM,
            RESOURCE_SLICE,
            DEVICE_CLASS,
            DEVICE_TAINT_RULE);

    private final String kind;
    private final Function<T, Object> naming;
    private final BiFunction<T, T, Set<Action>> updates;

    private EventResource(String kind, Function<T, Object> naming, BiFunction<T, T, Set<Action>> updates) {
        this.kind = kind;
        this.naming = naming;
        this.updates = updates;
    }

    private static <T> EventResource<T> plain(String kind, Function<T, Object> naming) {
        return new EventResource<>(kind, naming, (before, after) -> Set.of(Action.UPDATE));
    }

    /** The Kubernetes kind. */
    public String kind() {
        return kind;
    }

    /** The event that stands for these actions on such an object, or for every action if none is listed. */
    public ClusterEvent<T> on(Action... actions) {
        return new ClusterEvent<>(this, Set.copyOf(List.of(actions.length == 0 ? Action.values() : actions)));
    }

    String nameOf(T object) {
        return naming.apply(object).toString();
    }

    Set<Action> updatesBetween(T before, T after) {
        return updates.apply(before, after);
    }

    @Override
    public String toString() {
        return kind;
    }
}
