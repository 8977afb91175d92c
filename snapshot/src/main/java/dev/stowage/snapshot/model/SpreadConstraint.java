package dev.stowage.snapshot.model;

/**
 * A topology spread constraint, with {@code matchLabelKeys} merged into its selector. It is {@code required} when its
 * {@code whenUnsatisfiable} is {@code DoNotSchedule}.
 */
public record SpreadConstraint(
        String topologyKey,
        int maxSkew,
        int minDomains,
        Selector selector,
        boolean required,
        boolean honoursNodeAffinity,
        boolean honoursTaints) {}
