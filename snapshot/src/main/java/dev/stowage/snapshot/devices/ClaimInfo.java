package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A ResourceClaim.
 *
 * @param ownerPod the name of the pod that owns it, and with which it goes
 * @param consumers the names of the pods that it is reserved for, sorted; {@code resource/name} for anything else
 */
public record ClaimInfo(
        ObjectKey key,
        @Nullable String ownerPod,
        ClaimSpec spec,
        @Nullable Allocation allocation,
        List<String> consumers,
        Set<Mark> marks) {

    /** The most consumers that a claim can be reserved for. */
    public static final int MAX_CONSUMERS = 256;

    /** What sets a claim apart from an ordinary one. */
    public enum Mark {
        /** It is being deleted, so no further pod may use it. */
        TERMINATING,
        /** The scheduler made it for its owner's extended resources; the pod's spec does not name it. */
        EXTENDED_RESOURCES
    }

    public ClaimInfo {
        consumers = consumers.size() < 2
                ? List.copyOf(consumers)
                : consumers.stream().sorted().distinct().toList();
        marks = Set.copyOf(marks);
    }

    /** An unallocated claim as it is made from a template for a pod. */
    public static ClaimInfo ownedBy(ObjectKey pod, String claimName, ClaimSpec spec) {
        return new ClaimInfo(new ObjectKey(pod.namespace(), claimName), pod.name(), spec, null, List.of(), Set.of());
    }

    public boolean isAllocated() {
        return allocation != null;
    }

    public boolean isOwnedBy(ObjectKey pod) {
        return pod.name().equals(ownerPod) && pod.namespace().equals(key.namespace());
    }

    public boolean isReservedFor(ObjectKey pod) {
        return consumers.contains(pod.name());
    }

    public ClaimInfo allocated(Allocation devices) {
        return new ClaimInfo(key, ownerPod, spec, devices, consumers, marks);
    }

    /** This claim with no allocation and no consumers. */
    public ClaimInfo deallocated() {
        return allocation == null && consumers.isEmpty()
                ? this
                : new ClaimInfo(key, ownerPod, spec, null, List.of(), marks);
    }

    public ClaimInfo reservedFor(ObjectKey pod) {
        if (isReservedFor(pod)) {
            return this;
        }
        List<String> more = Sorted.with(consumers, pod.name(), Comparator.naturalOrder());
        return new ClaimInfo(key, ownerPod, spec, allocation, more, marks);
    }

    /** This claim after the pod has left it: deallocated, if that was its last consumer. */
    ClaimInfo releasedBy(ObjectKey pod) {
        List<String> rest = Sorted.without(consumers, pod.name()::equals);
        return rest.isEmpty() ? deallocated() : new ClaimInfo(key, ownerPod, spec, allocation, rest, marks);
    }
}
