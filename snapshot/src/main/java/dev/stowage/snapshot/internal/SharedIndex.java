package dev.stowage.snapshot.internal;

/**
 * An index that is built once for a frozen snapshot, and read by all snapshots that are opened from it, on any thread. One that
 * has to update it does so in a copy. So reading must not change it.
 */
public interface SharedIndex {
    /** An equal index of the same class, for much less than building it. This one never changes afterwards. */
    SharedIndex copy();
}
