package dev.stowage.snapshot;

/** An open fork of a {@link ClusterSnapshot}. Closing it reverts its changes, unless it was committed. */
public final class Fork implements AutoCloseable {
    private final ClusterSnapshot snapshot;
    private boolean open = true;

    Fork(ClusterSnapshot snapshot) {
        this.snapshot = snapshot;
    }

    /**
     * Keeps the changes. A fork around this one can still revert them.
     *
     * @throws IllegalStateException if this is not the innermost open fork
     */
    public void commit() {
        snapshot.commit(this);
        open = false;
    }

    /**
     * Undoes the changes.
     *
     * @throws IllegalStateException if this is not the innermost open fork
     */
    public void revert() {
        snapshot.revert(this);
        open = false;
    }

    @Override
    public void close() {
        if (open) {
            revert();
        }
    }
}
