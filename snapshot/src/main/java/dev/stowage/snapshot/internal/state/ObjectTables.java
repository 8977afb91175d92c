package dev.stowage.snapshot.internal.state;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.input.ServiceInfo;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.vavr.Lazy;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The objects that a snapshot does not hold, by kind: workloads, budgets, Services, admission's rules and declarations.
 * Persistent: a change gives a new value in logarithmic time. Any thread may read it.
 */
public final class ObjectTables {
    /** One kind's entries. The loader has them in order and changes come by name, so each form is made when it is first needed. */
    private record Table(Lazy<List<ObjectEntry>> sorted, Lazy<io.vavr.collection.Map<ObjectKey, ObjectEntry>> byKey) {
        static final Table EMPTY = of(List.of());

        static Table of(List<ObjectEntry> sorted) {
            return new Table(
                    Lazy.of(() -> sorted),
                    Lazy.of(() -> io.vavr.collection.HashMap.ofAll(sorted.stream(), ObjectEntry::key, entry -> entry)));
        }

        static Table of(io.vavr.collection.Map<ObjectKey, ObjectEntry> byKey) {
            return new Table(
                    Lazy.of(() -> byKey.values()
                            .toJavaStream()
                            .sorted(Comparator.comparing(ObjectEntry::key))
                            .toList()),
                    Lazy.of(() -> byKey));
        }
    }

    public static final Comparator<Kind<?>> KIND_ORDER =
            Comparator.<Kind<?>, String>comparing(Kind::name).thenComparing(Kind::apiVersion);
    /** The kinds whose pods are their owner's, and the kinds that can be such an owner. */
    private static final Set<String> REPLICA_SETS = Set.of("ReplicaSet", "ReplicationController");

    private static final Set<String> DEPLOYMENTS = Set.of("Deployment", "Rollout", "DeploymentConfig");

    private final CoreConverter converter;
    private final io.vavr.collection.Map<Kind<?>, Table> tables;

    /** No objects. The converter makes the pods of templates, and shares their values with others. */
    public ObjectTables(CoreConverter converter) {
        this(converter, io.vavr.collection.HashMap.empty());
    }

    private ObjectTables(CoreConverter converter, io.vavr.collection.Map<Kind<?>, Table> tables) {
        this.converter = converter;
        this.tables = tables;
    }

    /** Whether objects of this kind are kept here. */
    public static boolean holds(Kind<?> kind) {
        return !kind.equals(Kinds.POD)
                && !kind.equals(Kinds.NODE)
                && (kind.shelf() == null || kind.shelf().find() == null);
    }

    public CoreConverter converter() {
        return converter;
    }

    /** With all the entries of a kind, which are sorted by name. */
    public ObjectTables withAll(Kind<?> kind, List<ObjectEntry> sorted) {
        return new ObjectTables(converter, tables.put(kind, Table.of(sorted)));
    }

    public ObjectTables with(ObjectEntry entry) {
        return new ObjectTables(
                converter, tables.put(entry.kind(), Table.of(byKey(entry.kind()).put(entry.key(), entry))));
    }

    ObjectTables without(Kind<?> kind, ObjectKey key) {
        return new ObjectTables(converter, tables.put(kind, Table.of(byKey(kind).remove(key))));
    }

    private io.vavr.collection.Map<ObjectKey, ObjectEntry> byKey(Kind<?> kind) {
        return tables.getOrElse(kind, Table.EMPTY).byKey().get();
    }

    public <V> Optional<V> get(Kind<V> kind, ObjectKey key) {
        return byKey(kind).get(key).map(kind::valueOf).toJavaOptional();
    }

    /** The entries of the kinds that pass a test, by kind and name. */
    public Stream<ObjectEntry> entries(Predicate<Kind<?>> kinds) {
        return tables.keysIterator()
                .toJavaStream()
                .filter(kinds)
                .sorted(KIND_ORDER)
                .flatMap(kind -> entries(kind).stream());
    }

