package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.internal.convert.Families.Family;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.PodVolume;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Converts pods one after another, on one thread. Each part of a pod is first compared with that of its owner's last pod,
 * or of the pod before, which costs far less than a conversion.
 */
public final class PodConverter {
    private static final PodStatus NO_STATUS = new PodStatus();

    /** A converted spec, with the words that its requests and the rest of it were made from. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Shaped(
            @Nullable Object[] ofRequests,
            PodRequests requests,
            @Nullable Object[] ofTheRest,
            PodShape shape) {}

    private final Interner interner;
    private final AdmittedResources admitted;
    private final KubernetesVersion version;
    private final Families families = new Families();
    private final Spelling spelling = new Spelling();

    // The parts of the pod before.
    private @Nullable Shaped shaped;
    private PodState state = PodState.PLANNED;

    PodConverter(Interner interner, AdmittedResources admitted, KubernetesVersion version) {
        this.version = version;
        this.interner = interner;
        this.admitted = admitted;
    }

    /** A reader that fetches what this converter will need. */
    public ReadAhead newReadAhead() {
        return new ReadAhead(families);
    }

    public PodInfo convert(Pod pod) {
        ObjectMeta metadata = Metadata.of(pod);
        String name = Metadata.name(pod);
        PodSpec spec = Fields.required("spec", pod.getSpec());
        PodStatus status = Objects.requireNonNullElse(pod.getStatus(), NO_STATUS);
        Family family = familyOf(metadata);
        List<PodVolume> volumes;
        try {
            shaped = shape(spec, family);
            volumes = PodVolumes.of(spec);
        } catch (InputException problem) {
            throw problem.inField("spec");
        }
        family.shaped = shaped;
        boolean mayBeResized = !Fields.text(spec.getNodeName()).isEmpty() && HeldResources.reportsAmounts(status);
        PodState own = state(pod, status, mayBeResized ? resized(status, shaped.requests(), family) : null);
        state = own.equals(state) ? state : interner.intern(own);
        return new PodInfo(
                new ObjectKey(family.namespace, spelling.nearby(name)),
                family.labels,
                interner.annotations(metadata.getAnnotations()),
                family.owner,
                Fields.text(metadata.getCreationTimestamp()),
                shaped.shape(),
                volumes,
                claims(spec, status),
                state);
    }

    /** The pod's family, which now has its namespace, owner and labels. */
    private Family familyOf(ObjectMeta metadata) {
        OwnerReference owner = Metadata.controllerReference(metadata);
        Family family = families.findOrAdd(owner == null ? "" : Fields.text(owner.getName()));
        spelling.expect(family.words).word(owner == null ? null : Fields.text(owner.getName()));
        if (owner != null) {
            spelling.word(owner.getApiVersion()).word(owner.getKind());
        }
        spelling.word(metadata.getNamespace()).labels("labels", metadata.getLabels());
        if (!spelling.isAsExpected()) {
            family.words = spelling.words();
            family.namespace = interner.intern(Fields.text(metadata.getNamespace(), "default"));
            family.owner = owner == null ? null : interner.intern(Metadata.owner(owner));
            family.labels = interner.labels(metadata.getLabels());
        }
        return family;
    }

    private Shaped shape(PodSpec spec, Family family) {
        Shaped like = family.shaped == null ? shaped : family.shaped;
        PodRequests.spell(spec, spelling.expect(like == null ? Spelling.UNKNOWN : like.ofRequests()));
        Shaped same = spelling.isAsExpected() ? like : null;
        @Nullable Object[] ofRequests = same == null ? spelling.words() : same.ofRequests();
        PodShapes.spell(
                spec,
                family.namespace,
                family.labels,
                spelling.expect(same == null ? Spelling.UNKNOWN : same.ofTheRest()));
        if (same != null && spelling.isAsExpected()) {
            return same;
        }
        PodRequests requests = same == null ? new PodRequests(spec, admitted, version) : same.requests();
        PodRules rules = PlacementRules.podRules(spec, family.namespace, family.labels);
        return new Shaped(
                ofRequests, requests, spelling.words(), interner.intern(PodShapes.of(spec, requests, rules, version)));
    }

    private @Nullable Resources resized(PodStatus status, PodRequests requests, Family family) {
        HeldResources.spell(status, spelling.expect(family.statusWords).value("spec", requests));
        if (!spelling.isAsExpected()) {
            family.resized = Fields.in("status", () -> new HeldResources(requests, version).resized(status));
            family.statusWords = spelling.words();
        }
        return family.resized;
    }

    private static PodState state(Pod pod, PodStatus status, @Nullable Resources resized) {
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
                resized,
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
