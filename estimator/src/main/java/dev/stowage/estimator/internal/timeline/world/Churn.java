package dev.stowage.estimator.internal.timeline.world;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Notices when controllers, preemption and the autoscaler chase each other, so that a run would never end. */
final class Churn {
    private static final int FREE_ROUNDS = 100;
    private static final int ROUNDS_PER_MEMBER = 10;

    private final Map<String, Integer> rounds = new HashMap<>();
    private final Map<String, Integer> largest = new HashMap<>();
    private Optional<String> finding = Optional.empty();

    /** Counts one loss of a workload or group that has so many other members. */
    void note(String what, int members) {
        int count = rounds.merge(what, 1, Integer::sum);
        if (count > FREE_ROUNDS + (long) ROUNDS_PER_MEMBER * largest.merge(what, members + 1, Math::max)) {
            finding = finding.or(() -> Optional.of(
                    what + " over and over: " + count + " times with no event of the Timeline and no pod finishing"));
        }
    }

    /** Something has happened that can happen only so often. */
    void progress() {
        rounds.clear();
        largest.clear();
    }

    Optional<String> finding() {
        return finding;
    }
}
