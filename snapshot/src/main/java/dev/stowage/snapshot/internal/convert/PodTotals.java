package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.DeclaredResources.Container;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Totals a pod's resources as the scheduler does: exactly, rounding up once at the end. */
public final class PodTotals {
    private static final Resources ONE_POD = Resources.of(Map.of(Resources.PODS, Quantity.of(1)));
    /** What scoring assumes of a container that requests no CPU or no memory. */
    private static final Map<String, Quantity> SCORING_MINIMUM =
            Map.of(Resources.CPU, Quantity.parse("100m"), Resources.MEMORY, Quantity.parse("200Mi"));

    private PodTotals() {}

    public static Resources requests(DeclaredResources pod) {
        return total(pod, Container::requests, pod.podLevel());
    }

    public static Resources limits(DeclaredResources pod) {
        return total(pod, Container::limits, pod.podLimits());
    }

    /** The total that scoring uses, given the pod's {@link #requests}. */
    public static Resources nonZero(DeclaredResources pod, Resources requests) {
        for (Container container : pod.containers()) {
            if (!container.requests().containsKey(Resources.CPU)
                    || !container.requests().containsKey(Resources.MEMORY)) {
                return total(pod, each -> orElse(each.requests(), SCORING_MINIMUM), pod.podLevel());
            }
        }
        return requests;
    }

    static Resources total(
            DeclaredResources pod,
            Function<Container, Map<String, Quantity>> amountsOf,
            Map<String, Quantity> overrides) {
        try {
            Map<String, Quantity> running = Map.of();
            Map<String, Quantity> main = Map.of();
            Map<String, Quantity> peak = Map.of();
            for (Container container : pod.containers()) {
                switch (container.role()) {
                    case SIDECAR -> running = sum(running, amountsOf.apply(container));
                    case INIT -> peak = larger(peak, sum(running, amountsOf.apply(container)));
                    case MAIN -> main = sum(main, amountsOf.apply(container));
                }
            }
            return Resources.of(sum(orElse(overrides, larger(sum(running, main), peak)), pod.overhead()))
                    .plus(ONE_POD);
        } catch (ArithmeticException overflow) {
            throw new InputException("the requests add up to more than can be counted").inField("containers");
        }
    }

    /** The larger amount of each resource. */
    public static Map<String, Quantity> larger(Map<String, Quantity> first, Map<String, Quantity> second) {
        return combine(first, second, Quantity::max);
    }

    static Map<String, Quantity> orElse(Map<String, Quantity> stated, Map<String, Quantity> defaults) {
        return combine(stated, defaults, (own, fallback) -> own);
    }

    private static Map<String, Quantity> sum(Map<String, Quantity> first, Map<String, Quantity> second) {
        return combine(first, second, Quantity::plus);
    }

    /** Neither map is changed. Most pods have one container, whose requests then pass through as they are. */
    private static Map<String, Quantity> combine(
            Map<String, Quantity> first, Map<String, Quantity> second, BinaryOperator<Quantity> both) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        Map<String, Quantity> combined = new TreeMap<>(first);
        second.forEach((name, quantity) -> combined.merge(name, quantity, both));
        return combined;
    }
}
