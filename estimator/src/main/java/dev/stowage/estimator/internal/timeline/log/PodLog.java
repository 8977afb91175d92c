package dev.stowage.estimator.internal.timeline.log;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.loop.Placement;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What has become of each pod that was ever without a node. */
public final class PodLog {
    private static final class Entry {
        final Duration createdAt;
        PodInfo pod;
        Optional<Duration> pendingSince = Optional.empty();
        Optional<Duration> endedAt = Optional.empty();
        Optional<String> node = Optional.empty();
        Optional<Placement> lastRefusal = Optional.empty();
        int attempts;

        Entry(PodInfo pod, Duration createdAt) {
            this.pod = pod;
            this.createdAt = createdAt;
        }

        Optional<NotEvaluated> doubt() {
            return lastRefusal
                    .map(Placement::verdict)
                    .filter(verdict -> verdict.outcome() != Verdict.Outcome.REJECTED)
                    .map(verdict -> NotEvaluated.of(pod, verdict));
        }
    }

    private final Agenda agenda;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<ObjectKey, Entry> open = new HashMap<>();

    public PodLog(Agenda agenda) {
        this.agenda = agenda;
    }

    /** One node's reasons would mislead where several plugins rejected the pod, so then they are only named. */
    public static String wordsOf(Placement refusal) {
        Verdict verdict = refusal.verdict();
        return refusal.rejectedBy().size() > 1
                ? "rejected by " + String.join(", ", refusal.rejectedBy())
                : (verdict.plugin().isEmpty() ? "" : verdict.plugin() + ": ") + String.join("; ", verdict.reasons());
    }

    public int size() {
        return entries.size();
    }

    /** A pod is without a node, as new or changed. Its wait starts when it has no gates. */
    public void pending(PodInfo pod) {
        Entry entry = open.get(pod.key());
        if (entry == null) {
            entry = new Entry(pod, agenda.now());
            entries.add(entry);
            open.put(pod.key(), entry);
        }
        entry.pod = pod;
        if (entry.pendingSince.isEmpty() && pod.state().gates().isEmpty()) {
            entry.pendingSince = Optional.of(agenda.now());
        }
    }

    public void attempted(PodInfo pod, Optional<Placement> refusal) {
        Entry entry = requireNonNull(open.get(pod.key()));
        entry.attempts++;
        entry.lastRefusal = refusal;
    }

    /** Does nothing for a pod that came with its node. */
    public void bound(PodInfo pod, String node) {
        end(pod).ifPresent(entry -> {
            entry.node = Optional.of(node);
            entry.lastRefusal = Optional.empty();
        });
    }

    public void left(PodInfo pod) {
        end(pod);
    }

    private Optional<Entry> end(PodInfo pod) {
        Optional<Entry> entry = Optional.ofNullable(open.remove(pod.key()));
        entry.ifPresent(found -> found.endedAt = Optional.of(agenda.now()));
        return entry;
    }

    /** The pods whose last attempt gave no answer. */
    public Vector<NotEvaluated> notEvaluated() {
        return Vector.ofAll(entries.stream().flatMap(entry -> entry.doubt().stream()));
    }

    /** The pods that were pending and have an answer, by the time of their creation. */
    public Vector<PodHistory> histories(Duration end) {
        return Vector.ofAll(entries.stream()
                .filter(entry -> entry.pendingSince.isPresent() && entry.doubt().isEmpty())
                .map(entry -> new PodHistory(
                        entry.pod,
                        entry.node.isPresent()
                                ? PodHistory.Outcome.BOUND
                                : entry.endedAt.isPresent() ? PodHistory.Outcome.DELETED : PodHistory.Outcome.WAITING,
                        entry.node,
                        entry.createdAt,
                        entry.pendingSince.orElseThrow(),
                        entry.endedAt.orElse(end),
                        entry.attempts,
                        entry.lastRefusal.map(PodLog::wordsOf))));
    }
}
