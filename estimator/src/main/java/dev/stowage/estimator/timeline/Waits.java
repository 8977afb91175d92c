package dev.stowage.estimator.timeline;

import io.vavr.collection.Seq;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How long the pods that got a node waited for it. Percentiles are by nearest rank, so each is some pod's wait. Immutable. */
public record Waits(int pods, Duration p50, Duration p90, Duration p99, Duration max) {
    /** Empty if none of the pods was bound. */
    public static Optional<Waits> of(Seq<PodHistory> pods) {
        List<Duration> waits = pods.toJavaStream()
                .filter(pod -> pod.node().isPresent())
                .map(PodHistory::waited)
                .sorted()
                .toList();
        return waits.isEmpty()
                ? Optional.empty()
                : Optional.of(new Waits(
                        waits.size(),
                        percentile(waits, 50),
                        percentile(waits, 90),
                        percentile(waits, 99),
                        percentile(waits, 100)));
    }

    private static Duration percentile(List<Duration> sorted, long percent) {
        return sorted.get((int) ((sorted.size() * percent + 99) / 100) - 1);
    }
}
