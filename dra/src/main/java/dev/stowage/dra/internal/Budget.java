package dev.stowage.dra.internal;

/** Counts how often a search looks at a device, and ends it when that is too often. */
final class Budget {
    private final long limit;
    private long spent;

    Budget(long limit) {
        this.limit = limit;
    }

    void spend(int steps) {
        spent += steps;
        if (spent > limit) {
            throw Stop.undecided("the search for devices gave up after " + limit + " steps");
        }
    }
}
