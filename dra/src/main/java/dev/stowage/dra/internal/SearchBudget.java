package dev.stowage.dra.internal;

/** Counts how often a search looks at a device, and ends it when that is too often. */
final class SearchBudget {
    private final long limit;
    private long spent;

    SearchBudget(long limit) {
        this.limit = limit;
    }

    void spend(int steps) {
        spent += steps;
        if (spent > limit) {
            throw SearchStopped.undecided("the search for devices gave up after " + limit + " steps");
        }
    }
}
