package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Role;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Works out from a pod's status what it holds on its node, which differs from its spec while it is being resized. */
final class HeldResources {
    private final DeclaredResources declared;
    private final Resources total;
    private final KubernetesVersion version;

    HeldResources(PodRequests requests, KubernetesVersion version) {
        declared = requests.declared();
        total = requests.total();
        this.version = version;
    }

    /** Without any, the pod holds what its spec says. */
    static boolean reportsAmounts(PodStatus status) {
        return !Fields.isEmpty(status.getContainerStatuses())
                || !Fields.isEmpty(status.getInitContainerStatuses())
                || status.getResources() != null;
    }

    /** Adds all that {@link #resized} reads of the status. */
    static void spell(PodStatus status, Spelling spelling) {
        spelling.value("infeasible", isResizeInfeasible(status));
        for (List<ContainerStatus> statuses : containersIn(status)) {
            for (ContainerStatus container : statuses) {
                if (container.getResources() != null) {
                    spelling.name("container")
                            .word(container.getName())
                            .quantities("allocatedResources", container.getAllocatedResources())
                            .quantities("requests", container.getResources().getRequests());
                }
            }
        }
        if (status.getResources() != null) {
            spelling.name("resources")
                    .quantities("allocatedResources", status.getAllocatedResources())
                    .quantities("requests", status.getResources().getRequests());
        }
    }

    private static List<List<ContainerStatus>> containersIn(PodStatus status) {
        return List.of(Fields.list(status.getContainerStatuses()), Fields.list(status.getInitContainerStatuses()));
    }

    private static boolean isResizeInfeasible(PodStatus status) {
        for (PodCondition condition : Fields.list(status.getConditions())) {
            if ("PodResizePending".equals(condition.getType()) && "Infeasible".equals(condition.getReason())) {
                return true;
            }
        }
        return false;
    }

    /** What a placed pod holds while it is being resized, or null if that is what its spec says. */
    @Nullable
    Resources resized(PodStatus status) {
        boolean infeasible = isResizeInfeasible(status);
        Map<String, Map<String, Quantity>> actual = new HashMap<>();
        Map<String, Map<String, Quantity>> allocated = new HashMap<>();
        for (List<ContainerStatus> statuses : containersIn(status)) {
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
    static boolean mayBeResizing(@Nullable PodStatus status, PodInfo converted) {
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
}
