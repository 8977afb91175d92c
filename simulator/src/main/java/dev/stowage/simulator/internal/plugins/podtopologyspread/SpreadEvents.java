package dev.stowage.simulator.internal.plugins.podtopologyspread;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events that change a constraint's counts or its domains. */
final class SpreadEvents {
    static final List<Subscription<?>> ALL = List.of(
            EventResource.BOUND_POD
                    .on(Action.ADD, Action.DELETE, Action.UPDATE_LABEL, Action.UPDATE_TERMINATING)
                    .wakesIf(SpreadEvents::changesACount),
            EventResource.NODE
                    .on(Action.ADD, Action.DELETE, Action.UPDATE_LABEL, Action.UPDATE_TAINT)
                    .wakesIf(SpreadEvents::changesADomain));

    private SpreadEvents() {}

    private static boolean changesACount(PodInfo pod, ClusterChange<PodInfo> change) {
        return change.object().namespace().equals(pod.namespace())
                && required(pod).anyMatch(constraint -> {
                    Predicate<PodInfo> counts = other -> !other.state().terminating()
                            && constraint.selector().matches(other.labels());
                    return change.starts(counts) || change.stops(counts);
                });
    }

    /** A node that does not count can still take the pod, so its label matters as well as whether it counts. */
    private static boolean changesADomain(PodInfo pod, ClusterChange<NodeSpec> change) {
        List<String> keys = required(pod).map(SpreadConstraint::topologyKey).toList();
        return required(pod).anyMatch(constraint -> {
            Topology topology = Topology.of(constraint, keys, pod.shape().nodeRules());
            return differs(change, topology::domainOf)
                    || differs(change, node -> node.labels().get(topology.key()));
        });
    }

    private static boolean differs(ClusterChange<NodeSpec> change, Function<NodeSpec, @Nullable String> domain) {
        return !Optional.ofNullable(change.before())
                .map(domain)
                .equals(Optional.ofNullable(change.after()).map(domain));
    }

    private static Stream<SpreadConstraint> required(PodInfo pod) {
        return pod.shape().podRules().spread().stream().filter(SpreadConstraint::required);
    }
}
