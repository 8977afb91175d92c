package dev.stowage.estimator.internal.offerings;

import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.List;
import java.util.stream.Stream;

/** The topology keys of a pod's required rules about other pods. */
public final class Topologies {
    private Topologies() {}

    /** The keys whose domains can hold several nodes, such as the zone's. */
    public static List<String> beyondHost(PodInfo pod) {
        PodRules rules = pod.shape().podRules();
        if (rules.equals(PodRules.NONE)) {
            return List.of();
        }
        return Stream.concat(
                        Stream.concat(rules.affinity().stream(), rules.antiAffinity().stream())
                                .map(AffinityTerm::topologyKey),
                        spreadOver(pod).stream())
                .filter(key -> !key.equals(Labels.HOSTNAME))
                .distinct()
                .toList();
    }

    /** The keys of the pod's required spread constraints. */
    public static List<String> spreadOver(PodInfo pod) {
        List<SpreadConstraint> spread = pod.shape().podRules().spread();
        return spread.isEmpty()
                ? List.of()
                : spread.stream()
                        .filter(SpreadConstraint::required)
                        .map(SpreadConstraint::topologyKey)
                        .toList();
    }
}
