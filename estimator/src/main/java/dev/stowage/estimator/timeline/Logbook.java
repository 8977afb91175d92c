package dev.stowage.estimator.timeline;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a run writes down: its pods, its warnings, its trace if one is wanted, and when anything last changed. */
final class Logbook {
    private static final int MISSES_LISTED = 10;

    private final Agenda agenda;
    private final Optional<Consumer<TraceEntry>> trace;
    private final PodLog pods;
    private final Set<String> warnings = new LinkedHashSet<>();
    private int misses;
    private long version;
    private Duration lastChange = Duration.ZERO;

    Logbook(Agenda agenda, Optional<Consumer<TraceEntry>> trace) {
        this.agenda = agenda;
        this.trace = trace;
        pods = new PodLog(agenda);
    }

    PodLog pods() {
        return pods;
    }

    /** The cluster has changed. */
    void changed() {
        version++;
        lastChange = agenda.now();
    }

    /** Differs whenever the cluster has changed. */
    long version() {
        return version;
    }

    Duration lastChange() {
        return lastChange;
    }

    void trace(TraceEntry.Kind kind, Object subject, Supplier<String> detail) {
        trace.ifPresent(reader -> reader.accept(new TraceEntry(agenda.now(), kind, subject.toString(), detail.get())));
    }

    void left(PodInfo pod, Optional<String> node, PodWriter.Cause cause) {
        changed();
        pods.left(pod);
        TraceEntry.Kind kind = switch (cause) {
            case EVICTED -> TraceEntry.Kind.EVICTED;
            case FINISHED -> TraceEntry.Kind.FINISHED;
            case DELETED, RETIRED -> TraceEntry.Kind.REMOVED;
        };
        trace(kind, pod, () -> node.map(name -> "on " + name).orElse("without a node"));
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** An event found nothing to act on. */
    void miss(Timeline.Place place, String problem) {
        if (++misses <= MISSES_LISTED) {
            warn(place.remark(problem + " at " + Durations.format(agenda.now())));
        }
    }

    Vector<String> warnings() {
        Vector<String> listed = Vector.ofAll(warnings);
        return misses > MISSES_LISTED
                ? listed.append(
                        (misses - MISSES_LISTED) + " more entries of the Timeline named an object that was not there")
                : listed;
    }
}
