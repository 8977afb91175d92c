package dev.stowage.simulator.internal;

import dev.stowage.simulator.framework.ScorePlugin;

/** Scales raw scores to the range from 0 to {@link ScorePlugin#MAX_SCORE}. */
public final class Scores {
    private Scores() {}

    /** Scales the first {@code count} scores, none negative, so that the highest becomes the maximum. Zeros stay. */
    public static void scaleToHighest(long[] scores, int count) {
        long highest = 0;
        for (int i = 0; i < count; i++) {
            highest = Math.max(highest, scores[i]);
        }
        for (int i = 0; highest > 0 && i < count; i++) {
            scores[i] = ScorePlugin.MAX_SCORE * scores[i] / highest;
        }
    }
}
