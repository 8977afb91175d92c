package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts pods and nodes, with the API server's defaults. Equal parts are shared. Safe for several threads. */
public final class CoreConverter {
    private final Interner interner;
    private final KubernetesVersion version;

    /** For the newest version of Kubernetes. */
    public CoreConverter() {
        this(new Interner(), KubernetesVersion.NEWEST);
    }

    private CoreConverter(Interner interner, KubernetesVersion version) {
        this.interner = interner;
        this.version = version;
    }

    /** For a live cluster: it remembers only the parts that it met last. */
    public static CoreConverter longLived() {
        return new CoreConverter(Interner.small(), KubernetesVersion.NEWEST);
    }

    /** A converter that reads pods as this version's scheduler does, and shares its values with this one. */
    public CoreConverter forVersion(KubernetesVersion other) {
        return new CoreConverter(interner, other);
    }

    public KubernetesVersion version() {
        return version;
    }

    /** Whether another version may make something else of a pod that was converted for the newest. Few pods are such. */
    public static boolean dependsOnVersion(Pod pod, PodInfo converted) {
        PodShape shape = converted.shape();
        int containers = shape.declared().containers().size();
        return !shape.declared().podLevel().isEmpty()
                || shape.images().size() > containers
                || (!shape.hostPorts().isEmpty()
                        && !Fields.isEmpty(pod.getSpec().getInitContainers()))
                || (containers > 1 && HeldResources.mayBeResizing(pod.getStatus(), converted));
    }

    /** The pod's claims are not yet linked to the claim objects, which may come later in the input. */
    public PodInfo pod(Pod pod) {
        return pod(pod, AdmittedResources.NONE);
    }

    /** As {@link #pod(Pod)}, for a pod that has not been through admission. */
    public PodInfo pod(Pod pod, AdmittedResources admitted) {
        return new PodConverter(interner, admitted, version).convert(pod);
    }

    /** Converts as {@link #pod(Pod)} does, but faster where replicas follow each other. For one thread, and pods that do not change meanwhile. */
    public PodConverter podsInARow() {
        return new PodConverter(interner, AdmittedResources.NONE, version);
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
        Resources capacity = resources("status.capacity", status.getCapacity());
        Resources allocatable = Fields.map(status.getAllocatable()).isEmpty()
                ? capacity
                : resources("status.allocatable", status.getAllocatable());
        return new NodeSpec(
                Metadata.name(node),
                interner.labels(metadata.getLabels()),
                interner.annotations(metadata.getAnnotations()),
                interner.intern(Fields.each("spec.taints", spec.getTaints(), CoreConverter::taint)),
                Fields.isTrue(spec.getUnschedulable()),
                Fields.list(status.getConditions()).stream()
                        .noneMatch(condition ->
                                "Ready".equals(condition.getType()) && !"True".equals(condition.getStatus())),
                interner.intern(allocatable),
                interner.intern(capacity.equals(Resources.NONE) ? allocatable : capacity),
                List.copyOf(Fields.list(status.getDeclaredFeatures())),
                Map.copyOf(images),
                Map.of(),
                Fields.in("metadata.creationTimestamp", () -> Timestamps.parse(metadata.getCreationTimestamp())),
                status.getNodeInfo() == null
                        ? ""
                        : interner.intern(Fields.text(status.getNodeInfo().getKubeletVersion())),
                Fields.text(spec.getProviderID()),
                false);
    }

    private static Resources resources(String field, @Nullable Map<String, Quantity> amounts) {
        try {
            return Resources.of(Quantities.byName(field, amounts));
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
}
