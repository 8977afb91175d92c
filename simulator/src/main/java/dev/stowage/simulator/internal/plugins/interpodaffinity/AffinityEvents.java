package dev.stowage.simulator.internal.plugins.interpodaffinity;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.Selector;
import java.util.List;
import java.util.function.Predicate;

/** The events that can bring a pod its partner or take away what it must avoid. */
final class AffinityEvents {
    static final List<Subscription<?>> ALL = List.of(
            EventResource.BOUND_POD
                    .on(Action.ADD, Action.UPDATE_LABEL, Action.DELETE)
                    .wakesIf(AffinityEvents::matters),
            EventResource.NODE
                    .on(Action.ADD)
                    .wakesIf((pod, change) -> pod.shape().podRules().affinity().stream()
                            .allMatch(term -> change.object().labels().has(term.topologyKey()))),
            // Any label may be the topology key of some placed pod's anti-affinity.
            EventResource.NODE.on(Action.UPDATE_LABEL).wakesAll(),
            EventResource.NAMESPACE.on().wakesAll());

    private AffinityEvents() {}

    private static boolean matters(PodInfo pod, ClusterChange<PodInfo> change) {
        PodRules rules = pod.shape().podRules();
        Predicate<PodInfo> isPartner = other -> !rules.affinity().isEmpty()
                && rules.affinity().stream().allMatch(term -> maySelect(term, other, change));
        // When the last partner goes, a pod that matches its own terms may start the group again anywhere.
        return change.starts(isPartner)
                || (change.stops(isPartner) && isPartner.test(pod))
                || rules.antiAffinity().stream().anyMatch(term -> change.stops(other -> maySelect(term, other, change)))
                || change.stops(other -> other.shape().podRules().antiAffinity().stream()
                        .anyMatch(term -> maySelect(term, pod, change)));
    }

    private static boolean maySelect(AffinityTerm term, PodInfo pod, ClusterChange<?> change) {
        return term.selector().matches(pod.labels())
                && (term.namespaces().contains(pod.namespace())
                        || change.objects()
                                .map(objects ->
                                        term.namespaceSelector().matches(objects.namespaceLabels(pod.namespace())))
                                .orElse(!term.namespaceSelector().equals(Selector.NOTHING)));
    }
}
