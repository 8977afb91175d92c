package dev.stowage.simulator.framework;

/** What happened to an object. Every update is an {@link #UPDATE}, and also each of the finer kinds that describes it. */
public enum Action {
    ADD,
    DELETE,
    UPDATE,
    /** A node's or a bound pod's labels changed. */
    UPDATE_LABEL,
    /** A node's taints changed, or it was cordoned or uncordoned. */
    UPDATE_TAINT,
    UPDATE_ALLOCATABLE,
    /** A node's declared features changed. */
    UPDATE_FEATURES,
    /** A node's CSINode came, went or changed. */
    UPDATE_CSI_DRIVERS,
    /** A bound pod holds less of some resource than it did. */
    UPDATE_SCALE_DOWN,
    /** A bound pod began to terminate. */
    UPDATE_TERMINATING
}
