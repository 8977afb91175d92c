package dev.stowage.snapshot.input;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * A cluster as the input describes it: its state, the pods that wait for a node, and its workloads. Immutable, and safe
 * to share between threads. Every list is sorted, so nothing depends on the order of the input.
 */
public final class Cluster {
    private final FrozenSnapshot state;
    private final List<PodInfo> pending;
    private final List<PodInfo> gated;
    private final Catalogue catalogue;
    private final List<String> warnings;
    private final SortedMap<String, Integer> skippedKinds;

    /** The unbound pods may include the gated ones. Both lists are sorted, and nobody changes them. */
    Cluster(
            FrozenSnapshot state,
            List<PodInfo> unbound,
            List<PodInfo> gated,
            Catalogue catalogue,
            List<String> warnings,
            SortedMap<String, Integer> skippedKinds) {
        this.state = state;
        this.catalogue = catalogue;
        this.warnings = warnings;
        this.skippedKinds = skippedKinds;
        this.gated = gated;
        pending = gated.isEmpty()
                ? unbound
                : unbound.stream().filter(pod -> !isGated(pod)).toList();
    }

    static boolean isGated(PodInfo pod) {
        return !pod.state().gates().isEmpty();
    }

    static List<PodInfo> gatedAmong(List<PodInfo> pods) {
        return pods.stream().filter(Cluster::isGated).toList();
    }

    /** See {@link ClusterLoader#load}. */
    public static Cluster of(Collection<? extends HasMetadata> objects) {
        return loader().load(objects);
    }

    /** See {@link ClusterLoader#read}. */
    public static Cluster read(List<Path> files) {
        return loader().read(files, System.in);
    }

    /** A loader with the default options: the delta store, and DRA on. */
    public static ClusterLoader loader() {
        return new ClusterLoader();
    }

    /** A new snapshot of the nodes and their pods, for the calling thread to change. */
    public ClusterSnapshot snapshot() {
        return state.open();
    }

    public FrozenSnapshot state() {
        return state;
    }

    /** The pods that are on no node, and are not finished, terminating or gated. */
    public List<PodInfo> pendingPods() {
        return Collections.unmodifiableList(pending);
    }

    /** The pods that a scheduling gate holds back. They ask for no node. */
    public List<PodInfo> gatedPods() {
        return gated;
    }

    public List<Workload> workloads() {
        return Collections.unmodifiableList(catalogue.workloads().get());
    }

    public List<DisruptionBudget> budgets() {
        return catalogue.budgets().get();
    }

    public List<ServiceInfo> services() {
        return catalogue.services().get();
    }

    /** The objects of one of Stowage's own kinds, such as {@code NodeGroup}. */
    public List<Declaration> declarations(String kind) {
        return catalogue.declarations().stream()
                .filter(declaration -> declaration.object().getKind().equals(kind))
                .toList();
    }

    /** What looked wrong in the input without making it unusable. */
    public List<String> warnings() {
        return warnings;
    }

    /** How many objects of each kind that Stowage does not use were in the input. */
    public SortedMap<String, Integer> skippedKinds() {
        return skippedKinds;
    }

    /** A Pod as this cluster would have it: if it does not exist yet, with all that admission adds. */
    public PodInfo admit(Pod pod) {
        PodInfo given = new CoreConverter().pod(pod);
        return given.state().phase() == PodState.Phase.PLANNED
                ? catalogue.admission().get().admit(pod)
                : given;
    }

    /** A workload that is not part of the input, whose pods pass this cluster's admission. Empty for any other object. */
    public Optional<Workload> workloadOf(HasMetadata object) {
        return Optional.ofNullable(WorkloadSpec.of(object))
                .map(spec -> new Workload(
                        spec,
                        () -> Fields.in(
                                spec.templateField(),
                                () -> catalogue.admission().get().admit(spec.podOf("new")))));
    }

    Catalogue catalogue() {
        return catalogue;
    }

    /** This cluster with more warnings, which every answer about it will repeat. */
    public Cluster withWarnings(Collection<String> more) {
        return new Cluster(
                state,
                pending,
                gated,
                catalogue,
                Stream.concat(warnings.stream(), more.stream()).toList(),
                skippedKinds);
    }

    /** This cluster's workloads, budgets and declarations, with other nodes and other pods that wait. */
    public Cluster withState(FrozenSnapshot newState, Collection<PodInfo> unboundPods) {
        List<PodInfo> unbound =
                unboundPods.stream().sorted(Comparator.comparing(PodInfo::key)).toList();
        return new Cluster(newState, unbound, gatedAmong(unbound), catalogue, warnings, skippedKinds);
    }
}
