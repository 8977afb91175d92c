package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Role;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the resources that a pod declares. */
final class PodRequests {
    private final DeclaredResources declared;
    private final Resources total;
    private final Resources nonZero;

    PodRequests(PodSpec spec, AdmittedResources admitted, KubernetesVersion version) {
        List<DeclaredResources.Container> containers =
                Fields.each("containers", spec.getContainers(), container -> part(container, Role.MAIN, admitted));
        if (!Fields.isEmpty(spec.getInitContainers())) {
            containers = Stream.concat(
                            Fields.each(
                                    "initContainers",
                                    spec.getInitContainers(),
                                    container ->
                                            part(container, isSidecar(container) ? Role.SIDECAR : Role.INIT, admitted))
                                    .stream(),
                            containers.stream())
                    .toList();
        }
        ResourceRequirements whole = version.has(Behaviour.POD_LEVEL_RESOURCES) ? spec.getResources() : null;
        declared = new DeclaredResources(
                containers,
                whole == null ? Map.of() : podLevel(whole, containers),
                whole == null ? Map.of() : Quantities.byName("resources.limits", whole.getLimits()),
                Fields.map(spec.getOverhead()).isEmpty()
                        ? admitted.overhead()
                        : Quantities.byName("overhead", spec.getOverhead()),
                Fields.text(spec.getPriorityClassName()),
                spec.getActiveDeadlineSeconds() != null);
        total = PodTotals.requests(declared);
        nonZero = PodTotals.nonZero(declared, total);
    }

    DeclaredResources declared() {
        return declared;
    }

    /** Adds every field that the constructor reads. */
    static void spell(PodSpec spec, Spelling spelling) {
        spell("container", spec.getContainers(), spelling);
        spell("initContainer", spec.getInitContainers(), spelling);
        if (spec.getResources() != null) {
            spell(spec.getResources(), spelling.name("resources"));
        }
        spelling.quantities("overhead", spec.getOverhead())
                .text("priorityClassName", spec.getPriorityClassName())
                .value("activeDeadlineSeconds", spec.getActiveDeadlineSeconds());
    }

    private static void spell(String field, @Nullable List<Container> containers, Spelling spelling) {
        for (int i = 0; containers != null && i < containers.size(); i++) {
            Container container = containers.get(i);
            if (container != null) {
                spelling.name(field).word(container.getName()).text("restartPolicy", container.getRestartPolicy());
                spell(container.getResources(), spelling);
            }
        }
    }

    private static void spell(@Nullable ResourceRequirements resources, Spelling spelling) {
        if (resources != null) {
            spelling.quantities("limits", resources.getLimits()).quantities("requests", resources.getRequests());
        }
    }

    static boolean isSidecar(Container container) {
        return "Always".equals(container.getRestartPolicy());
    }

    Resources total() {
        return total;
    }

    Resources nonZero() {
        return nonZero;
    }

    /** A pod-level limit stands in for a request that neither the pod nor its containers state; for huge pages, always. */
    private static Map<String, Quantity> podLevel(
            ResourceRequirements resources, List<DeclaredResources.Container> containers) {
        Map<String, Quantity> requests = Quantities.byName("resources.requests", resources.getRequests());
        Quantities.byName("resources.limits", resources.getLimits()).forEach((name, limit) -> {
            if (name.startsWith("hugepages-")
                    || containers.stream().noneMatch(part -> part.requests().containsKey(name))) {
                requests.putIfAbsent(name, limit);
            }
        });
        requests.keySet()
                .removeIf(name -> !name.equals(Resources.CPU)
                        && !name.equals(Resources.MEMORY)
                        && !name.startsWith("hugepages-"));
        return requests;
    }

    private static DeclaredResources.Container part(Container container, Role role, AdmittedResources admitted) {
        ResourceRequirements resources =
                Objects.requireNonNullElseGet(container.getResources(), ResourceRequirements::new);
        Map<String, Quantity> requests = Quantities.byName("resources.requests", resources.getRequests());
        Map<String, Quantity> limits = Fields.map(resources.getLimits()).isEmpty()
                ? Map.of()
                : Quantities.byName("resources.limits", resources.getLimits());
        limits.forEach(requests::putIfAbsent);
        return new DeclaredResources.Container(
                Fields.text(container.getName()),
                role,
                PodTotals.orElse(requests, admitted.containerRequests()),
                PodTotals.orElse(limits, admitted.containerLimits()));
    }
}
