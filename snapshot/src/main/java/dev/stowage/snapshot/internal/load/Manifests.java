package dev.stowage.snapshot.internal.load;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.input.HpaBound;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.state.InputNotes;
import dev.stowage.snapshot.internal.state.ObjectTables;
import dev.stowage.snapshot.internal.workloads.ControllerManager;
import dev.stowage.snapshot.internal.workloads.ReplicaBounds;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies an input's manifests and new replica counts over its records, with the workload controllers and no scheduler. Used once. */
final class Manifests {
    private final LoadedObjects objects;
    private final LoadOptions options;
    private final InputGaps gaps;

    private final List<ObjectEntry> nodes;
    /** In the order in which they are applied. */
    private final List<ObjectEntry> others;

    Manifests(LoadedObjects objects, LoadOptions options) {
        this.objects = objects;
        this.options = options;
        gaps = new InputGaps(options);
        nodes = objects.entries(Kinds.NODE).stream()
                .filter(ObjectEntry::isManifest)
                .toList();
        others = objects.kinds().stream()
                .filter(Manifests::areApplied)
                .flatMap(kind -> objects.entries(kind).stream())
                .filter(ObjectEntry::isManifest)
                .sorted(ObjectEntry.APPLYING_ORDER)
                .toList();
    }

    /** Whether controllers must see a manifest of this kind replace its record. Of other kinds, the manifest simply wins. */
    static boolean areApplied(Kind<?> kind) {
        return kind.is(Kind.Trait.WORKLOAD)
                || kind.equals(Kinds.HPA)
                || kind.equals(Kinds.SCALED_OBJECT)
                || kind.equals(Kinds.QUOTA);
    }

    /** The new pods are among the recorded cluster's, and have yet to pass its quotas. */
    ClusterContents applyTo(ClusterContents recorded, List<PodInfo> newPods) {
        checkClasses(recorded.objects(), newPods);
        if (!needsControllers(recorded.objects(), newPods)) {
            return recorded.withNotes(gaps.addedTo(recorded.notes()));
        }
        ClusterState state = ClusterState.of(recorded);
        recorded.unbound().stream()
                .filter(pod -> pod.state().phase() != PodState.Phase.PLANNED)
                .forEach(pod -> state.putPod(pod, null));
        Set<String> newNodes = nodes.stream()
                .filter(node -> objects.recordUnder(node).isEmpty())
                .map(node -> node.key().name())
                .collect(Collectors.toSet());
        UnscheduledWriter writer = new UnscheduledWriter(state, newNodes);
        ControllerManager controllers = writer.controllers();

        others.stream()
                .filter(entry -> entry.turn() != ObjectEntry.Turn.WORKLOADS)
                .forEach(entry -> apply(entry, state, controllers));
        for (ObjectEntry entry : nodes) {
            // The pods that the input shows on a hand-written node are meant to be there, whatever its taints.
            controllers.nodeApplied(
                    Optional.of(Kinds.NODE.valueOf(objects.recordUnder(entry).orElse(entry))),
                    Kinds.NODE.valueOf(entry));
        }
        InferredDaemonSets.startOn(
                newNodes,
                objects.records(Kinds.NODE).stream().map(Kinds.NODE::valueOf).toList(),
                state,
                writer);
        for (PodInfo pod : newPods) {
            if (controllers.admits(pod)) {
                state.putPod(pod, null);
            }
        }
        others.stream()
                .filter(entry -> entry.turn() == ObjectEntry.Turn.WORKLOADS)
                .forEach(entry -> apply(entry, state, controllers));
        scale(state, controllers);
        return outcome(gaps.addedTo(recorded.notes()), state, writer);
    }

    /** Every new node gets the DaemonSets' pods, so their priorities matter even where no manifest changes them. */
    private void checkClasses(ObjectTables tables, List<PodInfo> newPods) {
        Admission admission = new Admission(tables);
        tables.workloads("DaemonSet")
                .forEach(spec -> admission
                        .unknownPriority(spec.template().source().getSpec())
                        .ifPresent(gaps::warn));
        if (!newPods.isEmpty()) {
            objects.entries(Kinds.POD)
                    .forEach(entry -> entry.newPod().ifPresent(pod -> gaps.checkClasses(pod.getSpec(), admission)));
        }
    }

    /** A plain dump needs none, which spares building its state. */
    private boolean needsControllers(ObjectTables tables, List<PodInfo> newPods) {
        Admission admission = new Admission(tables);
        boolean hasQuotas = objects.kinds().contains(Kinds.QUOTA);

        return !others.isEmpty()
                || !options.scales.isEmpty()
                || options.hpa.isPresent()
                || newPods.stream()
                        .anyMatch(pod -> hasQuotas || admission.objectionTo(pod).isPresent())
                || (!nodes.isEmpty()
                        && (!tables.workloads("DaemonSet").isEmpty()
                                || !objects.records(Kinds.NODE).isEmpty()));
    }

