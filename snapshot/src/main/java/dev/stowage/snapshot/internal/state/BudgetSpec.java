package dev.stowage.snapshot.internal.state;

import dev.stowage.snapshot.internal.convert.CountOrPercent;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PodDisruptionBudget as it was given.
 *
 * @param reported its status, which a manifest lacks
 */
public record BudgetSpec(
        ObjectKey key,
        Selector selector,
        Optional<CountOrPercent> minAvailable,
        Optional<CountOrPercent> maxUnavailable,
        boolean alwaysEvictsUnhealthy,
        @Nullable DisruptionBudget reported) {
    /** The pods that a budget selects, but for the terminating ones, and how many of them are ready. */
    record PodCount(int expected, int healthy) {}

    public static BudgetSpec of(PodDisruptionBudget budget) {
        var spec = Fields.required("spec", budget.getSpec());
        var status = budget.getStatus();
        ObjectKey key = Metadata.key(budget);
        Selector selector = Selectors.labelSelector("spec.selector", spec.getSelector());
        boolean always = "AlwaysAllow".equals(spec.getUnhealthyPodEvictionPolicy());
        DisruptionBudget reported = status == null || status.getDisruptionsAllowed() == null
                ? null
                : new DisruptionBudget(
                        key,
                        selector,
                        status.getDisruptionsAllowed(),
                        Objects.requireNonNullElse(status.getCurrentHealthy(), 0),
                        Objects.requireNonNullElse(status.getDesiredHealthy(), 0),
                        always);
        return new BudgetSpec(
                key,
                selector,
                CountOrPercent.of("spec.minAvailable", spec.getMinAvailable()),
                CountOrPercent.of("spec.maxUnavailable", spec.getMaxUnavailable()),
                always,
                reported);
    }

    /**
     * The status that the disruption controller would give it now. A reported one may know of pods that the input lacks, so
     * it stands while the pods do, and its number of healthy pods is demanded for as long as the number of pods is the same.
     *
     * @param whenReported null if its status, if it has one, is to be ignored
     */
    DisruptionBudget status(PodCount now, @Nullable PodCount whenReported) {
        int desired = maxUnavailable
                .map(most -> Math.max(0, now.expected() - most.roundedUp(now.expected())))
                .or(() -> minAvailable.map(least -> least.roundedUp(now.expected())))
                .orElse(0);
        if (reported != null && whenReported != null) {
            if (now.equals(whenReported)) {
                return reported;
            } else if (now.expected() == whenReported.expected()
                    || (minAvailable.isEmpty() && maxUnavailable.isEmpty())) {
                desired = Math.max(reported.desiredHealthy(), whenReported.healthy() - reported.disruptionsAllowed());
            }
        }
        return new DisruptionBudget(
                key, selector, Math.max(0, now.healthy() - desired), now.healthy(), desired, alwaysEvictsUnhealthy);
    }
}
