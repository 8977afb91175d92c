package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads Kubernetes' timestamps. The API server writes them all in one form, which sorts by time as text. */
public final class Timestamps {
    private Timestamps() {}

    /** Empty for no text. */
    public static Optional<Instant> parse(@Nullable String text) {
        try {
            return text == null || text.isEmpty()
                    ? Optional.empty()
                    : Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeParseException notATime) {
            throw new InputException('"' + text + "\" is not a time, such as 2026-03-20T12:00:00Z");
        }
    }

    /** The last moment that the object is known to have seen, or an empty string. A deletion's time lies ahead, so it is left out. */
    public static String newestIn(HasMetadata object) {
        String newest = object.getMetadata() == null
                ? ""
                : Fields.text(object.getMetadata().getCreationTimestamp());
        if (object instanceof Pod pod && pod.getStatus() != null) {
            newest = later(newest, pod.getStatus().getStartTime());
            for (var condition : Fields.list(pod.getStatus().getConditions())) {
                newest = later(newest, condition.getLastTransitionTime());
            }
        } else if (object instanceof Node node && node.getStatus() != null) {
            for (var condition : Fields.list(node.getStatus().getConditions())) {
                newest = later(later(newest, condition.getLastTransitionTime()), condition.getLastHeartbeatTime());
            }
        }
        return newest;
    }

    public static String later(String known, @Nullable String other) {
        return other != null && other.compareTo(known) > 0 ? other : known;
    }
}