    private void apply(ObjectEntry entry, ClusterState state, ControllerManager controllers) {
        try {
            if (entry.value() instanceof WorkloadSpec workload) {
                requireNamespace(entry, entry.id(), state);
                gaps.checkClasses(workload, state);
                controllers.apply(workload, replicasOf(entry.id(), state.objects()));
            } else {
                if (entry.value() instanceof ReplicaBounds bounds
                        && others.stream().noneMatch(other -> other.id().equals(bounds.target()))) {
                    requireNamespace(entry, bounds.target(), state);
                }
                controllers.apply(entry);
            }
        } catch (InputException problem) {
            throw entry.refuse(problem);
        }
    }

    /** Refuses a manifest without a namespace whose workload runs only elsewhere. Guessing would count its pods twice, or scale none. */
    private void requireNamespace(ObjectEntry manifest, ObjectId id, ClusterState state) {
        if (!Fields.text(requireNonNull(manifest.manifest()).getMetadata().getNamespace())
                        .isEmpty()
                || state.objects().workload(id).isPresent()
                || state.countPodsOf(id) > 0) {
            return;
        }
        List<String> elsewhere = Stream.concat(
                        state.objects().workloads(id.kind()).stream().map(WorkloadSpec::id),
                        state.controllers().stream())
                .filter(other -> other.kind().equals(id.kind()) && other.name().equals(id.name()))
                .map(other -> other.key().namespace())
                .filter(namespace -> others.stream()
                        .noneMatch(entry ->
                                entry.id().equals(new ObjectId(id.kind(), new ObjectKey(namespace, id.name())))))
                .distinct()
                .sorted()
                .toList();
        if (!elsewhere.isEmpty()) {
            throw new InputException("is not given, and the " + id.kind() + " " + id.name() + " runs in "
                            + String.join(", ", elsewhere)
                            + " but not in default; say where it is applied, as with --namespace " + elsewhere.get(0))
                    .inField("metadata.namespace");
        }
    }

    /** What {@code --scale} or {@code --hpa} says. */
    private OptionalInt replicasOf(ObjectId id, ObjectTables tables) {
        Optional<ReplicaBounds> bounds = ReplicaBounds.on(id, tables);
        Optional<Integer> stated = options.scales.get(id).toJavaOptional();
        if (stated.isPresent() && bounds.isPresent() && bounds.get().clamp(stated.get()) != stated.get()) {
            gaps.warn(id + " is scaled to " + stated.get() + " as asked, but its autoscaler would bring it back to "
                    + bounds.get().clamp(stated.get()));
        }
        return stated
                .or(() -> bounds.flatMap(
                        range -> options.hpa.map(end -> end == HpaBound.MAX ? range.max() : range.min())))
                .stream()
                .mapToInt(Integer::intValue)
                .findFirst();
    }

    private void scale(ClusterState state, ControllerManager controllers) {
        List<WorkloadSpec> workloads = state.objects().workloads();
        for (ObjectId id : options.scales.keySet()) {
            if (state.objects().workload(id).isEmpty()) {
                String name = id.kind() + "/" + id.key();
                throw new InputException("cannot scale " + name + ": the input has no such workload"
                        + Suggestions.didYouMean(
                                name,
                                workloads.stream()
                                        .map(spec -> spec.id().kind() + "/"
                                                + spec.id().key())
                                        .toList()));
            }
        }
        Set<ObjectId> applied = others.stream().map(ObjectEntry::id).collect(Collectors.toSet());
        for (WorkloadSpec spec : workloads) {
            OptionalInt replicas =
                    applied.contains(spec.id()) ? OptionalInt.empty() : replicasOf(spec.id(), state.objects());
            try {
                if (replicas.isPresent()) {
                    gaps.checkClasses(spec, state);
                    controllers.scale(spec, replicas.getAsInt());
                }
            } catch (InputException problem) {
                throw problem.inObject(spec.id().toString());
            }
        }
        Stream.of(Kinds.HPA, Kinds.SCALED_OBJECT)
                .flatMap(kind -> state.objects().entries(kind).stream())
                .forEach(entry -> gaps.checkTarget(entry, state));
    }

    /** The cluster once its rollouts have ended, which remembers how it stood when they began. */
    private ClusterContents outcome(InputNotes notes, ClusterState state, UnscheduledWriter writer) {
        ControllerManager controllers = writer.controllers();
        writer.settle();

        ClusterContents start = null;
        if (!controllers.rolling().isEmpty()) {
            start = state.contents().withNotes(notes.withOutcome(controllers.refusals(), List.of(), null));
            controllers.finishRollouts();
            writer.settle();
        }
        return state.contents()
                .withNotes(notes.withOutcome(controllers.refusals(), List.copyOf(controllers.rollouts()), start));
    }
}
