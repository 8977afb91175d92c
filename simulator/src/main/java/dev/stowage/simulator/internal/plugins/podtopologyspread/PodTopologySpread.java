package dev.stowage.simulator.internal.plugins.podtopologyspread;

import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.ArrayList;
import java.util.List;

/** Keeps the matching pods of each domain within {@code maxSkew} of the emptiest domain's. */
public final class PodTopologySpread implements BuiltInFilter {
    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        List<SpreadConstraint> constraints = pod.shape().podRules().spread();
        if (constraints.isEmpty()) {
            return ClassWideFilter.SKIP_CLASS;
        }
        List<String> keys = new ArrayList<>(constraints.size());
        for (SpreadConstraint constraint : constraints) {
            if (constraint.required()) {
                keys.add(constraint.topologyKey());
            }
        }
        List<SpreadFilter.Limit> limits = new ArrayList<>();
        for (SpreadConstraint constraint : constraints) {
            if (constraint.required()) {
                Topology topology = Topology.of(constraint, keys, pod.shape().nodeRules());
                Counts<String> domains = cluster.index(topology).nodes();
                MatchingPods.Spread spread =
                        cluster.index(new MatchingPods(topology, pod.namespace(), constraint.selector()));
                int minimum = domains.distinct() < constraint.minDomains() ? 0 : spread.minimum(domains.distinct());
                int self = constraint.selector().matches(pod.labels()) ? 1 : 0;
                limits.add(new SpreadFilter.Limit(
                        constraint, domains, spread.pods(), minimum, (long) minimum + constraint.maxSkew() - self));
            }
        }
        return limits.isEmpty() ? ClassWideFilter.SKIP_CLASS : new SpreadFilter(limits);
    }

    @Override
    public List<Subscription<?>> events() {
        return SpreadEvents.ALL;
    }
}
