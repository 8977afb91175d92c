package dev.stowage.estimator;

/** How pods are packed onto new nodes. Under each, every placement passes the scheduler's filters. */
public enum Strategy {
    /** Decreasing first-fit, in the best of a few orders. */
    FIRST_FIT,
    /** A search for the fewest nodes, which never ends worse than first-fit. The default scheduler may need more. */
    TIGHT,
    /** The scheduler's own choices, with its scores, when all the new nodes arrive at once. */
    SCHEDULER
}
