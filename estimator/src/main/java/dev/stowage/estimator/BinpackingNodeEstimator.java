package dev.stowage.estimator;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.GrowthWarnings;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.search.GroupEstimates;
import dev.stowage.estimator.internal.search.Tight;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.function.Supplier;

/**
 * Estimates how many new nodes of each group, taken alone, would fit the pending pods. It first places what fits on the
 * nodes that exist or are starting, by priority. Immutable, and safe for several threads; groups are packed in parallel on the common
 * pool, which never changes the answer.
 */
public final class BinpackingNodeEstimator {
    private final Settings settings;

    /** With the default settings. */
    public BinpackingNodeEstimator() {
        this(Settings.defaults());
    }

    /** With other filters, such as a user's own, and the default scores. */
    public BinpackingNodeEstimator(SchedulerPluginRunner runner) {
        this(Settings.defaults().withRunner(runner));
    }

    public BinpackingNodeEstimator(SchedulerConfiguration scheduler) {
        this(Settings.defaults().withScheduler(scheduler));
    }

    public BinpackingNodeEstimator(Settings settings) {
        this.settings = settings;
    }

    /** See {@link Settings#withStrategy}. */
    public BinpackingNodeEstimator withStrategy(Strategy strategy) {
        return new BinpackingNodeEstimator(settings.withStrategy(strategy));
    }

    /** See {@link Settings#withOrderer}. */
    public BinpackingNodeEstimator withOrderer(PodOrderer orderer) {
        return new BinpackingNodeEstimator(settings.withOrderer(orderer));
    }

    /** See {@link Settings#withLimiter}. */
    public BinpackingNodeEstimator withLimiter(Limiter limiter) {
        return new BinpackingNodeEstimator(settings.withLimiter(limiter));
    }

    /** See {@link Settings#withStepBudget}. */
    public BinpackingNodeEstimator withStepBudget(long steps) {
        return new BinpackingNodeEstimator(settings.withStepBudget(steps));
    }

    /** See {@link Settings#withExpendablePodsPriorityCutoff}. */
    public BinpackingNodeEstimator withExpendablePodsPriorityCutoff(int priority) {
        return new BinpackingNodeEstimator(settings.withExpendablePodsPriorityCutoff(priority));
    }

    /** For the cluster's pending pods and all its groups. */
    public Estimate estimate(Cluster cluster) {
        return estimate(cluster, NodeGroups.of(cluster));
    }

    public Estimate estimate(Cluster cluster, NodeGroups groups) {
        return estimateBest(cluster, groups, Integer.MAX_VALUE);
    }

    /**
     * The same, but quick among hundreds of groups. The answer has the best {@code count} groups by {@link
     * GroupEstimate#BEST_FIRST}, and may lack any other.
     *
     * @throws IllegalArgumentException if the count is below 1
     */
    public Estimate estimateBest(Cluster cluster, NodeGroups groups, int count) {
        if (count < 1) {
            throw new IllegalArgumentException("the count of groups must be at least 1, not " + count);
        }
        Estimate estimate = new BinpackingNodeEstimator(settings.at(cluster))
                .estimate(cluster.snapshot(), cluster.pendingPods(), groups.all(), count, () -> Siblings.of(cluster));
        Vector<String> warnings =
                Vector.ofAll(cluster.warnings()).appendAll(groups.warnings()).appendAll(estimate.warnings());
        return new Estimate(
                estimate.fitOnExisting(),
                estimate.groups(),
                Vector.ofAll(cluster.gatedPods()),
                estimate.notEvaluated(),
                warnings);
    }

    /** For any pods that are on no node and have no gates. The snapshot is left as it was found. */
    public Estimate estimate(ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups) {
        return estimate(snapshot, pods, groups, Integer.MAX_VALUE, Siblings::byLabels);
    }

    private Estimate estimate(
            ClusterSnapshot snapshot,
            Collection<PodInfo> pods,
            Seq<NodeGroup> groups,
            int count,
            Supplier<Siblings> siblings) {
        Backlog backlog;
        FrozenSnapshot state;
        Fork fork = snapshot.fork();
        try (fork) {
            backlog = Backlog.afterExistingNodes(snapshot, pods, groups, settings);
            state = snapshot.freeze();
        }
        Vector<GroupEstimate> estimates =
                GroupEstimates.best(count, state, backlog, groups, settings, Lazy.of(siblings));
        Vector<NotEvaluated> anywhere =
                backlog.notEvaluated().appendAll(estimates.flatMap(GroupEstimate::notEvaluated));
        Vector<String> warnings = backlog.warnings()
                .appendAll(NotEvaluated.partialDumpWarning(anywhere).stream().toList())
                .appendAll(GrowthWarnings.of(
                        estimates.filter(estimate -> estimate.nodes() > 0).map(GroupEstimate::group)));
        if (settings.strategy() == Strategy.TIGHT && estimates.exists(estimate -> estimate.nodes() > 1)) {
            warnings = warnings.append(Tight.CAVEAT);
        }
        return new Estimate(backlog.placed(), estimates, Vector.empty(), backlog.notEvaluated(), warnings);
    }
}
