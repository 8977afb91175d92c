package dev.stowage.simulator.internal.plugins.noderesources;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.List;

/** NodeResourcesFit's score: the weighted mean of what a strategy gives each resource once the pod is on the node. */
public record ResourceScore(ScoringStrategy strategy, List<ScoredResource> resources) implements ScorePlugin {
    public ResourceScore {
        resources = List.copyOf(resources);
    }

    @Override
    public String name() {
        return "NodeResourcesFit";
    }

    @Override
    public void score(Request request, long[] scores) {
        ScoredDemand[] demands = ScoredDemand.of(request.pod().shape().nonZeroRequests(), resources);
        for (int i = 0; i < request.nodes().size(); i++) {
            scores[i] = score(demands, request.nodes().get(i));
        }
    }

    /** The ratio strategy has its own mean: it leaves out the resources that score zero, and rounds to the nearest. */
    private long score(ScoredDemand[] demands, NodeInfo node) {
        boolean ratio = strategy instanceof ScoringStrategy.RequestedToCapacityRatio;
        int sum = 0;
        int weights = 0;
        for (ScoredDemand demand : demands) {
            long allocatable = demand.allocatable(node);
            if (allocatable > 0) {
                long held = Math.min(allocatable, demand.requestedNonZero(node));
                int score = (int) strategy.score(held + Math.min(allocatable - held, demand.wanted()), allocatable);
                sum += score * demand.weight();
                weights += ratio && score == 0 ? 0 : demand.weight();
            }
        }
        return weights == 0 ? 0 : ratio ? Math.round((double) sum / weights) : sum / weights;
    }
}
