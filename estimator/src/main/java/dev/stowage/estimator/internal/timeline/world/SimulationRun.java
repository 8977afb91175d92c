package dev.stowage.estimator.internal.timeline.world;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.timeline.log.Agenda;
import dev.stowage.estimator.internal.timeline.log.Logbook;
import dev.stowage.estimator.internal.timeline.script.Script;
import dev.stowage.estimator.timeline.PodHistory;
import dev.stowage.estimator.timeline.Progress;
import dev.stowage.estimator.timeline.Rollout;
import dev.stowage.estimator.timeline.Simulation;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run: moves the clock from each time at which something happens to the next. Used once. */
public final class SimulationRun {
    /** The flush is a safety net that cures nothing in a cluster at rest. After so long without a change, the clock skips it. */
    private static final Duration FLUSHES_PLAYED = Duration.ofHours(1);

    private static final int MAX_PODS = 1_000_000;

    private final Cluster cluster;
    private final Script script;
    private final World world;
    private final Agenda agenda;
    private final Logbook logbook;
    private final VirtualAutoscaler autoscaler;
    private final Consumer<Progress> progress;
    private int played;

    /** The lost nodes are deleted at second 0. */
    public SimulationRun(
            Cluster cluster,
            Script script,
            Settings settings,
            Vector<String> lostNodes,
            Optional<Consumer<TraceEntry>> trace,
            Consumer<Progress> progress) {
        this.cluster = cluster;
        this.script = script;
        this.progress = progress;
        world = new World(ClusterContents.of(cluster).beforeRollouts(), script, settings.scheduler(), trace);
        lostNodes.forEach(world.nodes()::remove);
        autoscaler = new VirtualAutoscaler(world, settings);
        agenda = world.agenda();
        logbook = world.logbook();
    }

    public Simulation play(Optional<Duration> until) {
        script.steps().forEach(step -> agenda.after(step.at(), () -> play(step)));
        while (true) {
            settle();
            if (bound().isEmpty() && autoscaler.lookIfDue()) {
                settle();
            }
            Optional<String> bound = bound();
            if (bound.isPresent()) {
                logbook.warn("the run was stopped at " + Durations.format(agenda.now()) + ", since " + bound.get());
                return result(agenda.now(), Simulation.Ending.BOUND_HIT);
            }
            Optional<Duration> next = nextTime(until);
            if (until.isPresent()
                    && next.filter(time -> time.compareTo(until.get()) <= 0).isEmpty()) {
                return result(until.get(), Simulation.Ending.TIME_REACHED);
            } else if (next.isEmpty()) {
                return result(logbook.lastChange(), Simulation.Ending.SETTLED);
            }
            agenda.jumpTo(next.get());
        }
    }

    /** The cluster as the run has left it. */
    public ClusterContents contents() {
        return world.state().contents();
    }

    private void play(Script.Step step) {
        played++;
        world.play(step);
    }

    /** Does all that is due now. The scheduler sees the whole of an instant's changes, and a rollout all that the scheduler could bind. */
    private void settle() {
        boolean more = true;
        while (more && bound().isEmpty()) {
            more = agenda.runOne()
                    || world.controllers().replaceOne()
                    || world.scheduler().step()
                    || world.controllers().advanceOne();
            progress.accept(new Progress(agenda.now(), played, script.steps().size()));
        }
    }

    private Optional<String> bound() {
        if (logbook.pods().size() > MAX_PODS) {
            return Optional.of("more than the limit of " + MAX_PODS + " pods have been pending");
        } else if (agenda.now().compareTo(Durations.LONGEST.multipliedBy(2)) > 0) {
            return Optional.of("it has gone on for more than twenty years");
        }
        return world.churn().finding();
    }

    /** Empty if nothing more can happen. The flush alone keeps no run alive. */
    private Optional<Duration> nextTime(Optional<Duration> until) {
        Optional<Duration> others = earliest(agenda.next(), autoscaler.nextLook());
        Optional<Duration> timer = world.scheduler().nextTimer().map(Agenda::timeOf);
        if (world.scheduler().isSettled()) {
            Duration lastFlush = logbook.lastChange().plus(FLUSHES_PLAYED);
            timer = timer.filter(flush -> (others.isPresent() || until.isPresent()) && flush.compareTo(lastFlush) <= 0);
        }
        return earliest(others, timer);
    }

    public static Optional<Duration> earliest(Optional<Duration> first, Optional<Duration> second) {
        return Stream.concat(first.stream(), second.stream()).min(Comparator.naturalOrder());
    }

    private Simulation result(Duration length, Simulation.Ending ending) {
        Vector<PodHistory> pods = logbook.pods().histories(length);
        Set<ObjectKey> waiting = pods.toJavaStream()
                .filter(pod -> pod.outcome() == PodHistory.Outcome.WAITING)
                .map(pod -> pod.pod().key())
                .collect(Collectors.toSet());
        // Today's nodes may reject a pod for which the autoscaler cannot tell whether a new node would help.
        Vector<NotEvaluated> doubts = autoscaler.notEvaluated(waiting);
        Set<ObjectKey> doubted = doubts.map(doubt -> doubt.pod().key()).toJavaSet();
        Vector<NotEvaluated> notEvaluated = logbook.pods()
                .notEvaluated()
                .appendAll(doubts)
                .sortBy(doubt -> doubt.pod().key());
        return new Simulation(
                length,
                ending,
                pods.filter(pod -> pod.outcome() != PodHistory.Outcome.WAITING
                        || !doubted.contains(pod.pod().key())),
                world.nodeLog().histories(length),
                autoscaler.unplaced(waiting),
                Vector.ofAll(world.scheduler().pods(SchedulingQueue.Stage.GATED))
                        .sortBy(PodInfo::key),
                notEvaluated,
                Vector.ofAll(cluster.warnings())
                        .appendAll(script.warnings())
                        .appendAll(
                                waiting.isEmpty()
                                        ? List.of()
                                        : world.nodeLog().groups().warnings())
                        .appendAll(logbook.warnings())
                        .appendAll(NotEvaluated.partialDumpWarning(notEvaluated).stream()
                                .toList())
                        .distinct(),
                Vector.ofAll(world.controllers().rollouts())
                        .flatMap(id -> world
                                .state()
                                .objects()
                                .workload(id)
                                .filter(spec -> spec.strategy().replacesPods())
                                .map(this::rolloutOf)
                                .stream()
                                .toList()),
                Vector.ofAll(world.controllers().refusals().values()).flatMap(refusals -> refusals),
                Vector.ofAll(cluster.objectsNotEvaluated())
                        .appendAll(script.notEvaluated())
                        .distinct());
    }

    private Rollout rolloutOf(WorkloadSpec spec) {
        Vector<PodInfo> pods = Vector.ofAll(world.state().podsOf(spec.id()))
                .filter(pod -> !pod.state().terminating());
        Vector<PodInfo> waiting = pods.filter(pod -> pod.state().nodeName() == null);
        Vector<RefusedPods> refused =
                Vector.ofAll(world.controllers().refusals().getOrDefault(spec.id(), List.of()));
        return new Rollout(
                spec.id().toString(),
                spec.strategy().type().toString(),
                !world.controllers().rolling().contains(spec.id()) && waiting.isEmpty() && refused.isEmpty(),
                pods.count(pod -> !spec.isOutdated(pod) && pod.state().nodeName() != null),
                pods.count(spec::isOutdated),
                waiting,
                refused);
    }
}
