package dev.stowage.dra.internal;

import dev.stowage.dra.AllocationOutcome;

/** Ends a search with an outcome that is neither a solution nor the lack of one. */
final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient AllocationOutcome outcome;

    private Stop(AllocationOutcome outcome) {
        super(null, null, false, false);
        this.outcome = outcome;
    }

    static Stop failed(String message) {
        return new Stop(new AllocationOutcome.Failed(message));
    }

    static Stop undecided(String message) {
        return new Stop(new AllocationOutcome.Undecided(message));
    }

    AllocationOutcome outcome() {
        return outcome;
    }
}