    public List<ObjectEntry> entries(Kind<?> kind) {
        return tables.getOrElse(kind, Table.EMPTY).sorted().get();
    }

    public <V> List<V> values(Kind<V> kind) {
        return entries(kind).stream().map(kind::valueOf).toList();
    }

    public <V> List<V> valuesIn(Kind<V> kind, String namespace) {
        List<ObjectEntry> all = entries(kind);
        return all.isEmpty()
                ? List.of()
                : all.stream()
                        .filter(entry -> entry.key().namespace().equals(namespace))
                        .map(kind::valueOf)
                        .toList();
    }

    public List<ServiceInfo> services() {
        return entries(Kinds.SERVICE).stream()
                .filter(entry -> !Kinds.SERVICE.valueOf(entry).isEmpty())
                .map(entry -> new ServiceInfo(entry.key(), Selector.of(Kinds.SERVICE.valueOf(entry))))
                .toList();
    }

    public List<WorkloadSpec> workloads() {
        return entries(kind -> kind.is(Kind.Trait.WORKLOAD))
                .map(entry -> (WorkloadSpec) entry.value())
                .toList();
    }

    public List<WorkloadSpec> workloads(String kindName) {
        return entries(kind -> kind.is(Kind.Trait.WORKLOAD) && kind.name().equals(kindName))
                .map(entry -> (WorkloadSpec) entry.value())
                .toList();
    }

    public Optional<WorkloadSpec> workload(ObjectId id) {
        for (Kind<?> kind : Kinds.named(id.kind())) {
            if (get(kind, id.key()).orElse(null) instanceof WorkloadSpec workload) {
                return Optional.of(workload);
            }
        }
        return Optional.empty();
    }

    /** The workload that pods know by this name, which for a Job may be a CronJob. */
    public Optional<WorkloadSpec> controller(ObjectId id) {
        return workload(id)
                .or(() -> id.kind().equals("Job") ? workload(new ObjectId("CronJob", id.key())) : Optional.empty());
    }

    /** The workload that a pod belongs to, be it here or not: the Deployment rather than its ReplicaSet. Empty for a pod that nothing replaces. */
    public Optional<ObjectId> controllerOf(PodInfo pod) {
        return ownerOf(pod).map(owner -> {
            if (!REPLICA_SETS.contains(owner.kind())) {
                return owner;
            }
            Owner above = workload(owner)
                    .map(set -> set.owner() != null
                                    && DEPLOYMENTS.contains(set.owner().kind())
                            ? set.owner()
                            : new Owner(owner.kind(), owner.name()))
                    .orElseGet(pod::workload);
            return new ObjectId(above.kind(), new ObjectKey(pod.namespace(), above.name()));
        });
    }

    /** The workload whose template a pod was made from, as far as it is here. */
    public Optional<WorkloadSpec> templateOwnerOf(PodInfo pod) {
        return ownerOf(pod)
                .flatMap(this::controller)
                .or(() -> controllerOf(pod).flatMap(this::controller))
                .flatMap(spec -> spec.isOutdated(pod)
                        ? Optional.ofNullable(requireNonNull(spec.revision()).previous())
                        : Optional.of(spec));
    }

    /** A custom controller that Stowage does not know has its group in its kind, since it may share its name with a known one. */
    private static Optional<ObjectId> ownerOf(PodInfo pod) {
        Owner owner = pod.owner();
        if (owner == null || pod.isMirror() || owner.kind().equals("Node")) {
            return Optional.empty();
        }
        boolean isKnown =
                owner.isBuiltIn() || Kinds.find(owner.group(), owner.kind()).isPresent();
        return Optional.of(new ObjectId(
                isKnown ? owner.kind() : owner.kind() + "." + owner.group(),
                new ObjectKey(pod.namespace(), owner.name())));
    }

    /** Whether the coming or going of such an object can change which workload a pod belongs to. */
    static boolean regroupsPods(Kind<?> kind) {
        return REPLICA_SETS.contains(kind.name());
    }
}
