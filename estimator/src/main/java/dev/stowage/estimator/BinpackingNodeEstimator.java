package dev.stowage.estimator;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.ZoneWarning;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.estimator.internal.packing.PackingProblem;
import dev.stowage.estimator.internal.packing.PackingSettings;
import dev.stowage.estimator.internal.packing.PackingStrategy;
import dev.stowage.estimator.internal.packing.Tight;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * Estimates how many new nodes of each group, taken alone, would fit the pending pods. It first places what fits on the
 * nodes that exist, by priority. Immutable, and safe for several threads; groups are packed in parallel on the common
 * pool, which never changes the answer.
 */
public final class BinpackingNodeEstimator {
    private final SchedulerConfiguration scheduler;
    private final PackingSettings settings;
    private final Strategy strategy;
    private final int priorityCutoff;

    /** With the scheduler's default plugins. */
    public BinpackingNodeEstimator() {
        this(SchedulerConfiguration.defaults());
    }

    /** With other filters, such as a user's own, and the default scores. */
    public BinpackingNodeEstimator(SchedulerPluginRunner runner) {
        this(SchedulerConfiguration.defaults().withRunner(runner));
    }

    public BinpackingNodeEstimator(SchedulerConfiguration scheduler) {
        this(
                scheduler,
                new PackingSettings(
                        scheduler.runner(),
                        PodOrderer.decreasing(),
                        Limiter.groupSize(),
                        PackingSettings.DEFAULT_STEPS),
                Strategy.FIRST_FIT,
                Integer.MIN_VALUE);
    }

    private BinpackingNodeEstimator(
            SchedulerConfiguration scheduler, PackingSettings settings, Strategy strategy, int priorityCutoff) {
        this.scheduler = scheduler;
        this.settings = settings;
        this.strategy = strategy;
        this.priorityCutoff = priorityCutoff;
    }

    public BinpackingNodeEstimator withStrategy(Strategy other) {
        return new BinpackingNodeEstimator(scheduler, settings, other, priorityCutoff);
    }

    public BinpackingNodeEstimator withOrderer(PodOrderer orderer) {
        return with(new PackingSettings(settings.runner(), orderer, settings.limiter(), settings.steps()));
    }

    /** With one more limit, besides the groups' sizes and any given before. */
    public BinpackingNodeEstimator withLimiter(Limiter limiter) {
        return with(new PackingSettings(
                settings.runner(),
                settings.orderer(),
                Limiter.all(List.of(settings.limiter(), limiter)),
                settings.steps()));
    }

    /** Allows so many checks of a pod against a node, for the existing nodes and for each group. Pods that it cuts off are not evaluated. */
    public BinpackingNodeEstimator withStepBudget(long steps) {
        return with(new PackingSettings(settings.runner(), settings.orderer(), settings.limiter(), steps));
    }

    /** Pods of a lower priority than this may use room that is free, but no node is added for them. */
    public BinpackingNodeEstimator withExpendablePodsPriorityCutoff(int priority) {
        return new BinpackingNodeEstimator(scheduler, settings, strategy, priority);
    }

    private BinpackingNodeEstimator with(PackingSettings changed) {
        return new BinpackingNodeEstimator(scheduler, changed, strategy, priorityCutoff);
    }

    /** For the cluster's pending pods and all its groups. */
    public Estimate estimate(Cluster cluster) {
        return estimate(cluster, NodeGroups.of(cluster));
    }

    public Estimate estimate(Cluster cluster, NodeGroups groups) {
        Estimate estimate =
                estimate(cluster.snapshot(), cluster.pendingPods(), groups.all(), () -> Siblings.of(cluster));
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
        return estimate(snapshot, pods, groups, Siblings::byLabels);
    }

    private Estimate estimate(
            ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups, Supplier<Siblings> siblings) {
        Backlog backlog =
                snapshot.tryOut(() -> Backlog.afterExistingNodes(snapshot, pods, groups, settings, priorityCutoff));
        PackingStrategy packer = PackingStrategy.of(strategy, scheduler, siblings);
        Vector<GroupEstimate> estimates = Vector.ofAll(groups.toJavaList().parallelStream()
                .map(group -> new PackingProblem(backlog.state().open(), group, backlog.classes(), settings)
                        .solve(packer, backlog.hopeless()))
                .toList());
        Vector<NotEvaluated> anywhere =
                backlog.notEvaluated().appendAll(estimates.flatMap(GroupEstimate::notEvaluated));
        Vector<String> warnings = backlog.warnings()
                .appendAll(NotEvaluated.partialDumpWarning(anywhere).stream().toList())
                .appendAll(estimates
                        .filter(estimate -> estimate.nodes() > 0)
                        .flatMap(estimate -> ZoneWarning.of(estimate.group())));
        if (strategy == Strategy.TIGHT && estimates.exists(estimate -> estimate.nodes() > 1)) {
            warnings = warnings.append(Tight.CAVEAT);
        }
        return new Estimate(backlog.placed(), estimates, Vector.empty(), backlog.notEvaluated(), warnings);
    }
}
