package dev.stowage.simulator.framework;

import dev.stowage.snapshot.model.PodInfo;

/** An event that can cure a plugin's rejections, and the hint that tells for which pods. */
public record Subscription<T>(ClusterEvent<T> event, QueueingHint<T> hint) {
    /** Whether the change is to this resource, and the hint says that it may help the pod. */
    @SuppressWarnings("unchecked") // A change to the same resource holds the same type.
    public boolean wakes(PodInfo pod, ClusterChange<?> change) {
        return event.resource().equals(change.event().resource()) && hint.mayHelp(pod, (ClusterChange<T>) change);
    }
}
