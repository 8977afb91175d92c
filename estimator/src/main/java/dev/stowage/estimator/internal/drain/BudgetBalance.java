package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.collection.HashMap;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * What is left of the disruption budgets after some evictions and recoveries, under the eviction API's rules.
 *
 * <ul>
 *   <li>Immutable: each change returns a new balance, so a drain that fails spends nothing.
 *   <li>Only a ready pod spends its budget. One that has not started needs none, and one that runs without being ready
 *       follows the budget's {@code unhealthyPodEvictionPolicy}.
 * </ul>
 */
public final class BudgetBalance {
    /** The pods that may be evicted at once, round after round, and those that no round lets through. */
    public record EvictionRounds(Vector<Vector<PodInfo>> rounds, Vector<Obstacle> refused) {}

    /** The pods that one look at the budgets lets through, those that it refuses, and the balance afterwards. */
    public record EvictionRound(Vector<PodInfo> evicted, Vector<Obstacle> refused, BudgetBalance after) {
        public Vector<PodInfo> refusedPods() {
            return refused.map(obstacle -> obstacle.pod().orElseThrow());
        }
    }

    private record Labelled(String namespace, Labels labels) {}

    /** What has happened to a budget since its status was written. */
    private record Spending(Vector<PodInfo> evicted, int healthyGained) {
        static final Spending NONE = new Spending(Vector.empty(), 0);
    }

    private final Map<String, List<DisruptionBudget>> byNamespace;
    private final Map<Labelled, List<DisruptionBudget>> selecting;
    private final HashMap<ObjectKey, Spending> spent;

    private BudgetBalance(
            Map<String, List<DisruptionBudget>> byNamespace,
            Map<Labelled, List<DisruptionBudget>> selecting,
            HashMap<ObjectKey, Spending> spent) {
        this.byNamespace = byNamespace;
        this.selecting = selecting;
        this.spent = spent;
    }

    /** The budgets as their status has them. */
    public static BudgetBalance of(List<DisruptionBudget> budgets) {
        return new BudgetBalance(
                budgets.stream()
                        .collect(Collectors.groupingBy(budget -> budget.key().namespace())),
                new ConcurrentHashMap<>(),
                HashMap.empty());
    }

    List<DisruptionBudget> selecting(PodInfo pod) {
        List<DisruptionBudget> near = byNamespace.get(pod.namespace());
        return near == null
                ? List.of()
                : selecting.computeIfAbsent(
                        new Labelled(pod.namespace(), pod.labels()),
                        unused -> near.stream()
                                .filter(budget -> budget.selects(pod))
                                .toList());
    }

    /** Whether one budget selects both pods. */
    public boolean share(PodInfo pod, PodInfo other) {
        return selecting(pod).stream().anyMatch(budget -> budget.selects(other));
    }

    /** Why the eviction API would refuse the pod now. */
    public Optional<Obstacle> refusalOf(PodInfo pod) {
        List<DisruptionBudget> budgets = pod.state().phase() == PodState.Phase.RUNNING ? selecting(pod) : List.of();
        if (budgets.isEmpty()) {
            return Optional.empty();
        }
        if (budgets.size() > 1) {
            String names = Phrases.some(budgets.stream().map(DisruptionBudget::key));
            return Optional.of(Obstacle.of(
                            Obstacle.Reason.MULTIPLE_PDBS,
                            pod,
                            "the eviction API refuses a pod that several budgets select: " + names)
                    .liftedBy("let only one of the budgets select it"));
        }
        DisruptionBudget budget = budgets.get(0);
        Spending spending = spent.getOrElse(budget.key(), Spending.NONE);
        int healthy = budget.currentHealthy() + spending.healthyGained();
        boolean isMet = budget.desiredHealthy() > 0 && healthy >= budget.desiredHealthy();
        boolean isExempt = !pod.state().ready() && (budget.alwaysEvictsUnhealthy() || isMet);
        return isExempt || surplusOf(budget) + spending.healthyGained() > 0
                ? Optional.empty()
                : Optional.of(usedUp(budget, spending, pod));
    }

