package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.input.InputInternals;
import dev.stowage.snapshot.input.Workload;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One workload other than a DaemonSet: how many pods it wants, and what to call them. */
final class Controller {
    private static final String INDEX_LABEL = "batch.kubernetes.io/job-completion-index";

    private final ObjectId id;
    private final Pods pods;

    /** Empty if the input has only its pods. */
    private Optional<Workload> workload;

    private int replicas;
    private int lastNumber;
    private Optional<JobProgress> job = Optional.empty();

    Controller(ObjectId id, Optional<Workload> workload, Pods pods) {
        this.id = id;
        this.workload = workload;
        this.pods = pods;
        replicas = workload.map(Workload::replicas).orElse(0);
        workload.ifPresent(this::followCompletions);
    }

    /** How far a Job has come. Without completions, its first success ends it. */
    private static final class JobProgress {
        final BitSet indexesDone = new BitSet();
        OptionalInt completions = OptionalInt.empty();
        int succeeded;
    }

    /** A changed template replaces all pods at once. */
    void apply(Workload manifest) {
        List<PodInfo> present = pods.of(id);
        replicas = InputInternals.statedReplicas(manifest)
                .orElse(workload.isPresent() ? replicas : Math.max(1, present.size()));
        // A CronJob that is applied again runs again.
        boolean kept = !manifest.kind().equals("CronJob") && InputInternals.keepsPods(manifest, workload, present);
        if (!kept) {
            present.forEach(this::retire);
            job = Optional.empty();
        }
        // The workload that made the pods knows their revision; a Job's manifest may have come to be indexed.
        if (!kept || workload.isEmpty() || !id.kind().equals("Deployment")) {
            workload = Optional.of(manifest);
        }
        followCompletions(manifest);
        shrink(workload.orElseThrow());
        grow();
    }

    private void followCompletions(Workload source) {
        if (id.kind().equals("Job")) {
            job = job.or(() -> Optional.of(new JobProgress()));
            job.orElseThrow().completions = InputInternals.completionsLeft(source);
        }
    }

    /** Tells whether there was anything to delete. */
    boolean delete() {
        List<PodInfo> present = pods.of(id);
        boolean found = workload.isPresent() || !present.isEmpty();
        present.forEach(this::retire);
        workload = Optional.empty();
        job = Optional.empty();
        return found;
    }

    /** An evicted pod is always replaced; any other if the workload is known to want one more. */
    void replace(Departure departure) {
        PodInfo lost = departure.pod();
        boolean isDone =
                departure.cause() == Departure.Cause.FINISHED && id.kind().equals("Job");
        if (hasCompletions()) {
            grow();
        } else if (departure.cause() == Departure.Cause.EVICTED
                || (!isDone && workload.isPresent() && size() < wanted())) {
            boolean keepsName = id.kind().equals("StatefulSet") || lost.labels().has(INDEX_LABEL);
            PodInfo successor = lost.replacement(keepsName ? lost.name() : nameOf(freshNumber()));
            if (!pods.exists(successor.key())) {
                pods.create(successor, "in place of " + lost);
            }
        }
    }

    void countSuccess(PodInfo pod) {
        job.ifPresent(progress -> {
            progress.succeeded++;
            indexOf(pod).ifPresent(progress.indexesDone::set);
        });
    }

    private boolean hasCompletions() {
        return job.filter(progress -> progress.completions.isPresent()).isPresent();
    }

    int size() {
        return pods.ownership().podsOf(id).size();
    }

    private int wanted() {
        return job.map(progress -> progress.completions.isPresent()
                        ? Math.max(0, Math.min(replicas, progress.completions.getAsInt() - progress.succeeded))
                        : progress.succeeded == 0 ? replicas : Math.min(replicas, size()))
                .orElse(replicas);
    }

    /** Pending pods go first, then the newest. A StatefulSet keeps its lowest ordinals. */
    private void shrink(Workload source) {
        if (id.kind().equals("StatefulSet")) {
            int first = InputInternals.firstOrdinal(source).orElse(0);
            Set<String> names = IntStream.range(0, replicas)
                    .mapToObj(i -> nameOf(first + i))
                    .collect(Collectors.toSet());
            pods.of(id).stream().filter(pod -> !names.contains(pod.name())).forEach(this::retire);
        } else {
            pods.of(id).stream()
                    .sorted(Comparator.<PodInfo, Boolean>comparing(
                                    pod -> pod.state().terminating())
                            .thenComparing(pod -> pod.state().nodeName() == null))
                    .skip(wanted())
                    .forEach(this::retire);
        }
    }

    private void grow() {
        Workload source = workload.orElseThrow();
        OptionalInt first = InputInternals.firstOrdinal(source);
        BitSet done = job.map(progress -> progress.indexesDone).orElseGet(BitSet::new);
        int ordinal = first.orElse(0);
        for (int missing = wanted() - size(); missing > 0; missing--) {
            if (first.isPresent()) {
                ordinal = done.nextClearBit(ordinal);
                while (pods.exists(keyOf(ordinal))) {
                    ordinal = done.nextClearBit(ordinal + 1);
                }
            }
            pods.create(source.newPod(first.isPresent() ? ordinal : freshNumber()), "by " + id);
        }
    }

    private void retire(PodInfo pod) {
        pods.remove(pod.key(), Departure.Cause.RETIRED);
    }

    private int freshNumber() {
        do {
            lastNumber++;
        } while (!pods.isFresh(keyOf(lastNumber)));
        return lastNumber;
    }

    private ObjectKey keyOf(int number) {
        return new ObjectKey(id.key().namespace(), nameOf(number));
    }

    private String nameOf(int number) {
        return id.name() + "-" + number;
    }

    private static Optional<Integer> indexOf(PodInfo pod) {
        return Optional.ofNullable(pod.labels().get(INDEX_LABEL))
                .filter(text -> text.matches("\\d{1,7}"))
                .map(Integer::valueOf);
    }
}
