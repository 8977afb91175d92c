package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Totals a pod's requests as the scheduler does: exactly, rounding up once at the end. */
final class PodRequests {
    private static final Resources ONE_POD = Resources.of(Map.of(Resources.PODS, Quantity.of(1)));

    /** What scoring assumes of a container that requests no CPU or no memory. */
    private static final Map<String, Quantity> SCORING_MINIMUM =
            Map.of(Resources.CPU, Quantity.parse("100m"), Resources.MEMORY, Quantity.parse("200Mi"));

    /** One container's share. Sidecars are init containers that keep running. */
    private record Part(String name, Role role, Map<String, Quantity> requests) {}

    private enum Role {
        MAIN,
        SIDECAR,
        INIT
    }

    private final PodSpec source;
    private final List<Part> main;
    private final List<Part> init;
    private final Map<String, Quantity> podLevel;
    private final Map<String, Quantity> overhead;
    private final Resources total;
    private final Resources nonZero;

    PodRequests(PodSpec spec, AdmittedResources admitted) {
        source = spec;
        main = Fields.each("containers", spec.getContainers(), container -> part(container, Role.MAIN, admitted));
        init = Fields.each(
                "initContainers",
                spec.getInitContainers(),
                container -> part(container, isSidecar(container) ? Role.SIDECAR : Role.INIT, admitted));
        podLevel = spec.getResources() == null ? Map.of() : podLevel(spec.getResources());
        overhead = Fields.map(spec.getOverhead()).isEmpty()
                ? admitted.overhead()
                : Quantities.byName("overhead", spec.getOverhead());
        total = total(Part::requests, podLevel);
        nonZero = statesCpuAndMemory(main) && statesCpuAndMemory(init)
                ? total
                : total(PodRequests::withScoringMinimum, podLevel);
    }

    /** Whether the spec has the same text as ours in every field that the constructor reads. */
    boolean areAlsoThoseOf(PodSpec spec) {
        return areAlike(source.getContainers(), spec.getContainers())
                && areAlike(source.getInitContainers(), spec.getInitContainers())
                && areAlike(source.getResources(), spec.getResources())
                && Quantities.areSpeltAlike(source.getOverhead(), spec.getOverhead());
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

    private static Map<String, Quantity> withScoringMinimum(Part part) {
        Map<String, Quantity> filled = new HashMap<>(SCORING_MINIMUM);
        filled.putAll(part.requests());
        return filled;
    }

    private static boolean statesCpuAndMemory(List<Part> parts) {
        for (Part part : parts) {
            if (!part.requests().containsKey(Resources.CPU) || !part.requests().containsKey(Resources.MEMORY)) {
                return false;
            }
        }
        return true;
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
        BinaryOperator<Map<String, Quantity>> effective = (spec, actual) -> infeasible ? actual : larger(spec, actual);
        Map<String, Quantity> heldByPod = new HashMap<>(podLevel);
        if (status.getResources() != null) {
            Map<String, Quantity> actual =
                    effective.apply(podLevel, reported(status.getResources(), status.getAllocatedResources()));
            heldByPod.replaceAll((name, unused) -> actual.getOrDefault(name, Quantity.ZERO));
        }
        Resources held = total(
                part -> {
                    Map<String, Quantity> actual = part.role() == Role.INIT ? null : reported.get(part.name());
                    return actual == null ? part.requests() : effective.apply(part.requests(), actual);
                },
                heldByPod);
        return held.equals(total) ? null : held;
    }

    private static Map<String, Quantity> reported(
            ResourceRequirements actual, Map<String, io.fabric8.kubernetes.api.model.Quantity> allocated) {
        return larger(
                Quantities.byName("resources.requests", actual.getRequests()),
                Quantities.byName("allocatedResources", allocated));
    }

    private Resources total(Function<Part, Map<String, Quantity>> requestsOf, Map<String, Quantity> overrides) {
        try {
            return Resources.of(sum(combine(ofContainers(requestsOf), overrides, (containers, pod) -> pod), overhead))
                    .plus(ONE_POD);
        } catch (ArithmeticException overflow) {
            throw new InputException("the requests add up to more than can be counted").inField("containers");
        }
    }

    private Map<String, Quantity> ofContainers(Function<Part, Map<String, Quantity>> requestsOf) {
        Map<String, Quantity> running = Map.of();
        Map<String, Quantity> peak = Map.of();
        for (Part part : init) {
            if (part.role() == Role.SIDECAR) {
                running = sum(running, requestsOf.apply(part));
            } else {
                peak = larger(peak, sum(running, requestsOf.apply(part)));
            }
        }
        for (Part part : main) {
            running = sum(running, requestsOf.apply(part));
        }
        return larger(running, peak);
    }

    /** A pod-level limit stands in for a request that neither the pod nor its containers state; for huge pages, always. */
    private Map<String, Quantity> podLevel(ResourceRequirements resources) {
        Map<String, Quantity> requests = Quantities.byName("resources.requests", resources.getRequests());
        Quantities.byName("resources.limits", resources.getLimits()).forEach((name, limit) -> {
            if (name.startsWith("hugepages-")
                    || Stream.concat(main.stream(), init.stream())
                            .noneMatch(part -> part.requests().containsKey(name))) {
                requests.putIfAbsent(name, limit);
            }
        });
        requests.keySet()
                .removeIf(name -> !name.equals(Resources.CPU)
                        && !name.equals(Resources.MEMORY)
                        && !name.startsWith("hugepages-"));
        return requests;
    }

    private static Part part(Container container, Role role, AdmittedResources admitted) {
        ResourceRequirements resources = container.getResources();
        if (resources == null) {
            return new Part(Fields.text(container.getName()), role, admitted.containerRequests());
        }
        Map<String, Quantity> requests = Quantities.byName("resources.requests", resources.getRequests());
        Quantities.addAbsent(requests, "resources.limits", resources.getLimits());
        return new Part(
                Fields.text(container.getName()),
                role,
                combine(requests, admitted.containerRequests(), (own, fallback) -> own));
    }

    /** Neither map is changed. Most pods have one container, whose requests then pass through as they are. */
    private static Map<String, Quantity> combine(
            Map<String, Quantity> first, Map<String, Quantity> second, BinaryOperator<Quantity> both) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        Map<String, Quantity> combined = new HashMap<>(first);
        second.forEach((name, quantity) -> combined.merge(name, quantity, both));
        return combined;
    }

    private static Map<String, Quantity> sum(Map<String, Quantity> first, Map<String, Quantity> second) {
        return combine(first, second, Quantity::plus);
    }

    private static Map<String, Quantity> larger(Map<String, Quantity> first, Map<String, Quantity> second) {
        return combine(first, second, Quantity::max);
    }
}
