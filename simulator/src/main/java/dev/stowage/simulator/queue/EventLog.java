package dev.stowage.simulator.queue;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.framework.ClusterChange;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The events since some moment, as a chain that is only linked forwards. An attempt keeps the link that was last when
 * it began, so what no attempt can reach any more is garbage.
 */
final class EventLog {
    /** A moment. It holds the first event after it, once there is one. */
    static final class Mark {
        private @Nullable ClusterChange<?> change;
        private @Nullable Mark next;

        /** The first event since this moment that passes the test. */
        Optional<ClusterChange<?>> firstSince(Predicate<ClusterChange<?>> test) {
            for (Mark mark = this; mark.change != null; mark = requireNonNull(mark.next)) {
                if (test.test(mark.change)) {
                    return Optional.of(mark.change);
                }
            }
            return Optional.empty();
        }
    }

    private Mark now = new Mark();

    Mark now() {
        return now;
    }

    void append(ClusterChange<?> change) {
        Mark next = new Mark();
        now.change = change;
        now.next = next;
        now = next;
    }
}
