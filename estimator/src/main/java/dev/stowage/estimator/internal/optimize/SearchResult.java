package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.optimize.KeptNode;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.Vector;
import java.math.BigDecimal;

/**
 * What the search found. It holds on to no snapshot.
 *
 * @param nodes those of the input, by name
 * @param budgetsAreInDoubt whether the input has no PodDisruptionBudget, and cannot show that the cluster has none
 */
public record SearchResult(
        Vector<PricedNode> nodes,
        Vector<OptimizationStep> steps,
        Vector<KeptNode> kept,
        BigDecimal lowerBound,
        boolean budgetsAreInDoubt,
        boolean leavesPodsPending,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {
    public static SearchResult of(Cluster cluster, NodeGroups groups, Settings settings) {
        Baseline baseline = new Baseline(cluster, groups, settings);
        AllowedOfferings allowed = new AllowedOfferings(baseline);
        ResourcePrices prices = new ResourcePrices(baseline, allowed);
        StepSearch best = new Searches(baseline, TypeChoice.narrow(baseline, allowed, prices), prices).best();
        return new SearchResult(
                baseline.nodes(),
                best.cluster().steps(),
                new KeptReasons(baseline, best).all(),
                prices.lowerBound(),
                baseline.rules().budgetDoubt().isPresent(),
                !baseline.waiting().isEmpty(),
                baseline.notEvaluated(),
                baseline.warnings());
    }
}
