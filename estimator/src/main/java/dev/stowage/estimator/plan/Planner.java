package dev.stowage.estimator.plan;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Plans a scale-up across node groups. It places every pod that it can, higher priorities first, and then seeks the
 * lowest price or, without prices, the least waste. Unless the settings {@link Settings#assumePacked assume a packing},
 * it plays the scheduler's own choices, preemption too, and orders the nodes into waves on which those bind the pods.
 * Immutable, and safe for several threads.
 */
public final class Planner {
    private final Settings settings;

    /** With the default settings. */
    public Planner() {
        this(Settings.defaults());
    }

    public Planner(SchedulerPluginRunner runner) {
        this(Settings.defaults().withRunner(runner));
    }

    /**
     * With {@link Strategy#TIGHT}, it also searches by patterns for a cheaper mix, and proves a minimum of the cost.
     *
     * @throws IllegalArgumentException for {@link Strategy#SCHEDULER}, which predicts a packing and seeks none
     */
    public Planner(Settings settings) {
        if (settings.strategy() == Strategy.SCHEDULER) {
            throw new IllegalArgumentException(
                    "a plan is packed by first-fit or tight; the scheduler's strategy is for estimates");
        }
        this.settings = settings;
    }

    /** See {@link Settings#withExpanders}. */
    public Planner withExpanders(List<Expander> chain) {
        return new Planner(settings.withExpanders(chain));
    }

    /** See {@link Settings#withLimiter}. */
    public Planner withLimiter(Limiter limiter) {
        return new Planner(settings.withLimiter(limiter));
    }

    /** See {@link Settings#withStrategy}. */
    public Planner withStrategy(Strategy strategy) {
        return new Planner(settings.withStrategy(strategy));
    }

    /** See {@link Settings#withExpendablePodsPriorityCutoff}. */
    public Planner withExpendablePodsPriorityCutoff(int priority) {
        return new Planner(settings.withExpendablePodsPriorityCutoff(priority));
    }

    /** See {@link Settings#allOrNothing}. */
    public Planner allOrNothing() {
        return new Planner(settings.allOrNothing());
    }

    /** See {@link Settings#assumePacked}. */
    public Planner assumePacked() {
        return new Planner(settings.assumePacked());
    }

    /** For the cluster's pending pods and all its groups. */
    public Plan plan(Cluster cluster) {
        return plan(cluster, NodeGroups.of(cluster));
    }

    public Plan plan(Cluster cluster, NodeGroups groups) {
        settings.progress()
                .report("Packing " + Phrases.count(cluster.pendingPods().size(), "pod"), 0, 0);
        return new Planner(settings.at(cluster))
                .plan(cluster, cluster.snapshot(), cluster.pendingPods(), groups.all())
                .about(cluster, groups);
    }

    /**
     * For any pods that are on no node and have no gates, on a snapshot that is left as it was found. The cluster gives
     * what the scheduler reads besides: Services, workloads and disruption budgets.
     */
    public Plan plan(Cluster cluster, ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups) {
        return plan(
                () -> new SchedulerRun(settings.scheduler(), Siblings.of(cluster))
                        .withPreemption(
                                cluster.budgets(),
                                victim -> isReplaced(victim)
                                        ? Optional.of(cluster.replacementOf(victim))
                                        : Optional.empty()),
                snapshot,
                pods,
                groups);
    }

    /** The same without Services and budgets, and as if every pod that has a controller were replaced by its like. */
    public Plan plan(ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups) {
        return plan(
                () -> new SchedulerRun(settings.scheduler(), Siblings.byLabels())
                        .withPreemption(
                                List.of(),
                                victim -> isReplaced(victim)
                                        ? Optional.of(victim.replacement(victim.name()))
                                        : Optional.empty()),
                snapshot,
                pods,
                groups);
    }

    private Plan plan(
            Supplier<SchedulerRun> scheduler,
            ClusterSnapshot snapshot,
            Collection<PodInfo> pods,
            Seq<NodeGroup> groups) {
        Vector<NodeGroup> sorted = Vector.ofAll(groups).sortBy(NodeGroup::name);
        return settings.assumesPacked() || pods.isEmpty()
                ? Planning.packed(snapshot, pods, sorted, settings)
                : ScheduledPlanning.plan(scheduler.get(), snapshot, pods, sorted, settings);
    }

    /** A pod that is terminating has been replaced already. */
    private static boolean isReplaced(PodInfo victim) {
        return victim.owner() != null && !victim.isMirror() && !victim.state().terminating();
    }
}
