package dev.stowage.snapshot.input;

import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The workloads, budgets, Services and admission objects of a cluster that keeps changing: all that a {@link Cluster} has
 * besides its snapshot. Immutable: a change gives a new value in logarithmic time, and the same one if it changes nothing.
 * Not part of the API: it is public for the controller module.
 */
public final class LiveCatalogue {
    private static final List<String> ADMISSION =
            List.of("LimitRange", "PriorityClass", "RuntimeClass", "ResourceClaimTemplate");
    private static final List<String> BUDGETS = List.of("PodDisruptionBudget");
    private static final List<String> SERVICES = List.of("Service");
    private static final Set<String> KINDS = Stream.of(Metadata.WORKLOAD_KINDS, ADMISSION, BUDGETS, SERVICES)
            .flatMap(List::stream)
            .collect(Collectors.toUnmodifiableSet());

    private final EntryConverter converter;
    private final List<Declaration> declarations;
    private final io.vavr.collection.Map<String, io.vavr.collection.Map<ObjectKey, Entry>> byKind;

    /** A catalogue with nothing but these declarations, which no API server holds. */
    public LiveCatalogue(List<Declaration> declarations) {
        this(new EntryConverter(), List.copyOf(declarations), io.vavr.collection.HashMap.empty());
    }

    private LiveCatalogue(
            EntryConverter converter,
            List<Declaration> declarations,
            io.vavr.collection.Map<String, io.vavr.collection.Map<ObjectKey, Entry>> byKind) {
        this.converter = converter;
        this.declarations = declarations;
        this.byKind = byKind;
    }

    /** Whether the DaemonSet pods of a new node depend on objects of this kind. */
    public static boolean shapesDaemons(String kind) {
        return kind.equals("DaemonSet") || ADMISSION.contains(kind);
    }

    /**
     * Adds or replaces an object, as a record of the cluster: a workload makes no pods. Other kinds are ignored.
     *
     * @throws InputException naming the field
     */
    public LiveCatalogue with(HasMetadata object) {
        Entry converted = KINDS.contains(object.getKind()) ? converter.convert(object, null) : null;
        if (converted == null) {
            return this;
        }
        // Without its version, an object of which only the status has changed is the same entry.
        Entry entry = new Entry(converted.kind(), converted.key(), "", null, converted.value());
        var entries = entries(entry.kind());
        return entries.get(entry.key()).contains(entry) ? this : changed(entry.kind(), entries.put(entry.key(), entry));
    }

    public LiveCatalogue without(String kind, ObjectKey key) {
        return entries(kind).containsKey(key) ? changed(kind, entries(kind).remove(key)) : this;
    }

    /** A cluster of these objects, this state, and these pods that are on no node. Its cost depends on those pods alone. */
    public Cluster cluster(FrozenSnapshot state, Collection<PodInfo> unboundPods) {
        List<PodInfo> unbound =
                unboundPods.stream().sorted(Comparator.comparing(PodInfo::key)).toList();
        Supplier<Population> population = () -> new Population(
                state.open(),
                unbound,
                unbound.stream()
                        .filter(pod -> Population.isUnusual(pod.state()))
                        .toList());
        Lazy<Admission> admission = Lazy.of(() -> new Admission(inventory(ADMISSION), converter.core()));
        Catalogue catalogue = new Catalogue(
                Lazy.of(() -> new Workloads(
                                inventory(Metadata.WORKLOAD_KINDS), admission.get(), population.get(), new HashSet<>())
                        .reconcile(Map.of())),
                Lazy.of(() -> Catalogue.budgetsOf(
                        inventory(BUDGETS), () -> population.get().pods())),
                Lazy.of(() -> inventory(BUDGETS).values("PodDisruptionBudget")),
                Lazy.of(() -> Catalogue.servicesOf(inventory(SERVICES))),
                declarations,
                admission);
        return new Cluster(
                state, unbound, Cluster.gatedAmong(unbound), catalogue, List.of(), Collections.emptySortedMap());
    }

    private Inventory inventory(List<String> kinds) {
        return new Inventory(Vector.ofAll(kinds).flatMap(kind -> entries(kind).values()));
    }

    private io.vavr.collection.Map<ObjectKey, Entry> entries(String kind) {
        return byKind.getOrElse(kind, io.vavr.collection.HashMap.empty());
    }

    private LiveCatalogue changed(String kind, io.vavr.collection.Map<ObjectKey, Entry> entries) {
        return new LiveCatalogue(converter, declarations, byKind.put(kind, entries));
    }
}
