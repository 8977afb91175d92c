package dev.stowage.snapshot.input;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What all kinds of workload have in common.
 *
 * @param replicas empty if the object does not say
 * @param templateField where the pod template is in the object, for error messages
 * @param firstOrdinal present if its pods are numbered, as a StatefulSet's or an indexed Job's are
 * @param completionsLeft present for a Job that states its completions
 */
record WorkloadSpec(
        String kind,
        ObjectKey key,
        @Nullable Owner owner,
        Selector selector,
        OptionalInt replicas,
        PodTemplateSpec template,
        String templateField,
        OptionalInt firstOrdinal,
        Map<String, VolumeRequest> volumeTemplates,
        OptionalInt completionsLeft) {
    static final String HASH_LABEL = "pod-template-hash";
    static final String REVISION_LABEL = "controller-revision-hash";

    /** Null for an object that is no workload. */
    static @Nullable WorkloadSpec of(HasMetadata object) {
        if (object instanceof Deployment deployment) {
            var spec = Fields.required("spec", deployment.getSpec());
            return plain(object, selector(spec.getSelector()), spec.getReplicas(), spec.getTemplate());
        } else if (object instanceof ReplicaSet replicaSet) {
            var spec = Fields.required("spec", replicaSet.getSpec());
            return plain(object, selector(spec.getSelector()), spec.getReplicas(), spec.getTemplate());
        } else if (object instanceof ReplicationController controller) {
            var spec = Fields.required("spec", controller.getSpec());
            return plain(
                    object, Selector.of(Metadata.labels(spec.getSelector())), spec.getReplicas(), spec.getTemplate());
        } else if (object instanceof DaemonSet daemonSet) {
            var spec = Fields.required("spec", daemonSet.getSpec());
            return plain(object, selector(spec.getSelector()), null, spec.getTemplate());
        } else if (object instanceof StatefulSet statefulSet) {
            return statefulSet(statefulSet);
        } else if (object instanceof Job job) {
            return job(object, Fields.required("spec", job.getSpec()), "spec");
        } else if (object instanceof CronJob cronJob) {
            var spec = Fields.required("spec", cronJob.getSpec());
            JobSpec job = Fields.required(
                    "spec.jobTemplate.spec",
                    Fields.required("spec.jobTemplate", spec.getJobTemplate()).getSpec());
            WorkloadSpec oneRun = job(object, job, "spec.jobTemplate.spec");
            return Fields.isTrue(spec.getSuspend()) ? oneRun.withReplicas(0) : oneRun;
        }
        return null;
    }

    private static WorkloadSpec plain(
            HasMetadata object, Selector selector, @Nullable Integer replicas, @Nullable PodTemplateSpec template) {
        return new WorkloadSpec(
                object.getKind(),
                Metadata.key(object),
                Metadata.controller(Metadata.of(object)),
                selector,
                count("spec.replicas", replicas),
                template(object, "spec.template", template),
                "spec.template",
                OptionalInt.empty(),
                Map.of(),
                OptionalInt.empty());
    }

    private static WorkloadSpec statefulSet(StatefulSet object) {
        var spec = Fields.required("spec", object.getSpec());
        Map<String, VolumeRequest> volumes = new LinkedHashMap<>();
        Fields.each(
                        "spec.volumeClaimTemplates",
                        spec.getVolumeClaimTemplates(),
                        claim -> Map.entry(
                                Metadata.name(claim), StorageConverter.request(claim.getMetadata(), claim.getSpec())))
                .forEach(entry -> volumes.put(entry.getKey(), entry.getValue()));
        int first = count(
                        "spec.ordinals.start",
                        spec.getOrdinals() == null ? null : spec.getOrdinals().getStart())
                .orElse(0);
        WorkloadSpec plain = plain(object, selector(spec.getSelector()), spec.getReplicas(), spec.getTemplate());
        return new WorkloadSpec(
                plain.kind,
                plain.key,
                plain.owner,
                plain.selector,
                plain.replicas,
                plain.template,
                plain.templateField,
                OptionalInt.of(first),
                volumes,
                OptionalInt.empty());
    }

    private static WorkloadSpec job(HasMetadata object, JobSpec spec, String field) {
        int atOnce = Math.min(
                count(field + ".parallelism", spec.getParallelism()).orElse(1),
                count(field + ".completions", spec.getCompletions()).orElse(Integer.MAX_VALUE));
        return new WorkloadSpec(
                object.getKind(),
                Metadata.key(object),
                Metadata.controller(Metadata.of(object)),
                Selectors.labelSelector(field + ".selector", spec.getSelector()),
                OptionalInt.of(Fields.isTrue(spec.getSuspend()) ? 0 : atOnce),
                template(object, field + ".template", spec.getTemplate()),
                field + ".template",
                "Indexed".equals(spec.getCompletionMode()) ? OptionalInt.of(0) : OptionalInt.empty(),
                Map.of(),
                count(field + ".completions", spec.getCompletions()).stream()
                        .map(all -> Math.max(0, all - succeeded(object)))
                        .findFirst());
    }

    private static int succeeded(HasMetadata object) {
        return object instanceof Job job && job.getStatus() != null
                ? Objects.requireNonNullElse(job.getStatus().getSucceeded(), 0)
                : 0;
    }

    private static Selector selector(@Nullable LabelSelector selector) {
        return Selectors.labelSelector("spec.selector", selector);
    }

    /** A record may have been cut down to its metadata; a manifest must say what to run. */
    private static PodTemplateSpec template(HasMetadata object, String field, @Nullable PodTemplateSpec template) {
        if (Metadata.isRecord(object) && (template == null || template.getSpec() == null)) {
            return new PodTemplateSpec(null, new PodSpec());
        }
        Fields.required(field + ".spec", Fields.required(field, template).getSpec());
        return requireNonNull(template);
    }

    private static OptionalInt count(String field, @Nullable Integer value) {
        if (value != null && value < 0) {
            throw new InputException("must be zero or more, not " + value).inField(field);
        }
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }

    WorkloadSpec withReplicas(int count) {
        return new WorkloadSpec(
                kind,
                key,
                owner,
                selector,
                OptionalInt.of(count),
                template,
                templateField,
                firstOrdinal,
                volumeTemplates,
                completionsLeft);
    }

    /** The field that {@link #replicas} comes from. */
    String replicasField() {
        return kind.endsWith("Job") ? "spec.parallelism" : "spec.replicas";
    }

    boolean isDaemonSet() {
        return kind.equals("DaemonSet");
    }

    /** The label in which the controller notes the template's revision, if it does. */
    Optional<String> revisionLabel() {
        return switch (kind) {
            case "Deployment" -> Optional.of(HASH_LABEL);
            case "StatefulSet", "DaemonSet" -> Optional.of(REVISION_LABEL);
            default -> Optional.empty();
        };
    }

    /** The template as a pod, with the labels and the owner that the controller gives to all replicas of a revision. */
    Pod podOf(String revision) {
        ObjectMeta given = Objects.requireNonNullElseGet(template.getMetadata(), ObjectMeta::new);
        Map<String, String> labels = new HashMap<>(Fields.map(given.getLabels()));
        revisionLabel().ifPresent(label -> labels.put(label, revision));
        if (kind.endsWith("Job")) {
            labels.put("job-name", key.name());
            labels.put("batch.kubernetes.io/job-name", key.name());
        }
        OwnerReference controller = new OwnerReference();
        controller.setController(true);
        controller.setKind(kind.equals("Deployment") ? "ReplicaSet" : kind.equals("CronJob") ? "Job" : kind);
        controller.setName(kind.equals("Deployment") ? key.name() + "-" + revision : key.name());
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(key.namespace());
        metadata.setName(key.name());
        metadata.setLabels(labels);
        metadata.setAnnotations(given.getAnnotations());
        metadata.setOwnerReferences(List.of(controller));
        return new Pod("v1", "Pod", metadata, template.getSpec(), null);
    }

    /** One replica, with the labels and volumes that are its own. */
    PodInfo numbered(PodInfo prototype, int number) {
        PodInfo pod = prototype.replacement(key.name() + "-" + number);
        if (firstOrdinal.isEmpty()) {
            return pod;
        } else if (!kind.equals("StatefulSet")) {
            return pod.withLabels(
                    pod.labels().with("batch.kubernetes.io/job-completion-index", Integer.toString(number)));
        }
        List<PodVolume> volumes = new ArrayList<>(pod.volumes());
        volumeTemplates.forEach((name, request) -> volumes.add(new PodVolume.Claim(name + "-" + pod.name(), request)));
        Labels labels = pod.labels()
                .with("statefulset.kubernetes.io/pod-name", pod.name())
                .with("apps.kubernetes.io/pod-index", Integer.toString(number));
        return pod.withLabels(labels).withVolumes(List.copyOf(volumes));
    }
}
