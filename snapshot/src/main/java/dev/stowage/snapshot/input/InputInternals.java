package dev.stowage.snapshot.input;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** What Stowage's own modules need of this package to change a cluster over time. Not part of the API. */
public final class InputInternals {
    private InputInternals() {}

    /** The cluster with other objects beside its snapshot. Admit pods through the original: the result has no admission rules. */
    public static Cluster replacing(
            Cluster cluster,
            List<Workload> workloads,
            List<DisruptionBudget> budgets,
            List<ServiceInfo> services,
            List<Declaration> declarations) {
        return new Cluster(
                cluster.state(),
                List.of(),
                List.of(),
                Catalogue.of(workloads, budgets, Map.of(), services, declarations, noAdmission()),
                List.of(),
                cluster.skippedKinds());
    }

    /** The status that the disruption controller would give a budget, as a function of the pods of its namespace. */
    public static Function<List<PodInfo>, DisruptionBudget> statusOf(PodDisruptionBudget budget) {
        return statusOf(BudgetSpec.of(budget));
    }

    /** The same for one of the cluster's budgets. */
    public static Function<List<PodInfo>, DisruptionBudget> statusOf(Cluster cluster, ObjectKey budget) {
        return statusOf(requireNonNull(cluster.catalogue().budgetSpecs().get().get(budget)));
    }

    private static Function<List<PodInfo>, DisruptionBudget> statusOf(BudgetSpec given) {
        BudgetSpec unreported = new BudgetSpec(
                given.key(),
                given.selector(),
                given.minAvailable(),
                given.maxUnavailable(),
                given.alwaysEvictsUnhealthy(),
                null);
        return pods -> unreported.withStatus(() -> pods);
    }

    /** Whether applying a manifest over a workload, or over its pods if that is unknown, leaves the pods in place. */
    public static boolean keepsPods(Workload manifest, Optional<Workload> present, List<PodInfo> pods) {
        return new TemplateChange(noAdmission(), manifest.spec()).isAbsent(present.map(Workload::spec), pods);
    }

    /** Empty if the object does not say. */
    public static OptionalInt statedReplicas(Workload workload) {
        return workload.spec().replicas();
    }

    /** Present if the pods are numbered, as a StatefulSet's or an indexed Job's are. */
    public static OptionalInt firstOrdinal(Workload workload) {
        return workload.spec().firstOrdinal();
    }

    /** Present for a Job that states its completions. */
    public static OptionalInt completionsLeft(Workload workload) {
        return workload.spec().completionsLeft();
    }

    public static Optional<Owner> ownerOf(Workload workload) {
        return Optional.ofNullable(workload.spec().owner());
    }

    /** The spec within the object that the workload was made from. */
    public static PodSpec podSpecOf(Workload workload) {
        return workload.spec().template().getSpec();
    }

    /** Converts the template and checks the replica count now, so that a mistake shows before the first pod is made. */
    public static void check(Workload workload) {
        workload.newPod(0);
        Workloads.checkReplicas(workload.replicas(), workload.spec().replicasField());
    }

    private static Admission noAdmission() {
        return new Admission(new Inventory(List.of()), new CoreConverter());
    }
}
