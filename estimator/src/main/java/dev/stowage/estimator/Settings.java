package dev.stowage.estimator;

import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.plan.Expander;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.HashSet;
import io.vavr.collection.Set;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * All that a question can be configured with. Give one value to the estimator, the planner, the drainer and the rest,
 * and they judge pods alike; each reads the parts that concern it. Immutable, and safe for several threads.
 *
 * <pre>{@code
 * Settings settings = Settings.defaults().withLimiter(Limiter.maxNodesTotal(100));
 * Plan plan = new Planner(settings).plan(cluster);
 * }</pre>
 */
public final class Settings {
    /** The values and their defaults. They are assigned only on a fresh copy, before a {@link Settings} gets it. */
    private static final class Values implements Cloneable {
        SchedulerConfiguration scheduler = SchedulerConfiguration.defaults();
        Optional<Instant> now = Optional.empty();
        int priorityCutoff = Integer.MIN_VALUE;
        boolean assumePacked;
        ProgressListener progress = ProgressListener.NONE;

        // Adding nodes
        Limiter limiter = Limiter.all(List.of());
        Strategy strategy = Strategy.FIRST_FIT;
        PodOrderer orderer = PodOrderer.decreasing();
        long stepBudget = 200_000_000;
        List<Expander> expanders = List.of();
        boolean allOrNothing;

        // Removing nodes
        Set<Drainer.Evictable> evictable = HashSet.empty();
        int minReplicaCount;
        boolean assumeWholeInput;
        double utilisationThreshold = Double.POSITIVE_INFINITY;

        // Optimising
        Optional<Integer> maxMoves = Optional.empty();
        double headroom;
        boolean keepTypes;
        List<String> instanceTypes = List.of();

        // The autoscaler, simulated or live
        Duration scanInterval = Duration.ofSeconds(10);
        Duration provisionTime = Duration.ofMinutes(15);
        Duration unneededTime = Duration.ofMinutes(10);
        boolean scalesDown = true;

