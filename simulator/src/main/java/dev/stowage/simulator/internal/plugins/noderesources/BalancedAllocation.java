package dev.stowage.simulator.internal.plugins.noderesources;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.Arrays;
import java.util.List;

/** Prefers the nodes whose resources the pod would leave evenly used: in newer versions, more so than it found them. */
public record BalancedAllocation(List<ScoredResource> resources) implements ScorePlugin {
    private static final int HALF = MAX_SCORE / 2;

    public BalancedAllocation {
        resources = List.copyOf(resources);
    }

    @Override
    public String name() {
        return "NodeResourcesBalancedAllocation";
    }

    @Override
    public void score(Request request, long[] scores) {
        ScoredDemand[] demands = ScoredDemand.of(request.pod().shape().requests(), resources);
        if (Arrays.stream(demands).allMatch(demand -> demand.wanted() == 0)) {
            return;
        }
        boolean byChange = request.cluster().objects().version().has(Behaviour.BALANCE_SCORED_BY_CHANGE);
        double[] before = new double[demands.length];
        double[] after = new double[demands.length];
        for (int i = 0; i < request.nodes().size(); i++) {
            NodeInfo node = request.nodes().get(i);
            int count = 0;
            for (ScoredDemand demand : demands) {
                double allocatable = (double) demand.allocatable(node);
                if (allocatable > 0) {
                    double requested = (double) demand.requested(node);
                    before[count] = Math.min(1, requested / allocatable);
                    after[count++] = Math.min(1, (requested + (double) demand.wanted()) / allocatable);
                }
            }
            int balance = balance(after, count);
            scores[i] = byChange ? HALF + (HALF + balance - balance(before, count)) / 2 : balance;
        }
    }

    private static int balance(double[] shares, int count) {
        return (int) ((1 - standardDeviation(shares, count)) * MAX_SCORE);
    }

    private static double standardDeviation(double[] shares, int count) {
        if (count <= 2) {
            return count < 2 ? 0 : Math.abs(shares[0] - shares[1]) / 2;
        }
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += shares[i];
        }
        double squares = 0;
        for (int i = 0; i < count; i++) {
            squares += (shares[i] - sum / count) * (shares[i] - sum / count);
        }
        return Math.sqrt(squares / count);
    }
}
