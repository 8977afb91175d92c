package dev.stowage.snapshot.internal;

import dev.stowage.snapshot.model.PodState;

/** Rules about a pod's state that a loaded cluster and a live one must share. */
public final class PodStates {
    private PodStates() {}

    /** Whether the pod neither holds room nor asks for any: it has finished, or is terminating on no node. */
    public static boolean isOver(PodState state) {
        return state.phase() == PodState.Phase.FINISHED || (state.nodeName() == null && state.terminating());
    }
}
