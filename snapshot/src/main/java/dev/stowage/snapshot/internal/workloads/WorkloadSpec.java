package dev.stowage.snapshot.internal.workloads;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.internal.admission.Mutations;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What all kinds of workload have in common. Immutable.
 *
 * @param group the API group of its kind
 * @param replicas empty if the object does not say
 * @param job null unless it is a Job or a CronJob
 * @param revision null until Stowage's controllers have applied or scaled it
 */
public record WorkloadSpec(
        ObjectId id,
        String group,
        @Nullable Owner owner,
        Selector selector,
        OptionalInt replicas,
        Template template,
        UpdateStrategy strategy,
        @Nullable JobProgress job,
        @Nullable Revision revision) {
    /** Well above the 150,000 pods that Kubernetes supports, and within a small heap. */
    private static final int MAX_NEW_PODS = 500_000;

    /**
     * What its pods are made from.
     *
     * @param field where the source is in the object, for error messages
     * @param firstOrdinal present if its pods are numbered, as a StatefulSet's or an indexed Job's are
     */
    public record Template(
            PodTemplateSpec source, String field, OptionalInt firstOrdinal, Map<String, VolumeRequest> volumeClaims) {
        /** A record may have been cut down to its metadata; a manifest must say what to run. */
        static Template of(HasMetadata object, String field, @Nullable PodTemplateSpec source) {
            if (Metadata.isRecord(object) && (source == null || source.getSpec() == null)) {
                return new Template(new PodTemplateSpec(null, new PodSpec()), field, OptionalInt.empty(), Map.of());
            }
            Fields.required(field + ".spec", Fields.required(field, source).getSpec());
            return new Template(requireNonNull(source), field, OptionalInt.empty(), Map.of());
        }

        Template with(OptionalInt first, @Nullable List<PersistentVolumeClaim> claims) {
            Map<String, VolumeRequest> requests = new LinkedHashMap<>();
            Fields.each(
                            "spec.volumeClaimTemplates",
                            claims,
                            claim -> Map.entry(
                                    Metadata.name(claim),
                                    StorageConverter.request(claim.getMetadata(), claim.getSpec())))
                    .forEach(claim -> requests.put(claim.getKey(), claim.getValue()));
            return new Template(source, field, first, requests);
        }
    }

    /**
     * What the controller remembers of the template that it was last given.
     *
     * @param hash the value of its pods' revision label
     * @param replacesOthers whether the pods with another value are of an earlier template
     * @param previous the workload with that template, if it is known
     */
    public record Revision(
            String hash,
            boolean replacesOthers,
            @Nullable Mutations mutations,
            @Nullable WorkloadSpec previous) {}

    static WorkloadSpec of(
            HasMetadata object,
            Selector selector,
            OptionalInt replicas,
            Template template,
            UpdateStrategy strategy,
            @Nullable JobProgress job) {
        Kind<?> kind = Kinds.of(object).orElseThrow();
        return new WorkloadSpec(
                new ObjectId(kind.name(), Metadata.key(object)),
                kind.group(),
                Metadata.controller(Metadata.of(object)),
                selector,
                replicas,
                template,
                strategy,
                job,
                null);
    }

    /** This workload as an entry of the table of its kind. */
    public ObjectEntry asEntry() {
        return new ObjectEntry(Kinds.find(group, id.kind()).orElseThrow(), id.key(), "", null, this, null);
    }

    WorkloadSpec with(
            int count, UpdateStrategy newStrategy, @Nullable JobProgress newJob, @Nullable Revision newRevision) {
        return new WorkloadSpec(
                id, group, owner, selector, OptionalInt.of(count), template, newStrategy, newJob, newRevision);
    }

    WorkloadSpec withReplicas(int count) {
        return with(count, strategy, job, revision);
    }

    /** How many pods it wants at once. Of no meaning for a DaemonSet. */
    public int wanted() {
        return replicas.orElse(1);
    }

    public boolean isDaemonSet() {
        return id.kind().equals("DaemonSet");
    }

    boolean isStatefulSet() {
        return id.kind().equals("StatefulSet");
    }

    /** Whether the pod, which is one of this workload's, comes from an earlier template. */
    public boolean isOutdated(PodInfo pod) {
        return revision != null
                && revision.replacesOthers()
                && revisionLabel().isPresent()
                && !revision.hash().equals(pod.labels().get(revisionLabel().get()));
    }

    /** Whether this and another record of the same version differ, so that somebody has edited one. A dump may have cut down a template. */
    public boolean contradicts(WorkloadSpec other) {
        return !replicas.equals(other.replicas)
                || (!TemplateDigest.isRedacted(template.source())
                        && !TemplateDigest.isRedacted(other.template.source())
                        && !template.source().equals(other.template.source()));
    }

    /** Refuses to make more pods than a heap holds. */
    public void checkReplicas(long count) {
        if (count > MAX_NEW_PODS) {
            throw new InputException("would make " + count + " pods; the limit is " + MAX_NEW_PODS + " in all")
                    .inField(job == null ? "spec.replicas" : "spec.parallelism");
        }
    }

    /** The label in which the controller notes the template's revision, if it does. */
    Optional<String> revisionLabel() {
        return switch (id.kind()) {
            case "Deployment" -> Optional.of("pod-template-hash");
            case "Rollout" -> Optional.of("rollouts-pod-template-hash");
            case "DeploymentConfig" -> Optional.of("deployment");
            case "StatefulSet", "DaemonSet", "CloneSet" -> Optional.of("controller-revision-hash");
            default -> Optional.empty();
        };
    }

    /** The template as a pod, with the labels and the owner that the controller gives to all replicas of a revision. */
    public Pod podOf(String hash) {
        ObjectMeta given = Objects.requireNonNullElseGet(template.source().getMetadata(), ObjectMeta::new);
        Map<String, String> labels = new HashMap<>(Fields.map(given.getLabels()));
        revisionLabel().ifPresent(label -> labels.put(label, hash));
        if (job != null) {
            labels.put("job-name", id.name());
            labels.put("batch.kubernetes.io/job-name", id.name());
        }
        boolean hasReplicaSets = id.kind().equals("Deployment") || id.kind().equals("Rollout");
        OwnerReference controller = new OwnerReference();
        controller.setController(true);
        controller.setApiVersion(hasReplicaSets || group.isEmpty() ? "" : group + "/v1");
        controller.setKind(hasReplicaSets ? "ReplicaSet" : id.asController().kind());
        controller.setName(hasReplicaSets ? id.name() + "-" + hash : id.name());
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(id.key().namespace());
        metadata.setName(id.name());
        metadata.setLabels(labels);
        metadata.setAnnotations(given.getAnnotations());
        metadata.setOwnerReferences(List.of(controller));
        return new Pod("v1", "Pod", metadata, template.source().getSpec(), null);
    }
}
