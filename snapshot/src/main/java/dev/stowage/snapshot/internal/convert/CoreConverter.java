package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.devices.PodClaim;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Converts pods and nodes, with the API server's defaults. Equal parts are shared. Safe for several threads. */
public final class CoreConverter {
    private static final int LONG_ANNOTATION = 512;
    private static final PodStatus NO_STATUS = new PodStatus();

    private final Interner interner = new Interner();

    /** The pod's claims are not yet linked to the claim objects, which may come later in the input. */
    public PodInfo pod(Pod pod) {
        return pod(pod, AdmittedResources.NONE);
    }

    /** As {@link #pod(Pod)}, for a pod that has not been through admission. */
    public PodInfo pod(Pod pod, AdmittedResources admitted) {
        ObjectMeta metadata = Metadata.of(pod);
        PodSpec spec = Fields.required("spec", pod.getSpec());
        PodStatus status = Objects.requireNonNullElse(pod.getStatus(), NO_STATUS);
        String namespace = interner.intern(Fields.text(metadata.getNamespace(), "default"));
        Labels labels = interner.labels(metadata.getLabels());
        Owner owner = Metadata.controller(metadata);
        PodRequests requests = Fields.in("spec", () -> new PodRequests(spec, admitted));
        return new PodInfo(
                new ObjectKey(namespace, nearby(Metadata.name(pod))),
                labels,
                annotations(metadata),
                owner == null ? null : interner.intern(owner),
                Fields.text(metadata.getCreationTimestamp()),
                interner.intern(
                        Fields.in("spec", () -> PodShapes.of(spec, requests, new PlacementRules(namespace, labels)))),
                Fields.in("spec", () -> PodVolumes.of(spec)),
                Fields.each("spec.resourceClaims", spec.getResourceClaims(), claim -> claim(claim, status)),
                interner.intern(state(pod, status, requests)));
    }

    /** A copy that lies next to the pod's other values in memory, not among its large fabric8 form. Sorting by name reads it often. */
    private static String nearby(String name) {
        return String.valueOf(name.toCharArray());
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
                nodeName.isEmpty() ? null : Fields.in("status", () -> requests.resized(status)));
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

    /** The node's CSI drivers are left empty, since its CSINode is another object. */
    public NodeSpec node(Node node) {
        ObjectMeta metadata = Metadata.of(node);
        NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        var spec = Objects.requireNonNullElseGet(node.getSpec(), io.fabric8.kubernetes.api.model.NodeSpec::new);
        Map<String, Long> images = new HashMap<>();
        for (var image : Fields.list(status.getImages())) {
            Fields.list(image.getNames())
                    .forEach(name ->
                            images.put(interner.intern(name), Objects.requireNonNullElse(image.getSizeBytes(), 0L)));
        }
        return new NodeSpec(
                Metadata.name(node),
                interner.labels(metadata.getLabels()),
                annotations(metadata),
                interner.intern(Fields.each("spec.taints", spec.getTaints(), CoreConverter::taint)),
                Fields.isTrue(spec.getUnschedulable()),
                Fields.list(status.getConditions()).stream()
                        .noneMatch(condition ->
                                "Ready".equals(condition.getType()) && !"True".equals(condition.getStatus())),
                interner.intern(allocatable(status)),
                List.copyOf(Fields.list(status.getDeclaredFeatures())),
                Map.copyOf(images),
                Map.of(),
                false);
    }

    private static Resources allocatable(NodeStatus status) {
        boolean stated = !Fields.map(status.getAllocatable()).isEmpty();
        String field = stated ? "status.allocatable" : "status.capacity";
        try {
            return Resources.of(Quantities.byName(field, stated ? status.getAllocatable() : status.getCapacity()));
        } catch (ArithmeticException overflow) {
            throw new InputException("an amount is too large to count").inField(field);
        }
    }

    private static Taint taint(io.fabric8.kubernetes.api.model.Taint taint) {
        return new Taint(
                Fields.required("key", taint.getKey()),
                Fields.text(taint.getValue()),
                Fields.oneOf(
                        "effect", taint.getEffect(), Taint.NO_SCHEDULE, Taint.PREFER_NO_SCHEDULE, Taint.NO_EXECUTE));
    }

    private Labels annotations(ObjectMeta metadata) {
        if (Fields.map(metadata.getAnnotations()).isEmpty()) {
            return Labels.NONE;
        }
        Map<String, String> kept = new HashMap<>(metadata.getAnnotations());
        kept.values().removeIf(value -> Fields.text(value).length() > LONG_ANNOTATION);
        return interner.labels(kept);
    }
}
