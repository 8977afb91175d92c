package dev.stowage.simulator.framework;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** A resource and a set of actions: what happened, or what a plugin wants to hear of. */
public record ClusterEvent<T>(EventResource<T> resource, Set<Action> actions) {
    public ClusterEvent {
        if (actions.isEmpty()) {
            throw new IllegalArgumentException("an event on " + resource + " needs at least one action");
        }
        actions = Collections.unmodifiableSet(EnumSet.copyOf(actions));
    }

    /** Whether the two are about one resource and have an action in common. */
    public boolean overlaps(ClusterEvent<?> other) {
        return resource.equals(other.resource) && !Collections.disjoint(actions, other.actions);
    }

    /** A subscription that wakes every pod that the plugin rejected. */
    @SuppressWarnings("unchecked") // It never looks at the change.
    public Subscription<T> wakesAll() {
        return new Subscription<>(this, (QueueingHint<T>) QueueingHint.ALWAYS);
    }

    /** A subscription that wakes the rejected pods that the hint picks. */
    public Subscription<T> wakesIf(QueueingHint<T> hint) {
        return new Subscription<>(this, hint);
    }
}
