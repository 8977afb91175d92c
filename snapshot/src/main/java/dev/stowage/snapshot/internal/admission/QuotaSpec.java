package dev.stowage.snapshot.internal.admission;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PodTotals;
import dev.stowage.snapshot.internal.convert.Quantities;
import dev.stowage.snapshot.model.DeclaredResources;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Quantity;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A ResourceQuota, as far as it bears on pods. Amounts are by the quota's own names, with CPU in thousandths.
 *
 * @param reported the use that its status shows, until that is {@linkplain #less explained}
 * @param unseen the use that no pod of the input explains
 */
public record QuotaSpec(
        ObjectKey key,
        SortedMap<String, Long> hard,
        Map<String, Long> reported,
        Map<String, Long> unseen,
        List<Scope> scopes) {
    /** A condition on the pods that count. The values are the names of PriorityClasses. */
    public record Scope(String name, String operator, List<String> values) {
        boolean selects(PodInfo pod) {
            DeclaredResources declared = pod.shape().declared();
            String priorityClass = declared.priorityClass();
            return switch (name) {
                case "Terminating" -> declared.hasDeadline();
                case "NotTerminating" -> !declared.hasDeadline();
                case "BestEffort" -> isBestEffort(pod);
                case "NotBestEffort" -> !isBestEffort(pod);
                case "PriorityClass" ->
                    switch (operator) {
                        case "In" -> values.contains(priorityClass);
                        case "NotIn" -> !values.contains(priorityClass);
                        case "DoesNotExist" -> priorityClass.isEmpty();
                        default -> !priorityClass.isEmpty();
                    };
                default -> false;
            };
        }

        private static boolean isBestEffort(PodInfo pod) {
            return pod.shape().requests().milliCpu() == 0
                    && pod.shape().requests().memory() == 0;
        }
    }

    public static QuotaSpec of(ResourceQuota quota) {
        var spec =
                Objects.requireNonNullElseGet(quota.getSpec(), io.fabric8.kubernetes.api.model.ResourceQuotaSpec::new);
        List<Scope> scopes = new ArrayList<>(
                Fields.each("spec.scopes", spec.getScopes(), name -> new Scope(name, "Exists", List.of())));
        scopes.addAll(Fields.each(
                "spec.scopeSelector.matchExpressions",
                spec.getScopeSelector() == null ? null : spec.getScopeSelector().getMatchExpressions(),
                scope -> new Scope(
                        Fields.text(scope.getScopeName()),
                        Fields.text(scope.getOperator()),
                        Fields.list(scope.getValues()))));
        return new QuotaSpec(
                Metadata.key(quota),
                amounts(Quantities.byName("spec.hard", spec.getHard())),
                amounts(Quantities.byName(
                        "status.used",
                        quota.getStatus() == null ? null : quota.getStatus().getUsed())),
                Map.of(),
                scopes);
    }

    private static SortedMap<String, Long> amounts(Map<String, Quantity> quantities) {
        SortedMap<String, Long> amounts = new TreeMap<>();
        quantities.forEach((name, quantity) -> amounts.put(name, (long) quantity.toBigDecimal()
                .movePointRight(resourceOf(name).equals(Resources.CPU) ? 3 : 0)
                .doubleValue()));
        return amounts;
    }

    /** The resource behind a name such as {@code requests.cpu}. */
    static String resourceOf(String name) {
        return name.startsWith("requests.") || name.startsWith("limits.")
                ? name.substring(name.indexOf('.') + 1)
                : name.equals("count/pods") ? Resources.PODS : name;
    }

    boolean selects(PodInfo pod) {
        return scopes.stream().allMatch(scope -> scope.selects(pod));
    }

    /** What a pod takes of one of the quota's amounts. */
    static long chargeOf(PodInfo pod, String name) {
        return (name.startsWith("limits.") ? PodTotals.limits(pod.shape().declared()) : pod.held())
                .get(resourceOf(name));
    }

    /** This quota with only the use that these pods of its namespace do not explain, such as that of pods which a dump left out. */
    public QuotaSpec less(List<PodInfo> pods) {
        if (reported.isEmpty()) {
            return this;
        }
        Map<String, Long> rest = new HashMap<>(reported);
        rest.replaceAll((name, amount) -> Math.max(0, amount - usedBy(pods, name)));
        return new QuotaSpec(key, hard, Map.of(), rest, scopes);
    }

    /** This quota, applied over an earlier one whose use it takes over. */
    public QuotaSpec over(QuotaSpec earlier) {
        return new QuotaSpec(key, hard, Map.of(), earlier.unseen, scopes);
    }

    long usedBy(List<PodInfo> pods, String name) {
        return pods.stream()
                .filter(this::selects)
                .mapToLong(pod -> chargeOf(pod, name))
                .sum();
    }
}
