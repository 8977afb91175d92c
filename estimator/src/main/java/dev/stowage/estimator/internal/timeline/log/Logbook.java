package dev.stowage.estimator.internal.timeline.log;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.timeline.script.Timeline;
import dev.stowage.estimator.timeline.TraceEntry;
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
public final class Logbook {
    private static final int MISSES_LISTED = 10;

    private final Agenda agenda;
    private final Optional<Consumer<TraceEntry>> trace;
    private final PodLog pods;
    private final Set<String> warnings = new LinkedHashSet<>();
    private int misses;
    private long version;
    private Duration lastChange = Duration.ZERO;

    public Logbook(Agenda agenda, Optional<Consumer<TraceEntry>> trace) {
        this.agenda = agenda;
        this.trace = trace;
        pods = new PodLog(agenda);
    }

    public PodLog pods() {
        return pods;
    }

    /** The cluster has changed. */
    public void changed() {
        version++;
        lastChange = agenda.now();
    }

    /** Differs whenever the cluster has changed. */
    public long version() {
        return version;
    }

    public Duration lastChange() {
        return lastChange;
    }

    public void trace(TraceEntry.Kind kind, Object subject, Supplier<String> detail) {
        trace.ifPresent(reader -> reader.accept(new TraceEntry(agenda.now(), kind, subject.toString(), detail.get())));
    }

    public void left(PodInfo pod, Optional<String> node, PodWriter.Cause cause) {
        changed();
        pods.left(pod);
        TraceEntry.Kind kind = switch (cause) {
            case EVICTED -> TraceEntry.Kind.EVICTED;
            case FINISHED -> TraceEntry.Kind.FINISHED;
            case DELETED, RETIRED -> TraceEntry.Kind.REMOVED;
        };
        trace(kind, pod, () -> node.map(name -> "on " + name).orElse("without a node"));
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    /** An event found nothing to act on. */
    public void miss(Timeline.Place place, String problem) {
        if (++misses <= MISSES_LISTED) {
            warn(place.remark(problem + " at " + Durations.format(agenda.now())));
        }
    }

    public Vector<String> warnings() {
        Vector<String> listed = Vector.ofAll(warnings);
        return misses > MISSES_LISTED
                ? listed.append(
                        (misses - MISSES_LISTED) + " more entries of the Timeline named an object that was not there")
                : listed;
    }
}
