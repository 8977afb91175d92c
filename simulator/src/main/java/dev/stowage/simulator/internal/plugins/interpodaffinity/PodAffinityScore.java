package dev.stowage.simulator.internal.plugins.interpodaffinity;

import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import java.util.List;

/**
 * InterPodAffinity's score: in each domain, the weights of the pod's preferred terms for the pods there, and of their
 * terms for it.
 *
 * @param hardPodAffinityWeight what a placed pod's required affinity for this one counts
 */
public record PodAffinityScore(int hardPodAffinityWeight, Scope scope) implements ScorePlugin {
    private static final PodIndex.Key<PlacedTerms> REQUIRED =
            PlacedTerms.keyFor(pod -> pod.shape().podRules().affinity());
    private static final PodIndex.Key<PlacedTerms> PREFERRED = PlacedTerms.keyFor(
            pod -> preferred(pod).isEmpty()
                    ? List.of()
                    : preferred(pod).stream().map(PodRules.Preference::term).toList(),
            (pod, position) -> preferred(pod).get(position).weight());

    /** Which pods are scored. */
    public enum Scope {
        ALL_PODS,
        /** What {@code ignorePreferredTermsOfExistingPods} asks for. */
        PODS_WITH_PREFERENCES
    }

    private static List<PodRules.Preference> preferred(PodInfo pod) {
        return pod.shape().podRules().preferred();
    }

    @Override
    public String name() {
        return "InterPodAffinity";
    }

    @Override
    public void score(Request request, long[] scores) {
        PodInfo pod = request.pod();
        SnapshotView cluster = request.cluster();
        if (scope == Scope.PODS_WITH_PREFERENCES && preferred(pod).isEmpty()) {
            return;
        }
        for (PodRules.Preference preference : preferred(pod)) {
            AffinityTerm term = preference.term();
            SelectedPods selected =
                    new SelectedPods(List.of(SelectedPods.Clause.of(term, cluster)), term.topologyKey());
            add(term, cluster.index(selected).pods(), preference.weight(), request.nodes(), scores);
        }
        for (PlacedTerms.Reach reach : cluster.index(REQUIRED).selecting(pod, cluster.objects())) {
            add(reach.term(), reach.domains(), hardPodAffinityWeight, request.nodes(), scores);
        }
        for (PlacedTerms.Reach reach : cluster.index(PREFERRED).selecting(pod, cluster.objects())) {
            add(reach.term(), reach.domains(), 1, request.nodes(), scores);
        }
        stretch(scores, request.nodes().size());
    }

    private static void add(
            AffinityTerm term, Counts<String> byDomain, long weight, List<NodeInfo> nodes, long[] scores) {
        for (int i = 0; byDomain.distinct() > 0 && i < nodes.size(); i++) {
            scores[i] += weight * byDomain.of(nodes.get(i).labels().get(term.topologyKey()));
        }
    }

    /** The lowest becomes 0 and the highest the maximum. */
    private static void stretch(long[] scores, int count) {
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            lowest = Math.min(lowest, scores[i]);
            highest = Math.max(highest, scores[i]);
        }
        for (int i = 0; i < count; i++) {
            scores[i] = highest == lowest
                    ? 0
                    : (long) (MAX_SCORE * ((double) (scores[i] - lowest) / (double) (highest - lowest)));
        }
    }
}
