package dev.stowage.controller.autoscaler;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps a group that has failed from growing, for twice as long after each further failure. */
final class Backoff {
    private static final Duration FIRST = Duration.ofSeconds(30);
    private static final Duration LONGEST = Duration.ofMinutes(30);
    private static final Duration FORGOTTEN_AFTER = Duration.ofHours(3);

    private record Penalty(Duration length, Instant until) {}

    private final Map<String, Penalty> penalties = new HashMap<>();

    /** Failures during a backoff are taken to have the same cause, and add nothing. */
    void failed(String group, Instant now) {
        Penalty last = penalties.get(group);
        if (last == null || !now.isBefore(last.until)) {
            Duration length = last == null || now.isAfter(last.until.plus(FORGOTTEN_AFTER))
                    ? FIRST
                    : Collections.min(List.of(last.length.multipliedBy(2), LONGEST));
            penalties.put(group, new Penalty(length, now.plus(length)));
        }
    }

    Set<String> groupsAt(Instant now) {
        return penalties.entrySet().stream()
                .filter(entry -> now.isBefore(entry.getValue().until))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