    /** The disruptions that the status allows; negative for a budget that must gain pods before it allows none. */
    private static int surplusOf(DisruptionBudget budget) {
        return budget.disruptionsAllowed() > 0
                ? budget.disruptionsAllowed()
                : Math.min(0, budget.currentHealthy() - budget.desiredHealthy());
    }

    private static Obstacle usedUp(DisruptionBudget budget, Spending spending, PodInfo pod) {
        if (budget.disruptionsAllowed() > 0) {
            return Obstacle.of(
                            Obstacle.Reason.NOT_ENOUGH_PDB,
                            pod,
                            "budget " + budget.key() + " allows "
                                    + Phrases.count(budget.disruptionsAllowed(), "disruption") + " at a time, taken by "
                                    + Phrases.some(spending.evicted().toJavaStream()))
                    .liftedBy("let the budget allow more at a time");
        }
        return Obstacle.of(
                        Obstacle.Reason.NOT_ENOUGH_PDB,
                        pod,
                        "budget " + budget.key() + " allows no disruption, with "
                                + Math.max(0, budget.currentHealthy() + spending.healthyGained()) + " healthy and "
                                + budget.desiredHealthy() + " required")
                .liftedBy(
                        pod.state().ready()
                                ? "loosen the budget, or have more ready replicas than it requires"
                                : "set the budget's unhealthyPodEvictionPolicy to AlwaysAllow");
    }

    /** Deducts these evictions from their budgets, whether those allow them or not. */
    public BudgetBalance afterEvicting(Iterable<PodInfo> pods) {
        HashMap<ObjectKey, Spending> changed = spent;
        for (PodInfo pod : pods) {
            for (DisruptionBudget budget : pod.state().ready() ? selecting(pod) : List.<DisruptionBudget>of()) {
                Spending before = changed.getOrElse(budget.key(), Spending.NONE);
                changed = changed.put(
                        budget.key(), new Spending(before.evicted().append(pod), before.healthyGained() - 1));
            }
        }
        return new BudgetBalance(byNamespace, selecting, changed);
    }

    /** Credits the budgets with a pod that has become ready: an evicted pod's replacement, or one that was pending. */
    public BudgetBalance afterStarting(PodInfo pod) {
        HashMap<ObjectKey, Spending> changed = spent;
        for (DisruptionBudget budget : selecting(pod)) {
            Spending before = changed.getOrElse(budget.key(), Spending.NONE);
            Vector<PodInfo> stillAway =
                    before.evicted().removeFirst(other -> other.key().equals(pod.key()));
            changed = changed.put(budget.key(), new Spending(stillAway, before.healthyGained() + 1));
        }
        return new BudgetBalance(byNamespace, selecting, changed);
    }

    /** Evicts the pods in this order, as far as the budgets allow while no replacement becomes ready. */
    public EvictionRound evict(Iterable<PodInfo> pods) {
        List<PodInfo> evicted = new ArrayList<>();
        List<Obstacle> refused = new ArrayList<>();
        BudgetBalance balance = this;
        for (PodInfo pod : pods) {
            Optional<Obstacle> refusal = balance.refusalOf(pod);
            refusal.ifPresent(refused::add);
            if (refusal.isEmpty()) {
                evicted.add(pod);
                balance = balance.afterEvicting(List.of(pod));
            }
        }
        return new EvictionRound(Vector.ofAll(evicted), Vector.ofAll(refused), balance);
    }

    /** The rounds in which the pods can be evicted, if every replacement finds a node and is ready before the next round. */
    public EvictionRounds roundsFor(Iterable<PodInfo> pods) {
        Vector<Vector<PodInfo>> rounds = Vector.empty();
        EvictionRound round = evict(pods);
        while (!round.evicted().isEmpty()) {
            rounds = rounds.append(round.evicted());
            round = round.evicted()
                    .filter(pod -> pod.state().ready() && pod.owner() != null)
                    .foldLeft(round.after(), BudgetBalance::afterStarting)
                    .evict(round.refusedPods());
        }
        return new EvictionRounds(rounds, round.refused());
    }
}
