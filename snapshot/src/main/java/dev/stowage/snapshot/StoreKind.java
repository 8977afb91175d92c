package dev.stowage.snapshot;

/** How a snapshot holds its state. Both kinds give the same answers. */
public enum StoreKind {
    /** An array and an undo log: the fast one, and the default. */
    DELTA,
    /** A stack of persistent states: the plain one, to check the other against. */
    BASIC;

    SnapshotStore create() {
        return this == DELTA ? new DeltaSnapshotStore() : new BasicSnapshotStore();
    }
}
