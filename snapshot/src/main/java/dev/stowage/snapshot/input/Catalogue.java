package dev.stowage.snapshot.input;

import dev.stowage.snapshot.model.DisruptionBudget;
import java.util.List;

/** The objects of a cluster that no plugin reads, and that therefore stay outside its snapshot. */
record Catalogue(
        List<Workload> workloads,
        List<DisruptionBudget> budgets,
        List<ServiceInfo> services,
        List<Declaration> declarations,
        Admission admission) {}
