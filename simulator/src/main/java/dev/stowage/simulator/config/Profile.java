package dev.stowage.simulator.config;

import dev.stowage.simulator.framework.ScorePlugin;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * How one profile chooses among the nodes that pass its filters, and what it does when none does.
 *
 * @param percentageOfNodesToScore empty to let the share fall as the cluster grows
 * @param preemption empty if DefaultPreemption is disabled
 */
public record Profile(List<Score> scores, OptionalInt percentageOfNodesToScore, Optional<Preemption> preemption) {
    private static final int FEWEST_NODES_TO_FIND = 100;

    /** A score plugin and its weight. */
    public record Score(ScorePlugin plugin, int weight) {}

    /** Preemption stops looking when it has this many nodes to choose from: the larger of a percentage and a number. */
    public record Preemption(int minCandidateNodesPercentage, int minCandidateNodesAbsolute) {}

    public Profile {
        scores = List.copyOf(scores);
    }

    /** How many feasible nodes end the search in a cluster of this size. */
    public int nodesToFind(int nodeCount) {
        if (scores.isEmpty()) {
            return 1;
        }
        long percentage = percentageOfNodesToScore.orElse(Math.max(5, 50 - nodeCount / 125));
        return (int) Math.max(FEWEST_NODES_TO_FIND, nodeCount * percentage / 100);
    }

    Profile with(Score score) {
        return new Profile(
                Stream.concat(scores.stream(), Stream.of(score)).toList(), percentageOfNodesToScore, preemption);
    }
}
