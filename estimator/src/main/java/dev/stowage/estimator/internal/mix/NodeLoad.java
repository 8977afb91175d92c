package dev.stowage.estimator.internal.mix;

/** One node of a {@link MixProblem}: the number of its kind, and the item of each pod on it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record NodeLoad(int kind, int[] items) {
    double worth(double[] values) {
        double sum = 0;
        for (int item : items) {
            sum += values[item];
        }
        return sum;
    }
}
