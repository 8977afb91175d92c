package dev.stowage.estimator.internal.timeline.world;

import dev.stowage.estimator.internal.timeline.log.Logbook;
import dev.stowage.estimator.internal.timeline.log.PodLog;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.loop.Placement;
import dev.stowage.simulator.loop.SchedulerListener;
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Optional;

/** Passes what the scheduler does on to the pods' life cycle and the logbook. */
record SchedulerEvents(PodLifecycle pods, Logbook logbook) implements SchedulerListener {
    @Override
    public void bound(PodInfo pod, String node, int attempt) {
        logbook.changed();
        logbook.pods().attempted(pod, Optional.empty());
        logbook.trace(TraceEntry.Kind.BOUND, pod, () -> "to " + node + ", at attempt " + attempt);
        pods.run(pod, node);
    }

    @Override
    public void failed(PodInfo pod, Placement placement, int attempt) {
        Verdict verdict = placement.verdict();
        logbook.pods().attempted(pod, Optional.of(placement));
        if (verdict.outcome() == Verdict.Outcome.REJECTED) {
            logbook.trace(TraceEntry.Kind.REJECTED, pod, () -> PodLog.wordsOf(placement));
        } else {
            logbook.trace(
                    TraceEntry.Kind.NOT_EVALUATED,
                    pod,
                    () -> NotEvaluated.of(pod, verdict).reason());
        }
    }

    @Override
    public void preempted(PodInfo pod, String node, List<PodInfo> victims) {
        logbook.trace(
                TraceEntry.Kind.PREEMPTING, pod, () -> Vector.ofAll(victims).mkString(", ") + " on " + node);
    }

    @Override
    public void evicted(PodInfo victim, String node) {
        pods.left(victim, Optional.of(node), PodWriter.Cause.EVICTED);
    }

    @Override
    public void woken(PodInfo pod, ClusterChange<?> cause) {
        logbook.trace(TraceEntry.Kind.WOKEN, pod, () -> "by " + cause);
    }

    @Override
    public void flushed(PodInfo pod) {
        logbook.trace(TraceEntry.Kind.WOKEN, pod, () -> "by the flush");
    }
}
