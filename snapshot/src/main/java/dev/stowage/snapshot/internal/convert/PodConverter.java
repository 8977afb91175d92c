package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.PodVolume;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Converts pods one after another, on one thread. Lists hold replicas side by side, so each part of a pod is first
 * compared with that of the pod before, and then with that of its owner's last pod. Both cost far less than a conversion.
 */
final class PodConverter {
    private static final PodStatus NO_STATUS = new PodStatus();

    /** Each holds on to a pod's large fabric8 form. */
    private static final int OWNERS = 256;

    /** Unlike the interned shape, the built one shares its parts with the requests, so the next is quick to compare with it. */
    private record Shaped(PodRequests requests, PodShape built, PodShape interned) {}

    private final Interner interner;
    private final AdmittedResources admitted;
    private final KubernetesVersion version;
    private final Map<String, Shaped> lastByOwner = new HashMap<>();

    // The parts of the pod before.
    private String namespace = "default";
    private Labels labels = Labels.NONE;
    private Interner.@Nullable Family family;
    private @Nullable Shaped shaped;
    private PodState state = PodState.PLANNED;

    PodConverter(Interner interner, AdmittedResources admitted, KubernetesVersion version) {
        this.version = version;
        this.interner = interner;
        this.admitted = admitted;
    }

    PodInfo convert(Pod pod) {
        ObjectMeta metadata = Metadata.of(pod);
        String name = Metadata.name(pod);
        PodSpec spec = Fields.required("spec", pod.getSpec());
        PodStatus status = Objects.requireNonNullElse(pod.getStatus(), NO_STATUS);
        namespace = shared(Fields.text(metadata.getNamespace(), "default"), namespace);
        OwnerReference reference = Metadata.controllerReference(metadata);
        if (reference == null) {
            family = null;
        } else if (family == null || !family.isOf(reference)) {
            family = interner.family(reference, metadata.getLabels());
            labels = family.labels();
        }
        labels = labelsOf(Fields.map(metadata.getLabels()));
        Shaped own;
        List<PodVolume> volumes;
        try {
            own = shape(spec, family == null ? "" : family.owner().name());
            volumes = PodVolumes.of(spec);
        } catch (InputException problem) {
            throw problem.inField("spec");
        }
        state = shared(state(pod, status, own.requests()), state);
        return new PodInfo(
                new ObjectKey(namespace, nearby(name)),
                labels,
                interner.annotations(metadata.getAnnotations()),
                family == null ? null : family.owner(),
                Fields.text(metadata.getCreationTimestamp()),
                own.interned(),
                volumes,
                claims(spec, status),
                state);
    }

    private Shaped shape(PodSpec spec, String owner) {
        Shaped like = shaped;
        if (like == null || !like.requests().areAlsoThoseOf(spec)) {
            like = lastByOwner.get(owner);
            like = like != null && like.requests().areAlsoThoseOf(spec) ? like : null;
        }
        PodRequests requests = like == null ? new PodRequests(spec, admitted, version) : like.requests();
        PodShape built = PodShapes.of(spec, requests, PlacementRules.podRules(spec, namespace, labels), version);
        if (like == null || !built.equals(like.built())) {
            like = new Shaped(requests, built, interner.intern(built));
            if (lastByOwner.size() == OWNERS) {
                lastByOwner.clear();
            }
            lastByOwner.put(owner, like);
        }
        shaped = like;
        return like;
    }

    private Labels labelsOf(Map<String, String> stated) {
        return labels.areExactly(stated) ? labels : interner.labels(stated);
    }

    private <T> T shared(T value, @Nullable T before) {
        return before != null && value.equals(before) ? before : interner.intern(value);
    }

    /** A copy that lies next to the pod's other values in memory, not among its large fabric8 form. Sorting by name reads it often. */
    @SuppressWarnings("UnnecessaryStringBuilder") // Concatenation would share the characters.
    private static String nearby(String name) {
        return new StringBuilder(name.length()).append(name).toString();
    }

    private static PodState state(Pod pod, PodStatus status, PodRequests requests) {
        String nodeName = Fields.text(pod.getSpec().getNodeName());
        String nominated = nodeName.isEmpty() ? Fields.text(status.getNominatedNodeName()) : "";
        PodState.Phase phase = switch (Fields.text(status.getPhase())) {
            case "Succeeded", "Failed" -> PodState.Phase.FINISHED;
            case "Pending" ->
                nodeName.isEmpty() && !Metadata.isRecord(pod) ? PodState.Phase.PLANNED : PodState.Phase.PENDING;
            default ->
                !nodeName.isEmpty()
                        ? PodState.Phase.RUNNING
                        : Metadata.isRecord(pod) ? PodState.Phase.PENDING : PodState.Phase.PLANNED;
        };
        // A running pod written by hand has no conditions, and is meant to be healthy.
        boolean ready = phase == PodState.Phase.RUNNING && Fields.isEmpty(status.getConditions());
        for (PodCondition condition : Fields.list(status.getConditions())) {
            ready |= "Ready".equals(condition.getType()) && "True".equals(condition.getStatus());
        }
        return new PodState(
                phase,
                nodeName.isEmpty() ? null : nodeName,
                ready,
                pod.getMetadata().getDeletionTimestamp() != null,
                nominated.isEmpty() ? null : nominated,
                Fields.each(
                        "spec.schedulingGates",
                        pod.getSpec().getSchedulingGates(),
                        gate -> Fields.required("name", gate.getName())),
                nodeName.isEmpty() ? null : Fields.in("status", () -> requests.resized(status)),
                Fields.map(pod.getMetadata().getAnnotations()).containsKey(PodState.DO_NOT_DISRUPT)
                        ? Fields.in("status.startTime", () -> Timestamps.parse(status.getStartTime()))
                                .orElse(null)
                        : null);
    }

    private static List<PodClaim> claims(PodSpec spec, PodStatus status) {
        return Fields.isEmpty(spec.getResourceClaims())
                ? List.of()
                : Fields.each("spec.resourceClaims", spec.getResourceClaims(), claim -> claim(claim, status));
    }

    private static PodClaim claim(PodResourceClaim claim, PodStatus status) {
        String name = Fields.required("name", claim.getName());
        if (!Fields.text(claim.getResourceClaimName()).isEmpty()) {
            return new PodClaim(name, claim.getResourceClaimName(), null, null);
        }
        if (Fields.text(claim.getResourceClaimTemplateName()).isEmpty()) {
            throw new InputException("needs a resourceClaimName or a resourceClaimTemplateName");
        }
        String made = Fields.list(status.getResourceClaimStatuses()).stream()
                .filter(entry -> name.equals(entry.getName()) && entry.getResourceClaimName() != null)
                .map(entry -> entry.getResourceClaimName())
                .findFirst()
                .orElse(null);
        return new PodClaim(name, made, claim.getResourceClaimTemplateName(), null);
    }
}
