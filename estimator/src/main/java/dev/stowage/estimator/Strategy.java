package dev.stowage.estimator;

/** How pods are packed onto new nodes. Under each, every placement passes the scheduler's filters. */
public enum Strategy {
    /** Decreasing first-fit, in the best of a few orders. */
    FIRST_FIT
}
