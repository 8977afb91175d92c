package dev.stowage.snapshot.internal.state;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.workloads.PodFactory;
import dev.stowage.snapshot.internal.workloads.Successors;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.vavr.Lazy;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link Cluster} holds, for Stowage's own modules. Immutable; what is derived is worked out when first asked for.
 *
 * @param pending sorted by name, as {@code gated} is
 */
public record ClusterContents(
        FrozenSnapshot state,
        List<PodInfo> pending,
        List<PodInfo> gated,
        ObjectTables objects,
        InputNotes notes,
        Derived derived) {
    private static @Nullable Function<ClusterContents, Cluster> wrap;
    private static @Nullable Function<Cluster, ClusterContents> unwrap;

    /** What stays the same when pods move: the workloads' view of their pods, and the budgets' of theirs. */
    public static final class Derived {
        private final Lazy<Map<ObjectId, List<PodInfo>>> replicas;
        private final Lazy<Map<ObjectId, List<PodInfo>>> daemons;
        private final Successors successors;
        private final DisruptionController budgets;
        /** The state that the budgets' own statuses describe, if this was made from it. */
        private final @Nullable FrozenSnapshot reportedOn;

        private Derived(
                ObjectTables objects,
                FrozenSnapshot state,
                List<PodInfo> unbound,
                @Nullable DisruptionController earlier) {
            // Every new node needs the DaemonSets, which are not worth a look-up for each of the other pods.
            replicas = Lazy.of(() -> byController(objects, state, unbound, pod -> !pod.isDaemon()));
            daemons = Lazy.of(() -> byController(objects, state, unbound, PodInfo::isDaemon));
            successors = new Successors(objects);
            budgets = earlier == null ? new DisruptionController(objects, state, unbound) : earlier;
            reportedOn = earlier == null ? state : null;
        }

        private static Map<ObjectId, List<PodInfo>> byController(
                ObjectTables objects, FrozenSnapshot state, List<PodInfo> unbound, Predicate<PodInfo> which) {
            Map<ObjectId, List<PodInfo>> found = new HashMap<>();
            Stream.concat(state.nodes().stream().flatMap(node -> node.pods().toJavaStream()), unbound.stream())
                    .filter(which)
                    .forEach(pod -> objects.controllerOf(pod)
                            .ifPresent(id -> found.computeIfAbsent(id, unused -> new ArrayList<>())
                                    .add(pod)));
            return found;
        }

        DisruptionController budgets() {
            return budgets;
        }
    }

    /** Called once, by {@link Cluster}, whose own signatures must not show this class. */
    public static void connect(
            Function<ClusterContents, Cluster> toCluster, Function<Cluster, ClusterContents> fromCluster) {
        wrap = toCluster;
        unwrap = fromCluster;
    }

    public static ClusterContents of(Cluster cluster) {
        return requireNonNull(unwrap).apply(cluster);
    }

    public Cluster asCluster() {
        try {
            MethodHandles.lookup().ensureInitialized(Cluster.class);
        } catch (IllegalAccessException impossible) {
            throw new LinkageError("Cluster is public", impossible);
        }
        return requireNonNull(wrap).apply(this);
    }

    /** Contents as they were recorded, so that the budgets' statuses hold. The unbound pods are sorted, and include the gated ones. */
    public static ClusterContents recorded(
            FrozenSnapshot state, List<PodInfo> unbound, List<PodInfo> gated, ObjectTables objects, InputNotes notes) {
        return new ClusterContents(
                state, without(gated, unbound), gated, objects, notes, new Derived(objects, state, unbound, null));
    }

    static ClusterContents changed(
            FrozenSnapshot state,
            Collection<PodInfo> unbound,
            ObjectTables objects,
            InputNotes notes,
            @Nullable DisruptionController budgets) {
        List<PodInfo> sorted = sorted(unbound);
        List<PodInfo> gated = sorted.stream().filter(ClusterContents::isGated).toList();
        return new ClusterContents(
                state, without(gated, sorted), gated, objects, notes, new Derived(objects, state, sorted, budgets));
    }

    /** With other nodes and other pods that wait. */
    public ClusterContents withState(FrozenSnapshot changed, Collection<PodInfo> unbound) {
        List<PodInfo> sorted = sorted(unbound);
        List<PodInfo> held = sorted.stream().filter(ClusterContents::isGated).toList();
        return new ClusterContents(
                changed,
                without(held, sorted),
                held,
                objects,
                notes.withOutcome(notes.outcome().refusals(), List.of(), null),
                derived);
    }

    public ClusterContents withNotes(InputNotes changed) {
        return new ClusterContents(state, pending, gated, objects, changed, derived);
    }

    /** The cluster at the moment that its manifests are applied, with its rollouts yet to run. */
    public ClusterContents beforeRollouts() {
        ClusterContents start = notes.outcome().start();
        return start == null
                ? this
                : start.withNotes(notes.withOutcome(
                        start.notes.outcome().refusals(), notes.outcome().rollouts(), null));
    }

    public static boolean isGated(PodInfo pod) {
        return !pod.state().gates().isEmpty();
    }

    private static List<PodInfo> sorted(Collection<PodInfo> pods) {
        return pods.stream().sorted(Comparator.comparing(PodInfo::key)).toList();
    }

    private static List<PodInfo> without(List<PodInfo> gated, List<PodInfo> unbound) {
        return gated.isEmpty()
                ? Collections.unmodifiableList(unbound)
                : unbound.stream().filter(pod -> !isGated(pod)).toList();
    }

    public List<PodInfo> unbound() {
        return Stream.concat(pending.stream(), gated.stream()).toList();
    }

    public List<DisruptionBudget> budgets() {
        List<BudgetSpec> specs = objects.values(Kinds.BUDGET);
        List<DisruptionBudget> reported = specs.stream()
                .flatMap(budget -> Stream.ofNullable(budget.reported()))
                .toList();
        return specs.isEmpty() || (state.equals(derived.reportedOn) && reported.size() == specs.size())
                ? reported
                : derived.budgets.statuses(objects, state.open(), unbound());
    }

    public PodFactory factoryOf(WorkloadSpec spec) {
        return new PodFactory(
                spec,
                objects,
                () -> (spec.isDaemonSet() ? derived.daemons : derived.replicas)
                        .get()
                        .getOrDefault(spec.id().asController(), List.of()));
    }

    public Successors successors() {
        return derived.successors;
    }

    /** A name that starts with a star stands for all kinds that end in the rest. */
    public static List<Declaration> declarations(ObjectTables objects, String name) {
        return objects.entries(kind -> name.startsWith("*")
                        ? kind.name().endsWith(name.substring(1))
                        : kind.name().equals(name))
                .flatMap(entry -> entry.value() instanceof GenericKubernetesResource object
                        ? Stream.of(new Declaration(object, entry.location()))
                        : Stream.empty())
                .toList();
    }
}
