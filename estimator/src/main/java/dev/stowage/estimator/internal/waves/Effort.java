package dev.stowage.estimator.internal.waves;

/** Counts a search's work in steps, of which one is about a pod played in a small cluster. */
final class Effort {

    /** What any play costs besides its pods. */
    private static final int STEPS_PER_PLAY = 15;

    /** What any packing costs besides its pods. */
    private static final int STEPS_PER_PACKING = 50;

    /** In a cluster of more nodes than this, a pod counts for more than one step. */
    private static final int NODES_PER_STEP = 100;

    private long steps;

    static long ofPlaying(Trial trial) {
        return stepsFor(trial, STEPS_PER_PLAY);
    }

    private static long stepsFor(Trial trial, int overhead) {
        return (long) (trial.pending().size() + overhead)
                * (1 + trial.cluster().nodes().size() / NODES_PER_STEP);
    }

    void spendOnPlaying(Trial trial) {
        steps += ofPlaying(trial);
    }

    void spendOnPacking(Trial trial) {
        steps += stepsFor(trial, STEPS_PER_PACKING);
    }

    long steps() {
        return steps;
    }
}
