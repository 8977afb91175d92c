package dev.stowage.dra.internal;

import dev.stowage.dra.AllocationOutcome;

/** Ends a search with an outcome that is neither a solution nor the lack of one. */
final class SearchStopped extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient AllocationOutcome outcome;

    private SearchStopped(AllocationOutcome outcome) {
        super(null, null, false, false);
        this.outcome = outcome;
    }

    static SearchStopped failed(String message) {
        return new SearchStopped(new AllocationOutcome.Failed(message));
    }

    static SearchStopped undecided(String message) {
        return new SearchStopped(new AllocationOutcome.Undecided(message));
    }

    AllocationOutcome outcome() {
        return outcome;
    }
}
