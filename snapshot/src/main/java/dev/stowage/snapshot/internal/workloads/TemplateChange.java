package dev.stowage.snapshot.internal.workloads;

import dev.stowage.snapshot.internal.admission.Mutations;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec.Revision;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What applying a manifest makes of a workload. The API server fills in defaults, so two templates cannot simply be
 * compared. They differ if anything that scheduling reads does, or one of the other {@link TemplateFields}.
 */
final class TemplateChange {

    private TemplateChange() {}

    /** The workload once the manifest is applied over what is there: the present workload if it is known, and its pods. */
    static WorkloadSpec applied(
            WorkloadSpec manifest, Optional<WorkloadSpec> present, List<PodInfo> pods, ObjectTables objects) {
        int replicas =
                manifest.replicas().orElse(present.map(WorkloadSpec::wanted).orElse(Math.max(1, pods.size())));
        WorkloadSpec before = present.orElse(manifest);
        Revision revision =
                Objects.requireNonNullElseGet(before.revision(), () -> PodFactory.revisionOf(before, pods, objects));
        JobProgress job = manifest.job();
        UpdateStrategy strategy = storedStrategy(manifest, present, objects);
        if (strategy.type() == UpdateStrategy.Type.PAUSED) {
            boolean neverRan =
                    present.isEmpty() && pods.isEmpty() && manifest.id().kind().equals("Deployment");
            return before.with(neverRan ? 0 : replicas, strategy, job, revision);
        } else if (job != null && isSameSchedule(manifest, present, objects)) {
            return manifest.with(replicas, strategy, job.idle(), revision);
        } else if (isUnchanged(manifest, present, pods, objects) && (job == null || !job.runsAgain())) {
            return manifest.with(
                    replicas,
                    strategy,
                    job == null || before.job() == null ? job : job.continuing(before.job()),
                    revision);
        }
        Mutations mutations = present.isPresent()
                ? revision.mutations()
                : PodFactory.newestOf(pods)
                        .flatMap(pod -> Mutations.beyond(PodFactory.admitted(manifest, "", objects), pod))
                        .orElse(null);
        String hash = hashOf(manifest, objects);
        WorkloadSpec previous = present.map(old -> old.with(
                        old.wanted(), old.strategy(), null, new Revision(revision.hash(), false, mutations, null)))
                .orElse(null);
        return manifest.with(
                replicas,
                strategy,
                job,
                new Revision(hash.equals(revision.hash()) ? hash + "x" : hash, true, mutations, previous));
    }

    /** Where the feature is off, the API server drops a StatefulSet's {@code maxUnavailable}. A record that has one shows that it is on. */
    private static UpdateStrategy storedStrategy(
            WorkloadSpec manifest, Optional<WorkloadSpec> present, ObjectTables objects) {
        boolean isDropped = manifest.isStatefulSet()
                && manifest.group().equals("apps")
                && !objects.converter().version().has(Behaviour.STATEFUL_SET_MAX_UNAVAILABLE)
                && present.filter(record ->
                                !record.strategy().equals(record.strategy().oneAtATime()))
                        .isEmpty();
        return isDropped ? manifest.strategy().oneAtATime() : manifest.strategy();
    }

    /** A name for the template's revision, so that going back to a template finds its pods again. */
    static String hashOf(WorkloadSpec spec, ObjectTables objects) {
        PodInfo pod = PodFactory.admitted(spec, "", objects);
        return "new"
                + Integer.toHexString(List.of(
                                pod.shape(),
                                pod.labels(),
                                pod.annotations(),
                                pod.volumes(),
                                commandsOf(spec.template().source()))
                        .toString()
                        .hashCode());
    }

    /** A CronJob that the cluster has already, and that Stowage has not run, starts nothing by being applied again. */
    private static boolean isSameSchedule(WorkloadSpec manifest, Optional<WorkloadSpec> present, ObjectTables objects) {
        return manifest.id().kind().equals("CronJob")
                && present.filter(record -> record.revision() == null && record.wanted() == manifest.wanted())
                        .isPresent()
                && isUnchanged(manifest, present, List.of(), objects);
    }

    private static boolean isUnchanged(
            WorkloadSpec manifest, Optional<WorkloadSpec> record, List<PodInfo> pods, ObjectTables objects) {
        PodInfo wanted = PodFactory.admitted(manifest, "", objects);
        if (record.isEmpty()) {
            return pods.stream().allMatch(pod -> couldComeFrom(pod.shape(), wanted.shape()));
        }
        PodInfo present = PodFactory.admitted(record.get(), "", objects);
        return present.shape().equals(wanted.shape())
                && present.volumes().equals(wanted.volumes())
                && present.claims().equals(wanted.claims())
                && ownLabels(present).equals(ownLabels(wanted))
                && haveTheSameRest(
                        manifest.template().source(), record.get().template().source());
    }

    /** Compares what scheduling does not read. */
    private static boolean haveTheSameRest(PodTemplateSpec manifest, PodTemplateSpec record) {
        return TemplateDigest.isRedacted(record)
                ? TemplateDigest.mayBeOf(record, manifest)
                : new TemplateFields(manifest).leavesAsItIs(new TemplateFields(record));
    }

    /** Without the workload's record, its pods stand in for it. Webhooks may have added to those, so less is compared. */
    private static boolean couldComeFrom(PodShape pod, PodShape template) {
        return pod.images().containsAll(template.images())
                && pod.nodeRules().nodeSelector().equals(template.nodeRules().nodeSelector())
                && template.declared().containers().stream()
                        .allMatch(wanted -> pod.declared()
                                .container(wanted.name())
                                .filter(own -> own.requests().equals(wanted.requests()))
                                .isPresent());
    }

    /** Each container's command, arguments and environment. A name needs no more, and this is far cheaper than {@link TemplateFields}. */
    private static List<List<Object>> commandsOf(PodTemplateSpec template) {
        PodSpec spec = Objects.requireNonNullElseGet(template.getSpec(), PodSpec::new);
        return Stream.concat(Fields.list(spec.getInitContainers()).stream(), Fields.list(spec.getContainers()).stream())
                .map(container -> List.<Object>of(
                        Fields.list(container.getCommand()),
                        Fields.list(container.getArgs()),
                        Fields.list(container.getEnv()).stream()
                                .map(variable -> variable.getName() + "=" + Fields.text(variable.getValue()))
                                .toList()))
                .toList();
    }

    /** The API server adds a Job's uid to its template's labels. */
    private static Labels ownLabels(PodInfo pod) {
        return pod.labels().retain(key -> !key.endsWith("controller-uid"));
    }
}
