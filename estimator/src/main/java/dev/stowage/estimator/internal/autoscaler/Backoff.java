package dev.stowage.estimator.internal.autoscaler;

import io.vavr.collection.HashMap;
import io.vavr.collection.Map;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps a group that has failed from growing, for twice as long after each further failure. */
record Backoff(Map<String, Penalty> penalties) {
    static final Backoff NONE = new Backoff(HashMap.empty());

    private static final Duration FIRST = Duration.ofSeconds(30);
    private static final Duration LONGEST = Duration.ofMinutes(30);
    private static final Duration FORGOTTEN_AFTER = Duration.ofHours(3);

    record Penalty(Duration length, Instant until) {}

    /** Failures during a backoff are taken to have the same cause, and add nothing. */
    Backoff afterFailure(String group, Instant now) {
        Penalty last = penalties.get(group).getOrNull();
        if (last != null && now.isBefore(last.until)) {
            return this;
        }
        Duration length = last == null || now.isAfter(last.until.plus(FORGOTTEN_AFTER))
                ? FIRST
                : Collections.min(List.of(last.length.multipliedBy(2), LONGEST));
        return new Backoff(penalties.put(group, new Penalty(length, now.plus(length))));
    }

    Set<String> groupsAt(Instant now) {
        return penalties
                .filterValues(penalty -> now.isBefore(penalty.until))
                .keySet()
                .toJavaSet();
    }

    Stream<Instant> ends() {
        return penalties.values().toJavaStream().map(Penalty::until);
    }
}
