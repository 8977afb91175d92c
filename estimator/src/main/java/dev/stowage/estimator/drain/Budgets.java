package dev.stowage.estimator.drain;

import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Disruption budgets as the eviction API applies them, and what the drains so far have used of them. */
final class Budgets {
    private record Selected(String namespace, Labels labels) {}

    private final Map<String, List<DisruptionBudget>> byNamespace;
    private final Map<Selected, List<DisruptionBudget>> selecting = new HashMap<>();
    private final Map<ObjectKey, Vector<PodInfo>> evicted = new HashMap<>();

    Budgets(List<DisruptionBudget> budgets, Seq<PodInfo> disrupted) {
        byNamespace = budgets.stream()
                .map(budget ->
                        without(budget, disrupted.count(pod -> pod.state().ready() && budget.selects(pod))))
                .collect(Collectors.groupingBy(budget -> budget.key().namespace()));
    }

    private static DisruptionBudget without(DisruptionBudget budget, int pods) {
        return new DisruptionBudget(
                budget.key(),
                budget.selector(),
                Math.max(0, budget.disruptionsAllowed() - pods),
                Math.max(0, budget.currentHealthy() - pods),
                budget.desiredHealthy(),
                budget.alwaysEvictsUnhealthy());
    }

    List<DisruptionBudget> selecting(PodInfo pod) {
        List<DisruptionBudget> near = byNamespace.get(pod.namespace());
        return near == null
                ? List.of()
                : selecting.computeIfAbsent(
                        new Selected(pod.namespace(), pod.labels()),
                        unused -> near.stream()
                                .filter(budget -> budget.selects(pod))
                                .toList());
    }

    /** Why the pod cannot be evicted after those in {@code tab}, which gains it if it can. */
    Optional<Obstacle> charge(PodInfo pod, Map<ObjectKey, Vector<PodInfo>> tab) {
        List<DisruptionBudget> budgets = pod.state().phase() == PodState.Phase.RUNNING ? selecting(pod) : List.of();
        if (budgets.isEmpty()) {
            return Optional.empty();
        }
        if (budgets.size() > 1) {
            return Optional.of(Obstacle.of(
                    Obstacle.Reason.MULTIPLE_PDBS,
                    pod,
                    "the eviction API refuses a pod that several budgets select: "
                            + Phrases.some(budgets.stream().map(DisruptionBudget::key))));
        }
        DisruptionBudget budget = budgets.get(0);
        boolean isMet = budget.desiredHealthy() > 0 && budget.currentHealthy() >= budget.desiredHealthy();
        if (!pod.state().ready() && (budget.alwaysEvictsUnhealthy() || isMet)) {
            return Optional.empty();
        }
        Vector<PodInfo> before = tab.getOrDefault(budget.key(), evicted.getOrDefault(budget.key(), Vector.empty()));
        if (before.size() >= budget.disruptionsAllowed()) {
            return Optional.of(Obstacle.of(
                    Obstacle.Reason.NOT_ENOUGH_PDB,
                    pod,
                    "budget " + budget.key() + " allows "
                            + (before.isEmpty()
                                    ? "no disruption, with " + budget.currentHealthy() + " healthy and "
                                            + budget.desiredHealthy() + " required"
                                    : Phrases.count(before.size(), "disruption") + " at a time, taken by "
                                            + Phrases.some(before.toJavaStream()))));
        }
        tab.put(budget.key(), before.append(pod));
        return Optional.empty();
    }

    /** Counts a tab against every later drain. */
    void settle(Map<ObjectKey, Vector<PodInfo>> tab) {
        evicted.putAll(tab);
    }
}
