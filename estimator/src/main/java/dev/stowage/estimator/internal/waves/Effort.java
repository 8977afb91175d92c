package dev.stowage.estimator.internal.waves;

/** Counts a search's work in steps, of which one is about a pod played in a small cluster. */
final class Effort {

    /** What any play costs besides its pods. */
    private static final int STEPS_PER_PLAY = 15;

    /** What any packing costs besides its pods. */
    private static final int STEPS_PER_PACKING = 100;

    /** In a cluster of more nodes than this, a pod counts for more than one step. */
    private static final int NODES_PER_STEP = 100;

    private long steps;

    /** Of playing a trial's pending pods with so many more nodes. */
    static long ofPlaying(Trial trial, int newNodes) {
        return (long) (trial.pending().size() + STEPS_PER_PLAY) * stepsPerPod(trial, newNodes);
    }

    private static int stepsPerPod(Trial trial, int newNodes) {
        return 1 + (trial.cluster().nodes().size() + newNodes) / NODES_PER_STEP;
    }

    void spendOnPlaying(Trial trial, int newNodes) {
        steps += ofPlaying(trial, newNodes);
    }

    void spendOnPacking(Trial trial) {
        steps += (long) (trial.pending().size() + STEPS_PER_PACKING) * stepsPerPod(trial, 0);
    }

    long steps() {
        return steps;
    }
}
