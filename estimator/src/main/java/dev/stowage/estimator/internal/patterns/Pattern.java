package dev.stowage.estimator.internal.patterns;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pods of one node: a count for each class, on the kind of node with this number. */
public final class Pattern {
    private final int kind;
    private final int[] counts;

    /** Takes the array over. */
    public Pattern(int kind, int[] counts) {
        this.kind = kind;
        this.counts = counts;
    }

    public int kind() {
        return kind;
    }

    public int count(int podClass) {
        return counts[podClass];
    }

    boolean isEmpty() {
        return IntStream.of(counts).allMatch(count -> count == 0);
    }

    double value(double[] prices) {
        double value = 0;
        for (int i = 0; i < counts.length; i++) {
            value += prices[i] * counts[i];
        }
        return value;
    }

    /** Without the pods that are not wanted. */
    Pattern cappedAt(int[] wanted) {
        int[] capped = new int[counts.length];
        Arrays.setAll(capped, i -> Math.min(counts[i], wanted[i]));
        return new Pattern(kind, capped);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Pattern that && kind == that.kind && Arrays.equals(counts, that.counts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(counts) + kind;
    }
}
