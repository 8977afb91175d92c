package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.math.BigInteger;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a Job has come.
 *
 * @param completions empty if its first success ends it
 * @param indexesDone a bit for each index of an indexed Job
 * @param runsAgain whether applying it starts a new run, as for a CronJob or a Helm hook
 */
public record JobProgress(
        OptionalInt completions, int succeeded, BigInteger indexesDone, boolean finished, boolean runsAgain) {
    static final String INDEX_LABEL = "batch.kubernetes.io/job-completion-index";

    private static final Set<String> ENDINGS = Set.of("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget");
    private static final Pattern INDEXES = Pattern.compile("\\b(\\d{1,6})(?:-(\\d{1,6}))?\\b");

    static JobProgress of(OptionalInt completions, @Nullable JobStatus given, boolean runsAgain) {
        JobStatus status = Objects.requireNonNullElseGet(given, JobStatus::new);
        BigInteger done = BigInteger.ZERO;
        Matcher range = INDEXES.matcher(Fields.text(status.getCompletedIndexes()));
        while (range.find()) {
            int last = Integer.parseInt(Fields.text(range.group(2), range.group(1)));
            done = done.or(BigInteger.ONE
                    .shiftLeft(last + 1)
                    .subtract(BigInteger.ONE.shiftLeft(Integer.parseInt(range.group(1))))
                    .max(BigInteger.ZERO));
        }
        boolean finished = Fields.list(status.getConditions()).stream()
                .anyMatch(condition ->
                        "True".equals(condition.getStatus()) && ENDINGS.contains(Fields.text(condition.getType())));
        return new JobProgress(
                completions, Objects.requireNonNullElse(status.getSucceeded(), 0), done, finished, runsAgain);
    }

    static OptionalInt indexOf(PodInfo pod) {
        String index = Fields.text(
                pod.labels().get(INDEX_LABEL), Fields.text(pod.annotations().get(INDEX_LABEL)));
        return index.matches("\\d{1,6}") ? OptionalInt.of(Integer.parseInt(index)) : OptionalInt.empty();
    }

    JobProgress afterSuccessOf(PodInfo pod) {
        OptionalInt index = indexOf(pod);
        return new JobProgress(
                completions,
                succeeded + 1,
                index.isPresent() ? indexesDone.setBit(index.getAsInt()) : indexesDone,
                finished,
                runsAgain);
    }

    /** This Job, applied over an earlier one of the same template. */
    JobProgress continuing(JobProgress earlier) {
        return new JobProgress(completions, earlier.succeeded, earlier.indexesDone, earlier.finished, runsAgain);
    }

    /** A CronJob that starts no run now. */
    JobProgress idle() {
        return new JobProgress(completions, succeeded, indexesDone, true, runsAgain);
    }

    /** How many pods it wants now. */
    int wanted(int parallelism, int running) {
        if (finished) {
            return 0;
        } else if (completions.isPresent()) {
            return Math.max(0, Math.min(parallelism, completions.getAsInt() - succeeded));
        }
        return succeeded == 0 ? parallelism : Math.min(parallelism, running);
    }
}