        Values copy() {
            try {
                return (Values) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    private final Values values;

    private Settings(Values values) {
        this.values = values;
    }

    /** The scheduler's default plugins, first-fit, and no limit but the groups' own. */
    public static Settings defaults() {
        return new Settings(new Values());
    }

    private Settings with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new Settings(copy);
    }

    public SchedulerConfiguration scheduler() {
        return values.scheduler;
    }

    public Settings withScheduler(SchedulerConfiguration scheduler) {
        return with(copy -> copy.scheduler = scheduler);
    }

    /** The scheduler's filters. */
    public SchedulerPluginRunner runner() {
        return values.scheduler.runner();
    }

    /** With other filters, such as a user's own, and the same scores. */
    public Settings withRunner(SchedulerPluginRunner runner) {
        return withScheduler(values.scheduler.withRunner(runner));
    }

    /** The time at which the question is asked. Empty if it is the input's own. */
    public Optional<Instant> now() {
        return values.now;
    }

    public Settings withNow(Instant now) {
        return with(copy -> copy.now = Optional.of(now));
    }

    /** These settings at the input's own time, unless they have another. */
    public Settings at(Cluster cluster) {
        return now().isPresent() ? this : cluster.now().map(this::withNow).orElse(this);
    }

    public int expendablePodsPriorityCutoff() {
        return values.priorityCutoff;
    }

    /** Pods of a lower priority than this may use room that is free, but no node is added or kept for them. */
    public Settings withExpendablePodsPriorityCutoff(int priority) {
        return with(copy -> copy.priorityCutoff = priority);
    }

    public boolean assumesPacked() {
        return values.assumePacked;
    }

    /** Takes it that pods land where they are packed, and skips the check against the scheduler's own choices. */
    public Settings assumePacked() {
        return with(copy -> copy.assumePacked = true);
    }

    public ProgressListener progress() {
        return values.progress;
    }

    /** Has long calls report what they are doing and how far they are. */
    public Settings withProgress(ProgressListener listener) {
        return with(copy -> copy.progress = listener);
    }

    /** The limits that were given. The groups' own limits always apply, and are not among them. */
    public Limiter limiter() {
        return values.limiter;
    }

    /** With one more limit, besides the groups' own and any given before. */
    public Settings withLimiter(Limiter limiter) {
        return with(copy -> copy.limiter = Limiter.all(List.of(values.limiter, limiter)));
    }

    /** With no limit but the groups' own. */
    public Settings withoutLimits() {
        return with(copy -> copy.limiter = Limiter.all(List.of()));
    }

    public Strategy strategy() {
        return values.strategy;
    }

    public Settings withStrategy(Strategy strategy) {
        return with(copy -> copy.strategy = strategy);
    }

    public PodOrderer orderer() {
        return values.orderer;
    }

    public Settings withOrderer(PodOrderer orderer) {
        return with(copy -> copy.orderer = orderer);
    }

    public long stepBudget() {
        return values.stepBudget;
    }

    /** Allows so many checks of a pod against a node, for the existing nodes and for each packing. Pods that it cuts off are not evaluated. */
    public Settings withStepBudget(long steps) {
        return with(copy -> copy.stepBudget = steps);
    }

    public List<Expander> expanders() {
        return values.expanders;
    }

    /** A plan chooses one group at a time by this chain, as the Cluster Autoscaler does. With none, it seeks the cheapest mix. */
    public Settings withExpanders(List<Expander> chain) {
        return with(copy -> copy.expanders = List.copyOf(chain));
    }

    public boolean isAllOrNothing() {
        return values.allOrNothing;
    }

    /** A plan adds nodes for a workload only if all its pending pods then have one. */
    public Settings allOrNothing() {
        return with(copy -> copy.allOrNothing = true);
    }

    /** Whether such pods block a drain. */
    public boolean protects(Drainer.Evictable pods) {
        return !values.evictable.contains(pods);
    }

    /** Lets one more kind of pod be evicted. */
    public Settings allowing(Drainer.Evictable pods) {
        return with(copy -> copy.evictable = values.evictable.add(pods));
    }

    public boolean assumesWholeInput() {
        return values.assumeWholeInput;
    }

    /**
     * Takes it that the cluster has no pod and no disruption budget beyond those given. Without this, a node whose pods
     * are evidently missing is not evaluated for a drain.
     */
    public Settings assumeWholeInput() {
        return with(copy -> copy.assumeWholeInput = true);
    }

    public int minReplicaCount() {
        return values.minReplicaCount;
    }

    /** A pod blocks a drain if its ReplicaSet or ReplicationController wants fewer replicas than this. */
    public Settings withMinReplicaCount(int replicas) {
        return with(copy -> copy.minReplicaCount = replicas);
    }

    public double utilisationThreshold() {
        return values.utilisationThreshold;
    }

    /** Consolidation takes only nodes whose pods request less than this share of them. By default a drain tries all, and the autoscaler takes 0.5. */
    public Settings withUtilisationThreshold(double share) {
        return with(copy -> copy.utilisationThreshold = share);
    }

    public Duration scanInterval() {
        return values.scanInterval;
    }

    /** The time between two looks of the autoscaler. By default 10 seconds. */
    public Settings withScanInterval(Duration time) {
        return with(copy -> copy.scanInterval = atLeast(Duration.ofMillis(1), time));
    }

    public Duration provisionTime() {
        return values.provisionTime;
    }

    /** How long a new node may take to be usable. By default 15 minutes. */
    public Settings withProvisionTime(Duration time) {
        return with(copy -> copy.provisionTime = atLeast(Duration.ofMillis(1), time));
    }

    public Duration unneededTime() {
        return values.unneededTime;
    }

    /** How long a node must be unneeded before the autoscaler removes it. By default 10 minutes. */
    public Settings withUnneededTime(Duration time) {
        return with(copy -> copy.unneededTime = atLeast(Duration.ZERO, time));
    }

    public boolean scalesDown() {
        return values.scalesDown;
    }

    /** The autoscaler removes no node for being unneeded. */
    public Settings withoutScaleDown() {
        return with(copy -> copy.scalesDown = false);
    }

    public Optional<Integer> maxMoves() {
        return values.maxMoves;
    }

    /** An optimisation evicts at most so many pods in all. */
    public Settings withMaxMoves(int moves) {
        if (moves < 0) {
            throw new IllegalArgumentException("the moves must be 0 or more, not " + moves);
        }
        return with(copy -> copy.maxMoves = Optional.of(moves));
    }

    public double headroom() {
        return values.headroom;
    }

    /** An optimisation leaves this share of each node's CPU and memory free when it places pods. From 0 to below 1. */
    public Settings withHeadroom(double share) {
        if (!(share >= 0 && share < 1)) {
            throw new IllegalArgumentException("the headroom must be from 0 to below 1, not " + share);
        }
        return with(copy -> copy.headroom = share);
    }

    public boolean keepsTypes() {
        return values.keepTypes;
    }

    /** An optimisation buys only the instance types that each group has today. */
    public Settings keepTypes() {
        return with(copy -> copy.keepTypes = true);
    }

    /** Empty if any type will do. */
    public List<String> instanceTypes() {
        return values.instanceTypes;
    }

    /** An optimisation buys only these instance types. In a name, {@code *} stands for any text. */
    public Settings withInstanceTypes(List<String> types) {
        return with(copy -> copy.instanceTypes = List.copyOf(types));
    }

    private static Duration atLeast(Duration least, Duration time) {
        if (time.compareTo(least) < 0) {
            throw new IllegalArgumentException("the time must be at least " + least + ", not " + time);
        }
        return time;
    }
}
