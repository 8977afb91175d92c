package dev.stowage.snapshot.model;

import java.util.List;
import java.util.stream.Stream;

/** Where a pod must or would like to be, relative to other pods. */
public record PodRules(
        List<AffinityTerm> affinity,
        List<AffinityTerm> antiAffinity,
        List<Preference> preferred,
        List<SpreadConstraint> spread) {
    public static final PodRules NONE = new PodRules(List.of(), List.of(), List.of(), List.of());

    /** A preferred term. The weight is negative for anti-affinity. */
    public record Preference(int weight, AffinityTerm term) {}

    public boolean hasHardSpread() {
        return spread.stream().anyMatch(SpreadConstraint::required);
    }

    /** Whether other pods, by coming or going elsewhere, can open a node that these rules close now. */
    public boolean reachAcrossNodes() {
        return !affinity.isEmpty()
                || hasHardSpread()
                || antiAffinity.stream().anyMatch(term -> !term.topologyKey().equals(Labels.HOSTNAME));
    }

    /** The selectors of the rules that must hold. */
    public Stream<Selector> requiredSelectors() {
        return Stream.concat(
                Stream.concat(affinity.stream(), antiAffinity.stream()).map(AffinityTerm::selector),
                spread.stream().filter(SpreadConstraint::required).map(SpreadConstraint::selector));
    }
}
