package dev.stowage.estimator.plan;

import java.util.Collection;

/** One node of a {@link Model}: an offer, and the item of each pod on it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record Load(Offer offer, int[] items) {
    static long cost(Collection<Load> loads) {
        return loads.stream().mapToLong(load -> load.offer.cost).sum();
    }

    double worth(double[] values) {
        double sum = 0;
        for (int item : items) {
            sum += values[item];
        }
        return sum;
    }
}
