package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.vavr.Lazy;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The objects of a cluster that no plugin reads, and that therefore stay outside its snapshot. A live cluster works each
 * part out only if it is asked for.
 */
record Catalogue(
        Lazy<List<Workload>> workloads,
        Lazy<List<DisruptionBudget>> budgets,
        Lazy<Map<ObjectKey, BudgetSpec>> budgetSpecs,
        Lazy<List<ServiceInfo>> services,
        List<Declaration> declarations,
        Lazy<Admission> admission) {

    static Catalogue of(
            List<Workload> workloads,
            List<DisruptionBudget> budgets,
            Map<ObjectKey, BudgetSpec> budgetSpecs,
            List<ServiceInfo> services,
            List<Declaration> declarations,
            Admission admission) {
        return new Catalogue(
                Lazy.of(() -> workloads),
                Lazy.of(() -> budgets),
                Lazy.of(() -> budgetSpecs),
                Lazy.of(() -> services),
                declarations,
                Lazy.of(() -> admission));
    }

    /** The pods are read only for a budget that has no status. */
    static List<DisruptionBudget> budgetsOf(Inventory inventory, Supplier<Stream<PodInfo>> pods) {
        Lazy<Map<String, List<PodInfo>>> podsByNamespace =
                Lazy.of(() -> pods.get().collect(Collectors.groupingBy(PodInfo::namespace)));
        return inventory.<BudgetSpec>values("PodDisruptionBudget").values().stream()
                .map(budget -> budget.withStatus(
                        () -> podsByNamespace.get().getOrDefault(budget.key().namespace(), List.of())))
                .toList();
    }

    static List<ServiceInfo> servicesOf(Inventory inventory) {
        return inventory.<Labels>values("Service").entrySet().stream()
                .filter(service -> !service.getValue().isEmpty())
                .map(service -> new ServiceInfo(service.getKey(), Selector.of(service.getValue())))
                .toList();
    }
}
