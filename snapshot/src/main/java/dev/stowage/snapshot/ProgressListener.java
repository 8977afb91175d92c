package dev.stowage.snapshot;

/**
 * Hears how far a long call has come. It may be called often and from several threads, so it must be quick and safe for
 * that. It has no effect on the answer.
 */
@FunctionalInterface
public interface ProgressListener {
    ProgressListener NONE = (step, done, total) -> {};

    /**
     * Reports that {@code done} of {@code total} units of a step are finished.
     *
     * @param step what is being done, such as {@code Trying nodes}
     * @param total 0 if it is not known
     */
    void report(String step, long done, long total);
}
