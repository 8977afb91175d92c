package dev.stowage.estimator.plan;

import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.Strategy;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Plans a scale-up across node groups. It places every pod that it can, higher priorities first, and then seeks the
 * lowest price or, without prices, the least waste. Immutable, and safe for several threads.
 */
public final class Planner {
    private final PlanSettings settings;

    /** With the scheduler's default plugins. */
    public Planner() {
        this(SchedulerPluginRunner.withDefaultPlugins());
    }

    public Planner(SchedulerPluginRunner runner) {
        this(new PlanSettings(
                runner,
                List.of(),
                Limiter.all(List.of()),
                Strategy.FIRST_FIT,
                Integer.MIN_VALUE,
                PlanSettings.Workloads.IN_PART));
    }

    private Planner(PlanSettings settings) {
        this.settings = settings;
    }

    /** Chooses one group at a time by this chain, as the Cluster Autoscaler does. An empty chain restores the search for the cheapest mix. */
    public Planner withExpanders(List<Expander> chain) {
        return new Planner(new PlanSettings(
                settings.runner(),
                List.copyOf(chain),
                settings.limiter(),
                settings.strategy(),
                settings.priorityCutoff(),
                settings.workloads()));
    }

    /** With one more limit, besides the groups' sizes and any given before. */
    public Planner withLimiter(Limiter limiter) {
        return new Planner(new PlanSettings(
                settings.runner(),
                settings.expanders(),
                Limiter.all(List.of(settings.limiter(), limiter)),
                settings.strategy(),
                settings.priorityCutoff(),
                settings.workloads()));
    }

    /**
     * With {@link Strategy#TIGHT}, also searches by patterns for a cheaper mix, and proves a minimum of the cost.
     *
     * @throws IllegalArgumentException for {@link Strategy#SCHEDULER}, which predicts a packing and seeks none
     */
    public Planner withStrategy(Strategy strategy) {
        if (strategy == Strategy.SCHEDULER) {
            throw new IllegalArgumentException(
                    "a plan is packed by first-fit or tight; the scheduler's strategy is for estimates");
        }
        return new Planner(new PlanSettings(
                settings.runner(),
                settings.expanders(),
                settings.limiter(),
                strategy,
                settings.priorityCutoff(),
                settings.workloads()));
    }

    /** Pods of a lower priority than this may use room that is free, but no node is added for them. */
    public Planner withExpendablePodsPriorityCutoff(int priority) {
        return new Planner(new PlanSettings(
                settings.runner(),
                settings.expanders(),
                settings.limiter(),
                settings.strategy(),
                priority,
                settings.workloads()));
    }

    /** Adds nodes for a workload only if all its pending pods then have one. */
    public Planner allOrNothing() {
        return new Planner(new PlanSettings(
                settings.runner(),
                settings.expanders(),
                settings.limiter(),
                settings.strategy(),
                settings.priorityCutoff(),
                PlanSettings.Workloads.WHOLE));
    }

    /** For the cluster's pending pods and all its groups. */
    public Plan plan(Cluster cluster) {
        return plan(cluster, NodeGroups.of(cluster));
    }

    public Plan plan(Cluster cluster, NodeGroups groups) {
        Plan plan = plan(cluster.snapshot(), cluster.pendingPods(), groups.all());
        return new Plan(
                plan.scaleUps(),
                plan.costLowerBound(),
                plan.fitOnExisting(),
                plan.placements(),
                plan.unplaced(),
                plan.upcomingNodes(),
                plan.alone(),
                Vector.ofAll(cluster.gatedPods()),
                plan.notEvaluated(),
                Vector.ofAll(cluster.warnings()).appendAll(groups.warnings()).appendAll(plan.warnings()));
    }

    /** For any pods that are on no node and have no gates. The snapshot is left as it was found. */
    public Plan plan(ClusterSnapshot snapshot, Collection<PodInfo> pods, Seq<NodeGroup> groups) {
        if (pods.isEmpty()) {
            return new Plan(
                    Vector.empty(),
                    Optional.empty(),
                    Vector.empty(),
                    Vector.empty(),
                    Vector.empty(),
                    Vector.empty(),
                    Vector.empty(),
                    Vector.empty(),
                    Vector.empty(),
                    Vector.empty());
        }
        return snapshot.tryOut(
                () -> new Planning(snapshot, pods, Vector.ofAll(groups).sortBy(NodeGroup::name), settings).run());
    }
}
