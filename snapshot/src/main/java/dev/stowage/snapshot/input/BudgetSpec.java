package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.Selectors;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PodDisruptionBudget as it was given.
 *
 * @param reported its status, which a manifest lacks
 */
record BudgetSpec(
        ObjectKey key,
        Selector selector,
        @Nullable Amount minAvailable,
        @Nullable Amount maxUnavailable,
        boolean alwaysEvictsUnhealthy,
        @Nullable DisruptionBudget reported) {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9})(%?)");

    record Amount(int number, boolean percent) {
        int of(int pods) {
            return percent ? (int) Math.ceil((double) pods * number / 100) : number;
        }
    }

    static BudgetSpec of(PodDisruptionBudget budget) {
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
                amount("spec.minAvailable", spec.getMinAvailable()),
                amount("spec.maxUnavailable", spec.getMaxUnavailable()),
                always,
                reported);
    }

    private static @Nullable Amount amount(String field, @Nullable IntOrString value) {
        if (value == null || value.getValue() == null) {
            return null;
        }
        Matcher form = AMOUNT.matcher(value.getValue().toString());
        if (!form.matches()) {
            throw new InputException("\"" + value.getValue() + "\" is neither a count nor a percentage").inField(field);
        }
        return new Amount(Integer.parseInt(form.group(1)), !form.group(2).isEmpty());
    }

    /** The budget with its own status, or else with the one that the disruption controller would work out from these pods. */
    DisruptionBudget withStatus(Supplier<List<PodInfo>> podsOfNamespace) {
        if (reported != null) {
            return reported;
        }
        List<PodInfo> selected = podsOfNamespace.get().stream()
                .filter(pod -> selector.matches(pod.labels()) && !pod.state().terminating())
                .toList();
        int healthy = (int) selected.stream().filter(pod -> pod.state().ready()).count();
        int desired = minAvailable == null ? 0 : minAvailable.of(selected.size());
        if (maxUnavailable != null) {
            desired = Math.max(0, selected.size() - maxUnavailable.of(selected.size()));
        }
        return new DisruptionBudget(
                key, selector, Math.max(0, healthy - desired), healthy, desired, alwaysEvictsUnhealthy);
    }
}
