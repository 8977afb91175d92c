package dev.stowage.simulator.framework;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.ClusterObjects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One object was added, updated or deleted. Immutable. */
public final class ClusterChange<T> {
    private final ClusterEvent<T> event;
    private final @Nullable T before;
    private final @Nullable T after;
    private final @Nullable ClusterObjects objects;

    private ClusterChange(
            ClusterEvent<T> event, @Nullable T before, @Nullable T after, @Nullable ClusterObjects objects) {
        this.event = event;
        this.before = before;
        this.after = after;
        this.objects = objects;
    }

    /** The change between two versions of an object. Null stands for its absence, on one side at most. */
    public static <T> ClusterChange<T> of(EventResource<T> resource, @Nullable T before, @Nullable T after) {
        if (before == null && after == null) {
            throw new IllegalArgumentException("a change to a " + resource + " needs an old or a new object");
        }
        Set<Action> actions = before == null
                ? Set.of(Action.ADD)
                : after == null ? Set.of(Action.DELETE) : resource.updatesBetween(before, after);
        return new ClusterChange<>(new ClusterEvent<>(resource, actions), before, after, null);
    }

    /** This change, with the cluster's namespaces and classes after it. Without them, hints wake more pods. */
    public ClusterChange<T> in(ClusterObjects cluster) {
        return new ClusterChange<>(event, before, after, cluster);
    }

    public ClusterEvent<T> event() {
        return event;
    }

    /** Null if the object is new. */
    public @Nullable T before() {
        return before;
    }

    /** Null if the object is gone. */
    public @Nullable T after() {
        return after;
    }

    /** The object as it is, or as it last was. */
    public T object() {
        return after != null ? after : requireNonNull(before);
    }

    /** See {@link #in}. */
    public Optional<ClusterObjects> objects() {
        return Optional.ofNullable(objects);
    }

    /** Whether the object passes the test now, and did not before. An absent object passes none. */
    public boolean starts(Predicate<T> test) {
        return after != null && test.test(after) && (before == null || !test.test(before));
    }

    /** Whether the object passed the test before, and does not now. An absent object passes none. */
    public boolean stops(Predicate<T> test) {
        return before != null && test.test(before) && (after == null || !test.test(after));
    }

    /** Such as {@code Node n1 added}. */
    @Override
    public String toString() {
        return event.resource() + " " + event.resource().nameOf(object())
                + (before == null ? " added" : after == null ? " deleted" : " updated");
    }
}
