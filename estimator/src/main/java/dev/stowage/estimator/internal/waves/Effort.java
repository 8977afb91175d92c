package dev.stowage.estimator.internal.waves;

/** Counts the pods that a search has played or packed, so that it spends more only on small plans. */
final class Effort {
    /** What any play or packing costs besides its pods. */
    private static final int OVERHEAD = 15;

    /** In a cluster of more nodes than this, a pod counts for more than one. */
    private static final int NODES_PER_STEP = 100;

    private long steps;

    void spendOn(Trial trial) {
        steps += (long) (trial.pending().size() + OVERHEAD)
                * (1 + trial.cluster().nodes().size() / NODES_PER_STEP);
    }

    long steps() {
        return steps;
    }
}
