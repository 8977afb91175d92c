package dev.stowage.snapshot.internal.admission;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PodTotals;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Container;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.LimitRange;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A LimitRange, with the defaults that the API server fills in. */
public record LimitRangeSpec(
        String name, Map<String, Quantity> defaultRequests, Map<String, Quantity> defaultLimits, List<Bounds> bounds) {
    /** What each container, or else the pod as a whole, must keep to. */
    public record Bounds(
            boolean ofPod, Map<String, Quantity> min, Map<String, Quantity> max, Map<String, Quantity> maxRatio) {}

    /** A container without a limit gets the default or the maximum; one without a request, the default request, that limit or the minimum. */
    public static LimitRangeSpec of(LimitRange range) {
        Map<String, Quantity> requests = new TreeMap<>();
        Map<String, Quantity> limits = new TreeMap<>();
        List<Optional<Bounds>> bounds = Fields.each(
                "spec.limits", range.getSpec() == null ? null : range.getSpec().getLimits(), item -> {
                    Bounds own = new Bounds(
                            "Pod".equals(item.getType()),
                            Quantities.byName("min", item.getMin()),
                            Quantities.byName("max", item.getMax()),
                            Quantities.byName("maxLimitRequestRatio", item.getMaxLimitRequestRatio()));
                    if (!"Container".equals(item.getType())) {
                        return own.ofPod() ? Optional.of(own) : Optional.empty();
                    }
                    Map<String, Quantity> defaults = new TreeMap<>(own.max());
                    defaults.putAll(Quantities.byName("default", item.getDefault()));
                    limits.putAll(defaults);
                    requests.putAll(own.min());
                    requests.putAll(defaults);
                    requests.putAll(Quantities.byName("defaultRequest", item.getDefaultRequest()));
                    return Optional.of(own);
                });
        return new LimitRangeSpec(
                Metadata.name(range),
                requests,
                limits,
                bounds.stream().flatMap(Optional::stream).toList());
    }

    /** Why the pod, which has its defaults, may not be created. */
    Optional<String> objectionTo(DeclaredResources pod) {
        Stream<String> faults = bounds.stream()
                .flatMap(bound -> bound.ofPod()
                        ? faults(bound, "the pod", amountsOf(PodTotals.requests(pod)), amountsOf(PodTotals.limits(pod)))
                        : pod.containers().stream()
                                .flatMap(container -> faults(
                                        bound,
                                        "container " + container.name(),
                                        container.requests(),
                                        container.limits())));
        return Stream.concat(faults, pod.containers().stream().flatMap(this::belowRequest))
                .findFirst()
                .map(fault -> "LimitRange " + name + ": " + fault);
    }

    /** A default limit that is below the stated request makes the pod invalid. */
    private Stream<String> belowRequest(Container container) {
        return defaultLimits.entrySet().stream()
                .filter(limit -> limit.getValue().equals(container.limits().get(limit.getKey()))
                        && limit.getValue().compareTo(container.requests().getOrDefault(limit.getKey(), Quantity.ZERO))
                                < 0)
                .map(limit -> "container " + container.name() + " requests more " + limit.getKey()
                        + " than its default limit of " + limit.getValue());
    }

    private static Stream<String> faults(
            Bounds bound, String who, Map<String, Quantity> requests, Map<String, Quantity> limits) {
        List<String> faults = new ArrayList<>();
        bound.min().forEach((resource, min) -> {
            if (requests.getOrDefault(resource, Quantity.ZERO).compareTo(min) < 0) {
                faults.add(who + " requests less " + resource + " than the minimum of " + min);
            }
        });
        bound.max().forEach((resource, max) -> {
            Quantity limit = limits.get(resource);
            if (limit == null) {
                faults.add(who + " has no " + resource + " limit, and the maximum is " + max);
            } else if (limit.max(requests.getOrDefault(resource, limit)).compareTo(max) > 0) {
                faults.add(who + " asks for more " + resource + " than the maximum of " + max);
            }
        });
        bound.maxRatio().forEach((resource, ratio) -> {
            BigDecimal most = requests.getOrDefault(resource, Quantity.ZERO)
                    .toBigDecimal()
                    .multiply(ratio.toBigDecimal());
            Quantity limit = limits.get(resource);
            if (limit == null || limit.toBigDecimal().compareTo(most) > 0) {
                faults.add(who + " needs a " + resource + " limit of at most " + ratio + " times its request");
            }
        });
        return faults.stream();
    }

    private static Map<String, Quantity> amountsOf(Resources total) {
        Map<String, Quantity> amounts = new HashMap<>();
        total.toMap()
                .forEach((resource, amount) -> amounts.put(
                        resource, resource.equals(Resources.CPU) ? Quantity.parse(amount + "m") : Quantity.of(amount)));
        return amounts;
    }
}
