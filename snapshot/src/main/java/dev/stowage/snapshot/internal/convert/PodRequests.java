package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Role;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the resources that a pod declares, and those that its status shows it to hold. */
final class PodRequests {
    private final KubernetesVersion version;
    private final DeclaredResources declared;
    private final Resources total;
    private final Resources nonZero;

    PodRequests(PodSpec spec, AdmittedResources admitted, KubernetesVersion version) {
        this.version = version;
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

    /** What a placed pod holds while it is being resized, or null if that is what its spec says. */
    @Nullable
    Resources resized(io.fabric8.kubernetes.api.model.PodStatus status) {
        if (Fields.isEmpty(status.getContainerStatuses())
                && Fields.isEmpty(status.getInitContainerStatuses())
                && status.getResources() == null) {
            return null;
        }
        boolean infeasible = Fields.list(status.getConditions()).stream()
                .anyMatch(condition ->
                        "PodResizePending".equals(condition.getType()) && "Infeasible".equals(condition.getReason()));
        Map<String, Map<String, Quantity>> actual = new HashMap<>();
        Map<String, Map<String, Quantity>> allocated = new HashMap<>();
        for (List<ContainerStatus> statuses :
                List.of(Fields.list(status.getContainerStatuses()), Fields.list(status.getInitContainerStatuses()))) {
            for (ContainerStatus container : statuses) {
                if (container.getResources() != null) {
                    String name = Fields.text(container.getName());
                    String field = "containerStatuses[" + name + "].";
                    actual.put(
                            name,
                            Quantities.byName(
                                    field + "resources.requests",
                                    container.getResources().getRequests()));
                    allocated.put(
                            name, Quantities.byName(field + "allocatedResources", container.getAllocatedResources()));
                }
            }
        }
        BinaryOperator<Map<String, Quantity>> effective =
                (spec, reported) -> infeasible ? reported : PodTotals.larger(spec, reported);
        Map<String, Quantity> heldByPod = new HashMap<>(declared.podLevel());
        if (status.getResources() != null) {
            Map<String, Quantity> reported = effective.apply(
                    declared.podLevel(), reported(status.getResources(), status.getAllocatedResources()));
            heldByPod.replaceAll((name, unused) -> reported.getOrDefault(name, Quantity.ZERO));
        }
        Resources held = totalWith(
                actual,
                heldByPod,
                (part, own) -> effective.apply(
                        part.requests(), PodTotals.larger(own, allocated.getOrDefault(part.name(), own))));
        if (!held.equals(total) && version.has(Behaviour.RESIZE_BY_LARGEST_SUM)) {
            // A resize takes effect for all containers at once, so the pod is in one of these three states.
            List<Resources> states = List.of(
                    totalWith(actual, heldByPod, (part, own) -> own),
                    totalWith(allocated, heldByPod, (part, own) -> own),
                    infeasible ? Resources.NONE : total);
            held = held.withCpuAndMemory(
                    states.stream().mapToLong(Resources::milliCpu).max().orElseThrow(),
                    states.stream().mapToLong(Resources::memory).max().orElseThrow());
        }
        return held.equals(total) ? null : held;
    }

    /** The pod's total if each container that has amounts in its status held what the function makes of them. */
    private Resources totalWith(
            Map<String, Map<String, Quantity>> byContainer,
            Map<String, Quantity> podLevel,
            BiFunction<DeclaredResources.Container, Map<String, Quantity>, Map<String, Quantity>> held) {
        return PodTotals.total(
                declared,
                part -> {
                    Map<String, Quantity> own = part.role() == Role.INIT ? null : byContainer.get(part.name());
                    return own == null ? part.requests() : held.apply(part, own);
                },
                podLevel);
    }

    /** A pod whose containers only trade amounts holds what its spec says, and is known by its conditions. */
    static boolean mayBeResizing(io.fabric8.kubernetes.api.model.@Nullable PodStatus status, PodInfo converted) {
        return converted.state().resized() != null
                || (status != null
                        && Fields.list(status.getConditions()).stream()
                                .anyMatch(condition ->
                                        Fields.text(condition.getType()).startsWith("PodResize")));
    }

    private static Map<String, Quantity> reported(
            ResourceRequirements actual, Map<String, io.fabric8.kubernetes.api.model.Quantity> allocated) {
        return PodTotals.larger(
                Quantities.byName("resources.requests", actual.getRequests()),
                Quantities.byName("allocatedResources", allocated));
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
