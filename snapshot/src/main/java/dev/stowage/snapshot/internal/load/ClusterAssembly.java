package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.input.DumpRecord;
import dev.stowage.snapshot.input.UnevaluatedObject;
import dev.stowage.snapshot.internal.Parallel;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.state.InputNotes;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.KubernetesVersion;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds a cluster from all its objects at once, which is far quicker than putting each into a {@link ClusterState}. Used once. */
final class ClusterAssembly {
    private final LoadedObjects objects;
    private final LoadOptions options;
    private final KubernetesVersion version;
    private final ObjectTables tables;
    private final LoadedPods pods;
    private final Set<String> warnings = new LinkedHashSet<>();

    private ClusterAssembly(LoadedObjects objects, CoreConverter converter, LoadOptions options) {
        this.objects = objects;
        this.options = options;
        version = versionOf(objects, options);
        ObjectTables all = new ObjectTables(converter.forVersion(version));
        for (Kind<?> kind : objects.kinds()) {
            if (ObjectTables.holds(kind)) {
                all = all.withAll(kind, Manifests.areApplied(kind) ? objects.records(kind) : objects.entries(kind));
            }
        }
        tables = all;
        pods = new LoadedPods(objects, tables);
    }

    private static KubernetesVersion versionOf(LoadedObjects objects, LoadOptions options) {
        KubernetesVersion version = options.version.orElseGet(
                () -> ClusterVersion.of(objects.entries(Kinds.NODE).stream().map(Kinds.NODE::valueOf)));
        for (Kind<?> kind : List.of(Kinds.RESOURCE_SLICE, Kinds.DEVICE_CLASS, Kinds.DEVICE_TAINT_RULE, Kinds.POD)) {
            if (!kind.equals(Kinds.POD) || !version.has(Behaviour.POD_LEVEL_RESOURCES)) {
                for (ObjectEntry entry : objects.entries(kind)) {
                    boolean stored = !Fields.text(entry.version()).isEmpty();
                    version = stored ? ClusterVersion.withGatesShownBy(entry.value(), version) : version;
                }
            }
        }
        return version;
    }

    static ClusterContents of(LoadedObjects objects, CoreConverter converter, LoadOptions options, InputNotes notes) {
        LoadOptions unchanged = options.with(copy -> {
            copy.scales = io.vavr.collection.HashMap.empty();
            copy.hpa = Optional.empty();
        });
        InputNotes ofTheDump = notes.withNotEvaluated(List.of());
        Lazy<ClusterContents> dump =
                Lazy.of(() -> new ClusterAssembly(objects.withoutChanges(), converter, unchanged).assemble(ofTheDump));
        return new ClusterAssembly(objects, converter, options).assemble(notes.withDump(dump));
    }

    /** An answer says which kinds the dump could not list. Without one of Kubernetes' own, it is incomplete. */
    private InputNotes withMissingKinds(InputNotes notes) {
        List<String> missing = dumpRecord().missing().stream()
                .filter(name ->
                        objects.kinds().stream().noneMatch(kind -> kind.name().equals(name)))
                .toList();
        if (missing.isEmpty()) {
            return notes;
        }
        warnings.add("the dump could not list these kinds, so the answer takes it that there are none: "
                + String.join(", ", missing));
        Stream<UnevaluatedObject> doubts = missing.stream()
                .filter(name -> Kinds.named(name).stream().limit(1).anyMatch(kind -> !kind.is(Kind.Trait.OPTIONAL)))
                .map(name -> new UnevaluatedObject(name, new ObjectKey("", "*"), "the dump could not list this kind"))
                .filter(doubt -> !options.ignoredKinds.exists(doubt::isOfKind));
        return notes.withNotEvaluated(
                Stream.concat(notes.notEvaluated().stream(), doubts).toList());
    }

    private DumpRecord dumpRecord() {
        return DumpRecord.of(ClusterContents.declarations(tables, DumpRecord.KIND));
    }

