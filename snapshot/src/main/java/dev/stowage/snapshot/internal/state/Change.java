package dev.stowage.snapshot.internal.state;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.internal.kinds.Kind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object was added, updated or deleted. Null stands for its absence, on one side at most. A pod names the node that it
 * is on, and one whose node is unknown counts as absent.
 */
public record Change<V>(
        Kind<V> kind, @Nullable V before, @Nullable V after) {
    /** The object as it is, or as it last was. */
    public V object() {
        return requireNonNull(after == null ? before : after);
    }

    /** This change, if it is to an object of that kind. */
    @SuppressWarnings("unchecked") // A kind has one type of value.
    public <T> Optional<Change<T>> to(Kind<T> other) {
        return kind.equals(other) ? Optional.of((Change<T>) this) : Optional.empty();
    }
}
