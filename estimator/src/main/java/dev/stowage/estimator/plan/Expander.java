package dev.stowage.estimator.plan;

/** The Cluster Autoscaler's ways to choose one group at a time. In a chain, each decides the ties of the one before. */
public enum Expander {
    /** The smallest idle share of CPU, memory and devices on the new nodes. */
    LEAST_WASTE,
    /** The most pods placed. */
    MOST_PODS,
    /** The fewest new nodes. */
    LEAST_NODES,
    /** The lowest price for what the placed pods request. */
    PRICE,
    /** The highest {@code priority} of a group. */
    PRIORITY
}
