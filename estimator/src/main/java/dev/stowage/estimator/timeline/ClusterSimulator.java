package dev.stowage.estimator.timeline;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.internal.timeline.script.Script;
import dev.stowage.estimator.internal.timeline.script.Timeline;
import dev.stowage.estimator.internal.timeline.world.SimulationRun;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Plays a cluster and its Timeline objects forward on a virtual clock, with the scheduler, the workload controllers and
 * an autoscaler in the loop. The same cluster gives the same answer. Immutable, and safe for several threads.
 *
 * <pre>{@code
 * Simulation day = new ClusterSimulator().until(Duration.ofHours(24)).simulate(cluster);
 * }</pre>
 */
public final class ClusterSimulator {
    private final Settings settings;
    private final Function<Cluster, NodeGroups> grouping;
    private final Optional<Duration> until;
    private final Optional<Consumer<TraceEntry>> trace;
    private final Consumer<Progress> progress;

    /** With the default settings. */
    public ClusterSimulator() {
        this(Settings.defaults());
    }

    /** The autoscaler buys as a planner with these settings does, and removes what a drainer with them lets go. */
    public ClusterSimulator(Settings settings) {
        this(settings, NodeGroups::of, Optional.empty(), Optional.empty(), unused -> {});
    }

    private ClusterSimulator(
            Settings settings,
            Function<Cluster, NodeGroups> grouping,
            Optional<Duration> until,
            Optional<Consumer<TraceEntry>> trace,
            Consumer<Progress> progress) {
        this.settings = settings;
        this.grouping = grouping;
        this.until = until;
        this.trace = trace;
        this.progress = progress;
    }

    /** Finds the groups this way: at the start, and after each event that changes a NodeGroup, a node or a DaemonSet. */
    public ClusterSimulator withGroups(Function<Cluster, NodeGroups> grouping) {
        return new ClusterSimulator(settings, grouping, until, trace, progress);
    }

    /** Runs until this time and no longer, even if the cluster settles before. What is due at that very time happens. */
    public ClusterSimulator until(Duration end) {
        if (end.isNegative() || end.compareTo(Durations.LONGEST) > 0) {
            throw new IllegalArgumentException(
                    "a run lasts from zero to " + Durations.format(Durations.LONGEST) + ", not " + end);
        }
        return new ClusterSimulator(settings, grouping, Optional.of(end), trace, progress);
    }

    /** Tells the reader all that happens, in order, on the thread that simulates. */
    public ClusterSimulator withTrace(Consumer<TraceEntry> reader) {
        return new ClusterSimulator(settings, grouping, until, Optional.of(reader), progress);
    }

    /** Calls the listener after every step, on the thread that simulates. It must be quick. */
    public ClusterSimulator withProgress(Consumer<Progress> listener) {
        return new ClusterSimulator(settings, grouping, until, trace, listener);
    }

    /**
     * Plays the rollouts that the cluster's manifests begin, step by step, with no Timeline and no scale-down. All other pods get their
     * nodes first, so those that this run adds are the ones that it takes to get through. Empty if no pod is replaced.
     */
    public Optional<Simulation> playRollouts(Cluster cluster) {
        return playRollouts(cluster, grouping, Vector.empty());
    }

    /** The same without the lost nodes. */
    public Optional<Simulation> playRollouts(NodeLoss loss) {
        Cluster cluster = loss.unreachable().isEmpty() ? loss.before() : rollingOutWithout(loss.zones(), loss.before());
        return playRollouts(
                cluster,
                now -> grouping.apply(now).outside(loss.zones()),
                loss.nodes().removeAll(loss.unreachable()));
    }

    /** The cluster at the start of its rollouts, with these zones down. */
    private static Cluster rollingOutWithout(Vector<String> zones, Cluster cluster) {
        ClusterContents start = ClusterContents.of(cluster).beforeRollouts();
        NodeLoss outage = NodeLoss.of(start.asCluster(), List.of(zones.mkString(Labels.ZONE + " in (", ",", ")")));
        return ClusterContents.of(outage.after()).withNotes(start.notes()).asCluster();
    }

    private Optional<Simulation> playRollouts(
            Cluster cluster, Function<Cluster, NodeGroups> grouping, Vector<String> lostNodes) {
        ClusterContents start = ClusterContents.of(cluster).beforeRollouts();
        if (start.notes().outcome().rollouts().isEmpty()) {
            return Optional.empty();
        }
        Settings growing = settings.withoutScaleDown();
        Vector<PodInfo> unbound = Vector.ofAll(start.unbound());
        Set<ObjectId> rollouts = Set.copyOf(start.notes().outcome().rollouts());
        Vector<PodInfo> rolled = unbound.filter(pod ->
                start.objects().controllerOf(pod).filter(rollouts::contains).isPresent());

        ClusterContents others =
                start.withState(start.state(), unbound.removeAll(rolled).asJava());
        Script script = new Script(others, List.of(), grouping);
        SimulationRun first =
                new SimulationRun(others.asCluster(), script, growing, lostNodes, Optional.empty(), progress);
        first.play(Optional.empty());

        ClusterContents settled = first.contents();
        // A controller that lost a pod in that run has replaced it, maybe under the name of one that was held back.
        Set<ObjectKey> placed = Vector.ofAll(settled.state().nodes())
                .flatMap(NodeInfo::pods)
                .map(PodInfo::key)
                .toJavaSet();
        Cluster then = settled.withState(
                        settled.state(),
                        rolled.filter(pod -> !placed.contains(pod.key()))
                                .prependAll(settled.unbound())
                                .distinctBy(PodInfo::key)
                                .asJava())
                .withNotes(start.notes())
                .asCluster();
        return Optional.of(new SimulationRun(then, script, growing, Vector.empty(), trace, progress).play(until));
    }

    /**
     * Runs until nothing more can happen.
     *
     * @throws InputException for a Timeline, a NodeGroup or a run time that is not valid, before anything has run
     */
    public Simulation simulate(Cluster cluster) {
        return simulate(cluster, grouping, Vector.empty());
    }

    /** Nodes that are deleted go at second 0, and unreachable ones are so from the start. The zones that are down stay down. */
    public Simulation simulate(NodeLoss loss) {
        Function<Cluster, NodeGroups> surviving = now -> grouping.apply(now).outside(loss.zones());
        return loss.unreachable().isEmpty()
                ? simulate(loss.before(), surviving, loss.nodes())
                : simulate(loss.after(), surviving, Vector.empty());
    }

    private Simulation simulate(Cluster cluster, Function<Cluster, NodeGroups> grouping, Vector<String> lostNodes) {
        Script script = new Script(ClusterContents.of(cluster).beforeRollouts(), Timeline.eventsOf(cluster), grouping);
        return new SimulationRun(cluster, script, settings, lostNodes, trace, progress).play(until);
    }
}
