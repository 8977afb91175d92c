package dev.stowage.snapshot.internal.kinds;

import dev.stowage.snapshot.internal.workloads.ReplicaBounds;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object, converted.
 *
 * @param version the resource version of a record, which may be empty; null for a manifest
 * @param origin its file and line as text, or null for an object that came from no file
 * @param manifest the object itself if it is a manifest, since admission has yet to see a pod's; also a pod that
 *     must be converted again once the cluster's version is known
 */
public record ObjectEntry(
        Kind<?> kind,
        ObjectKey key,
        @Nullable String version,
        @Nullable Object origin,
        Object value,
        @Nullable HasMetadata manifest) {
    /** The order within one change. What names other objects is applied after them, as it would be by the time that a scheduler looks. */
    public enum Turn {
        RULES,
        AUTOSCALERS,
        DAEMON_SETS,
        NODES,
        PODS,
        WORKLOADS
    }

    /** Workloads, which may share a quota, go by name. Other objects of one turn keep their order. */
    public static final Comparator<ObjectEntry> APPLYING_ORDER = Comparator.comparing(ObjectEntry::turn)
            .thenComparing(
                    entry -> entry.value() instanceof WorkloadSpec ? entry.id().toString() : "");

    /** A record that came from no file. */
    public static <V> ObjectEntry of(Kind<V> kind, ObjectKey key, V value) {
        return new ObjectEntry(kind, key, "", null, value, null);
    }

    public ObjectId id() {
        return new ObjectId(kind.name(), key);
    }

    public boolean isManifest() {
        return version == null;
    }

    /** The pod that is yet to be created, if that is what this is. */
    public Optional<Pod> newPod() {
        return manifest instanceof Pod pod && Kinds.POD.valueOf(this).state().phase() == PodState.Phase.PLANNED
                ? Optional.of(pod)
                : Optional.empty();
    }

    public ObjectEntry withValue(Object changed) {
        return new ObjectEntry(kind, key, version, origin, changed, manifest);
    }

    /** Its file and line, or an empty string. */
    public String location() {
        return origin == null ? "" : origin.toString();
    }

    public InputException refuse(InputException problem) {
        return problem.inObject(id().toString()).at(location());
    }

    public Turn turn() {
        if (value instanceof WorkloadSpec workload) {
            return workload.isDaemonSet() ? Turn.DAEMON_SETS : Turn.WORKLOADS;
        } else if (value instanceof ReplicaBounds) {
            return Turn.AUTOSCALERS;
        } else if (value instanceof NodeSpec) {
            return Turn.NODES;
        }
        return value instanceof PodInfo ? Turn.PODS : Turn.RULES;
    }
}
