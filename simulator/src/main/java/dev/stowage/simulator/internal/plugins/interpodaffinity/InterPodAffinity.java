package dev.stowage.simulator.internal.plugins.interpodaffinity;

import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.plugins.interpodaffinity.SelectedPods.ByDomain;
import dev.stowage.simulator.internal.plugins.interpodaffinity.SelectedPods.Clause;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks a pod's required affinity and anti-affinity, and the anti-affinity of the pods that are placed. */
public final class InterPodAffinity implements BuiltInFilter {
    /** The label keys by which placed pods keep others away. */
    public static Stream<String> keysSelectedByPlacedPods(SnapshotView cluster) {
        return cluster.index(PlacedTerms.ANTI_AFFINITY).selectedKeys();
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        PodRules rules = pod.shape().podRules();
        List<PlacedTerms.Reach> repelling =
                cluster.index(PlacedTerms.ANTI_AFFINITY).selecting(pod, cluster.objects());
        if (repelling.isEmpty()
                && rules.affinity().isEmpty()
                && rules.antiAffinity().isEmpty()) {
            return ClassWideFilter.SKIP_RUN;
        }
        List<ByDomain> avoided = new ArrayList<>();
        for (AffinityTerm term : rules.antiAffinity()) {
            avoided.add(cluster.index(new SelectedPods(List.of(Clause.of(term, cluster)), term.topologyKey())));
        }
        if (rules.affinity().isEmpty()) {
            return new AffinityFilter(List.of(), false, avoided, repelling, cluster);
        }
        // One placed pod must match all the affinity terms, so each term's index has the clauses of all.
        List<Clause> all =
                rules.affinity().stream().map(term -> Clause.of(term, cluster)).toList();
        List<ByDomain> sought = rules.affinity().stream()
                .map(term -> cluster.index(new SelectedPods(all, term.topologyKey())))
                .toList();
        Labels namespace = cluster.objects().namespaceLabels(pod.namespace());
        boolean firstOfItsKind = sought.stream().allMatch(index -> index.pods().distinct() == 0)
                && rules.affinity().stream().allMatch(term -> term.selects(pod, namespace));
        return new AffinityFilter(sought, firstOfItsKind, avoided, repelling, cluster);
    }

    @Override
    public List<Subscription<?>> events() {
        return AffinityEvents.ALL;
    }
}
