package dev.stowage.estimator.internal.mix;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One node of a {@link MixProblem}: the number of its kind, and the item of each pod on it. Nobody changes the array. */
@SuppressWarnings("ArrayRecordComponent") // It is compared by its contents.
public record NodeLoad(int kind, int[] items) {
    double worth(double[] values) {
        double sum = 0;
        for (int item : items) {
            sum += values[item];
        }
        return sum;
    }

    /** With its items sorted, and no more pods of each than are wanted. */
    NodeLoad cappedAt(int[] wanted) {
        int[] sorted = items.clone();
        Arrays.sort(sorted);
        int[] kept = new int[sorted.length];
        int size = 0;
        for (int i = 0, same = 0; i < sorted.length; i++) {
            same = i > 0 && sorted[i] == sorted[i - 1] ? same + 1 : 1;
            if (same <= wanted[sorted[i]]) {
                kept[size++] = sorted[i];
            }
        }
        return new NodeLoad(kind, Arrays.copyOf(kept, size));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NodeLoad that && kind == that.kind && Arrays.equals(items, that.items);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(items) + kind;
    }
}
