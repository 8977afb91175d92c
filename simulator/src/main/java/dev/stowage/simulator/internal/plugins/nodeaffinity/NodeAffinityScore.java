package dev.stowage.simulator.internal.plugins.nodeaffinity;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.Scores;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import java.util.List;

/**
 * NodeAffinity's score: the weights of the preferred terms that a node matches.
 *
 * @param added the terms that the profile gives every pod
 */
public record NodeAffinityScore(List<NodeRules.Preference> added) implements ScorePlugin {
    public NodeAffinityScore {
        added = List.copyOf(added);
    }

    @Override
    public String name() {
        return "NodeAffinity";
    }

    @Override
    public void score(Request request, long[] scores) {
        List<NodeRules.Preference> own = request.pod().shape().nodeRules().preferred();
        if (!own.isEmpty() || !added.isEmpty()) {
            own.forEach(preference -> add(preference, request.nodes(), scores));
            added.forEach(preference -> add(preference, request.nodes(), scores));
            Scores.scaleToHighest(scores, request.nodes().size());
        }
    }

    private static void add(NodeRules.Preference preference, List<NodeInfo> nodes, long[] scores) {
        for (int i = 0; preference.weight() > 0 && i < nodes.size(); i++) {
            if (preference.term().matches(nodes.get(i).name(), nodes.get(i).labels())) {
                scores[i] += preference.weight();
            }
        }
    }
}
