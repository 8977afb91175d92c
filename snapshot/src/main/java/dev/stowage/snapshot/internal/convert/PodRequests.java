package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Role;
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
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the resources that a pod declares, and those that its status shows it to hold. */
final class PodRequests {
    private final PodSpec source;
    private final DeclaredResources declared;
    private final Resources total;
    private final Resources nonZero;

    PodRequests(PodSpec spec, AdmittedResources admitted) {
        source = spec;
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
        ResourceRequirements whole = spec.getResources();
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

    /** Whether the spec has the same text as ours in every field that the constructor reads. */
    boolean areAlsoThoseOf(PodSpec spec) {
        return areAlike(source.getContainers(), spec.getContainers())
                && areAlike(source.getInitContainers(), spec.getInitContainers())
                && areAlike(source.getResources(), spec.getResources())
                && Quantities.areSpeltAlike(source.getOverhead(), spec.getOverhead())
                && Objects.equals(source.getPriorityClassName(), spec.getPriorityClassName())
                && Objects.equals(source.getActiveDeadlineSeconds(), spec.getActiveDeadlineSeconds());
    }

    private static boolean areAlike(@Nullable List<Container> first, @Nullable List<Container> second) {
        List<Container> ours = Fields.list(first);
        List<Container> theirs = Fields.list(second);
        boolean alike = ours.size() == theirs.size();
        for (int i = 0; alike && i < ours.size(); i++) {
            Container a = ours.get(i);
            Container b = theirs.get(i);
            alike = Objects.equals(a.getName(), b.getName())
                    && isSidecar(a) == isSidecar(b)
                    && areAlike(a.getResources(), b.getResources());
        }
        return alike;
    }

    private static boolean areAlike(@Nullable ResourceRequirements first, @Nullable ResourceRequirements second) {
        if (first == null || second == null) {
            return first == null && second == null;
        }
        return Quantities.areSpeltAlike(first.getRequests(), second.getRequests())
                && Quantities.areSpeltAlike(first.getLimits(), second.getLimits());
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
        Map<String, Map<String, Quantity>> reported = new HashMap<>();
        for (List<ContainerStatus> statuses :
                List.of(Fields.list(status.getContainerStatuses()), Fields.list(status.getInitContainerStatuses()))) {
            for (ContainerStatus container : statuses) {
                if (container.getResources() != null) {
                    reported.put(
                            Fields.text(container.getName()),
                            Fields.in(
                                    "containerStatuses[" + container.getName() + "]",
                                    () -> reported(container.getResources(), container.getAllocatedResources())));
                }
            }
        }
        BinaryOperator<Map<String, Quantity>> effective =
                (spec, actual) -> infeasible ? actual : PodTotals.larger(spec, actual);
        Map<String, Quantity> heldByPod = new HashMap<>(declared.podLevel());
        if (status.getResources() != null) {
            Map<String, Quantity> actual = effective.apply(
                    declared.podLevel(), reported(status.getResources(), status.getAllocatedResources()));
            heldByPod.replaceAll((name, unused) -> actual.getOrDefault(name, Quantity.ZERO));
        }
        Resources held = PodTotals.total(
                declared,
                part -> {
                    Map<String, Quantity> actual = part.role() == Role.INIT ? null : reported.get(part.name());
                    return actual == null ? part.requests() : effective.apply(part.requests(), actual);
                },
                heldByPod);
        return held.equals(total) ? null : held;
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