    private ClusterContents assemble(InputNotes notes) {
        List<NodeInfo> nodes = Parallel.map(objects.entries(Kinds.NODE), this::withItsPods);
        List<PodInfo> unusual = pods.unusual();
        ClusterSnapshot snapshot = new ClusterSnapshot(options.store);
        snapshot.setClusterState(nodes, shelved(unusual));
        warnOf(pods.strays(nodes));
        version.warning().ifPresent(warnings::add);
        if (options.usesDra
                && objects.kinds().contains(Kinds.DEVICE_TAINT_RULE)
                && !version.has(Behaviour.DEVICE_TAINT_RULES)) {
            warnings.add("DeviceTaintRule objects are not applied, as in Kubernetes " + version + " by default");
        }
        List<PodInfo> gated = unusual.stream().filter(ClusterContents::isGated).toList();
        ClusterContents recorded = ClusterContents.recorded(
                snapshot.freeze(),
                pods.unbound(),
                gated,
                tables,
                withMissingKinds(notes).withWarnings(warnings));
        ClusterContents cluster = new Manifests(objects, options)
                .applyTo(
                        recorded, unusual.stream().filter(LoadedPods::isPlanned).toList());
        return options.usesDra
                        || Stream.concat(
                                        nodes.stream()
                                                .flatMap(node -> node.pods().toJavaStream()),
                                        cluster.unbound().stream())
                                .allMatch(pod -> pod.claims().isEmpty())
                ? cluster
                : cluster.withNotes(
                        cluster.notes()
                                .withWarnings(
                                        List.of(
                                                "DRA is off, so pods' resource claims are ignored and the answer may have too few nodes")));
    }

    private NodeInfo withItsPods(ObjectEntry entry) {
        NodeSpec given = Kinds.NODE.valueOf(entry);
        NodeSpec node = tables.get(Kinds.CSI_NODE, entry.key())
                .map(given::withCsiDrivers)
                .orElse(given);
        return NodeInfo.of(node, pods.on(node.name()));
    }

    private void warnOf(List<PodInfo> strays) {
        strays.stream()
                .min(Comparator.comparing(PodInfo::key))
                .ifPresent(first -> warnings.add("Pod " + first.key() + " is bound to the node "
                        + first.state().nodeName() + ", which is not in the input; it is left out"
                        + (strays.size() > 1 ? ", with " + (strays.size() - 1) + " more on unknown nodes" : "")));
    }

    private ClusterObjects shelved(List<PodInfo> unusual) {
        ClusterObjects all =
                options.usesDra ? ClusterObjects.EMPTY : ClusterObjects.EMPTY.withDra(DraSnapshot.DISABLED);
        all = all.withVersion(version);
        for (Kind<?> kind : objects.kinds()) {
            all = shelve(kind, all);
        }
        for (PodInfo pod : unusual) {
            all = all.withNomination(pod);
        }
        DumpRecord dump = dumpRecord();
        return all.withUnknownKinds(Kinds.all().stream()
                .filter(kind -> kind.is(Kind.Trait.OFTEN_LEFT_OUT))
                .filter(kind -> dump.missing().contains(kind.name())
                        || (!objects.kinds().contains(kind) && !dump.listed(kind.name())))
                .map(Kind::name)
                .filter(kind -> unusual.stream().noneMatch(pod -> UnscheduledWriter.bringsItsOwn(pod, kind)))
                .toList());
    }

    private <V> ClusterObjects shelve(Kind<V> kind, ClusterObjects onto) {
        Kind.Shelf<V> shelf = kind.shelf();
        ClusterObjects all = onto;
        if (shelf != null) {
            Set<ObjectKey> elsewhere = kind.equals(Kinds.RESOURCE_CLAIM) ? pods.claimsInPods() : Set.of();
            for (ObjectEntry entry : objects.entries(kind)) {
                if (!elsewhere.contains(entry.key())) {
                    all = shelf.with().apply(all, kind.valueOf(entry));
                }
            }
        }
        return all;
    }
}
