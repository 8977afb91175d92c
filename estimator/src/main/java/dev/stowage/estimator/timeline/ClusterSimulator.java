package dev.stowage.estimator.timeline;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.changes.NodeLoss;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.ZoneOutage;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
    /** Changed only on a fresh copy, before a simulator gets it. */
    private static final class Settings {
        final SchedulerConfiguration scheduler;
        Planner planner;
        Drainer drainer;
        Limiter limiter = Limiter.all(List.of());
        Function<Cluster, NodeGroups> grouping = NodeGroups::of;
        Optional<ScaleDown> scaleDown = Optional.of(ScaleDown.DEFAULT);
        Optional<Duration> until = Optional.empty();
        Optional<Consumer<TraceEntry>> trace = Optional.empty();
        Consumer<Progress> progress = unused -> {};

        Settings(SchedulerConfiguration scheduler) {
            this.scheduler = scheduler;
            planner = new Planner(scheduler.runner());
            drainer = new Drainer(scheduler.runner());
        }

        Settings copy() {
            Settings copy = new Settings(scheduler);
            copy.planner = planner;
            copy.drainer = drainer;
            copy.limiter = limiter;
            copy.grouping = grouping;
            copy.scaleDown = scaleDown;
            copy.until = until;
            copy.trace = trace;
            copy.progress = progress;
            return copy;
        }
    }

    private final Settings settings;

    /** With the scheduler's defaults. */
    public ClusterSimulator() {
        this(SchedulerConfiguration.defaults());
    }

    public ClusterSimulator(SchedulerConfiguration scheduler) {
        this(new Settings(scheduler));
    }

    private ClusterSimulator(Settings settings) {
        this.settings = settings;
    }

    /** Buys by this planner, which should have the scheduler's runner. Give limits to {@link #withLimiter} instead of to it. */
    public ClusterSimulator withPlanner(Planner planner) {
        return with(copy -> copy.planner = planner);
    }

    /** Removes only the nodes that this drainer, which should have the scheduler's runner, lets go. */
    public ClusterSimulator withDrainer(Drainer drainer) {
        return with(copy -> copy.drainer = drainer);
    }

    /** With one more limit, which each look of the autoscaler honours. To it, only that look's nodes are planned ones. */
    public ClusterSimulator withLimiter(Limiter limiter) {
        return with(copy -> copy.limiter = Limiter.all(List.of(copy.limiter, limiter)));
    }

    /** Finds the groups this way: at the start, and after each event that changes a NodeGroup, a node or a DaemonSet. */
    public ClusterSimulator withGroups(Function<Cluster, NodeGroups> grouping) {
        return with(copy -> copy.grouping = grouping);
    }

    public ClusterSimulator withScaleDown(ScaleDown rules) {
        return with(copy -> copy.scaleDown = Optional.of(rules));
    }

    public ClusterSimulator withoutScaleDown() {
        return with(copy -> copy.scaleDown = Optional.empty());
    }

    /** Runs until this time and no longer, even if the cluster settles before. What is due at that very time happens. */
    public ClusterSimulator until(Duration end) {
        if (end.isNegative() || end.compareTo(Durations.LONGEST) > 0) {
            throw new IllegalArgumentException(
                    "a run lasts from zero to " + Durations.format(Durations.LONGEST) + ", not " + end);
        }
        return with(copy -> copy.until = Optional.of(end));
    }

    /** Tells the reader all that happens, in order, on the thread that simulates. */
    public ClusterSimulator withTrace(Consumer<TraceEntry> reader) {
        return with(copy -> copy.trace = Optional.of(reader));
    }

    /** Calls the listener after every step, on the thread that simulates. It must be quick. */
    public ClusterSimulator withProgress(Consumer<Progress> listener) {
        return with(copy -> copy.progress = listener);
    }

    private ClusterSimulator with(Consumer<Settings> change) {
        Settings copy = settings.copy();
        change.accept(copy);
        return new ClusterSimulator(copy);
    }

    /**
     * Runs until nothing more can happen.
     *
     * @throws InputException for a Timeline, a NodeGroup or a run time that is not valid, before anything has run
     */
    public Simulation simulate(Cluster cluster) {
        return simulate(cluster, settings.grouping, Vector.empty());
    }

    /** Starts from the cluster as it was, and deletes the lost nodes at second 0. The zones that are down stay down. */
    public Simulation simulate(NodeLoss loss) {
        return simulate(
                loss.before().withWarnings(loss.after().warnings()),
                now -> ZoneOutage.in(loss.zones(), settings.grouping.apply(now), now),
                loss.nodes());
    }

    private Simulation simulate(Cluster cluster, Function<Cluster, NodeGroups> grouping, Vector<String> lostNodes) {
        Script script = new Script(cluster, grouping);
        World world = new World(cluster, script, settings.scheduler, settings.trace);
        lostNodes.forEach(world.nodes()::remove);
        Autoscaler autoscaler = new Autoscaler(
                world,
                new Buyer(world, settings.planner, settings.limiter),
                settings.scaleDown.map(rules -> new IdleNodes(world, settings.drainer, rules)));
        return new Run(cluster, script, world, autoscaler, settings.progress).play(settings.until);
    }
}
