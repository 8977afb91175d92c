package dev.stowage.snapshot.internal.load;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.input.HpaBound;
import dev.stowage.snapshot.input.UnevaluatedObject;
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
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.internal.workloads.ReplicaBounds;
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.storage.Storage;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies an input's manifests and new replica counts over its records, with the workload controllers and no scheduler. Used once. */
final class Manifests {
    private final LoadedObjects objects;
    private final LoadOptions options;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<UnevaluatedObject> notEvaluated = new LinkedHashSet<>();
    private final List<ObjectEntry> nodes;
    /** In the order in which they are applied. */
    private final List<ObjectEntry> others;

    Manifests(LoadedObjects objects, LoadOptions options) {
        this.objects = objects;
        this.options = options;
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

    /** Claims that Stowage makes for a new pod count as objects of the input. */
    static boolean bringsItsOwn(PodInfo pod, String kind) {
        return pod.state().phase() == PodState.Phase.PLANNED
                && ((kind.equals("ResourceClaim") && pod.claims().stream().anyMatch(claim -> claim.owned() != null))
                        || (kind.equals("PersistentVolumeClaim")
                                && pod.volumes().stream()
                                        .anyMatch(volume -> Storage.EMPTY
                                                .claimOf(pod, volume)
                                                .isPresent())));
    }

    /** The new pods are among the recorded cluster's, and have yet to pass its quotas. */
    ClusterContents applyTo(ClusterContents recorded, List<PodInfo> newPods) {
        ObjectTables tables = recorded.objects();
        List<WorkloadSpec> daemonSets = tables.workloads("DaemonSet");
        Admission admission = new Admission(tables);
        daemonSets.forEach(spec ->
                admission.unknownPriority(spec.template().source().getSpec()).ifPresent(warnings::add));
        if (!newPods.isEmpty()) {
            objects.entries(Kinds.POD)
                    .forEach(entry -> entry.newPod().ifPresent(pod -> noteGaps(pod.getSpec(), false, admission)));
        }
        boolean checksPods = !newPods.isEmpty()
                && (objects.kinds().contains(Kinds.QUOTA)
                        || newPods.stream()
                                .anyMatch(pod -> admission.objectionTo(pod).isPresent()));

        boolean changesNodes = nodes.stream()
                .anyMatch(node ->
                        !daemonSets.isEmpty() || objects.recordUnder(node).isPresent());
        if (others.isEmpty() && options.scales.isEmpty() && options.hpa.isEmpty() && !checksPods && !changesNodes) {
            return recorded.withNotes(withFindings(recorded.notes()));
        }
        ClusterState state = ClusterState.of(recorded);
        recorded.unbound().stream()
                .filter(pod -> pod.state().phase() != PodState.Phase.PLANNED)
                .forEach(pod -> state.putPod(pod, null));
        Writer writer = new Writer(state);
        ControllerManager controllers = writer.controllers;
        others.stream()
                .filter(entry -> entry.turn() != ObjectEntry.Turn.WORKLOADS)
                .forEach(entry -> apply(entry, state, controllers));
        for (ObjectEntry entry : nodes) {
            // The pods that the input shows on a hand-written node are meant to be there, whatever its taints.
            controllers.nodeApplied(
                    Optional.of(Kinds.NODE.valueOf(objects.recordUnder(entry).orElse(entry))),
                    Kinds.NODE.valueOf(entry));
        }
        for (PodInfo pod : newPods) {
            if (controllers.admits(pod)) {
                state.putPod(pod, null);
            }
        }
        others.stream()
                .filter(entry -> entry.turn() == ObjectEntry.Turn.WORKLOADS)
                .forEach(entry -> apply(entry, state, controllers));
        scale(state, controllers);
        return outcome(recorded.notes(), writer);
    }

    private void apply(ObjectEntry entry, ClusterState state, ControllerManager controllers) {
        try {
            if (entry.value() instanceof WorkloadSpec workload) {
                requireNamespace(entry, entry.id(), state);
                noteGaps(workload, state);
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
            warnings.add(id + " is scaled to " + stated.get() + " as asked, but its autoscaler would bring it back to "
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
                    noteGaps(spec, state);
                    controllers.scale(spec, replicas.getAsInt());
                }
            } catch (InputException problem) {
                throw problem.inObject(spec.id().toString());
            }
        }
        Stream.of(Kinds.HPA, Kinds.SCALED_OBJECT)
                .flatMap(kind -> state.objects().entries(kind).stream())
                .forEach(entry -> doubtTarget(entry, state));
    }

    /** An autoscaler that is asked to act, on pods whose template is unknown. One whose target does not exist does nothing. */
    private void doubtTarget(ObjectEntry autoscaler, ClusterState state) {
        ObjectId target = ((ReplicaBounds) autoscaler.value()).target();
        UnevaluatedObject doubt = new UnevaluatedObject(
                autoscaler.kind().name(),
                autoscaler.key(),
                "it scales " + target + ", whose pod template is not in the input");
        if ((autoscaler.isManifest() || options.hpa.isPresent())
                && state.objects().workload(target).isEmpty()
                && (state.countPodsOf(target) > 0 || !Kinds.isWorkload(target.kind()))) {
            notEvaluated.add(doubt);
        }
    }

    private void noteGaps(WorkloadSpec workload, ClusterState state) {
        boolean runs = state.podsOf(workload.id().asController()).stream()
                .anyMatch(pod -> pod.state().phase() != PodState.Phase.PLANNED);
        noteGaps(workload.template().source().getSpec(), runs, new Admission(state.objects()));
    }

    /** Notes the classes that new pods name and the input lacks. A pod of the workload that exists shows what its RuntimeClass adds. */
    private void noteGaps(PodSpec spec, boolean hasExample, Admission admission) {
        admission.unknownPriority(spec).ifPresent(warnings::add);
        if (!hasExample) {
            admission.unknownRuntimeClass(spec).ifPresent(notEvaluated::add);
        }
    }

    private InputNotes withFindings(InputNotes notes) {
        return notes.withWarnings(warnings)
                .withNotEvaluated(Stream.concat(
                                notes.notEvaluated().stream(),
                                notEvaluated.stream().filter(doubt -> !options.ignoredKinds.exists(doubt::isOfKind)))
                        .toList());
    }

    /** The cluster once its rollouts have ended, which remembers how it stood when they began. */
    private ClusterContents outcome(InputNotes given, Writer writer) {
        ControllerManager controllers = writer.controllers;
        writer.settle();
        InputNotes notes = withFindings(given);
        ClusterContents start = null;
        if (!controllers.rolling().isEmpty()) {
            start = writer.state.contents().withNotes(notes.withOutcome(controllers.refusals(), List.of(), null));
            controllers.finishRollouts();
            writer.settle();
        }
        return writer.state
                .contents()
                .withNotes(notes.withOutcome(controllers.refusals(), List.copyOf(controllers.rollouts()), start));
    }

    /** New pods stay pending, but for those that a Node manifest has room for when it gets its DaemonSet pods. */
    private final class Writer implements PodWriter {
        private final ClusterState state;
        private final ControllerManager controllers;
        private final Set<String> newNodes = nodes.stream()
                .filter(node -> objects.recordUnder(node).isEmpty())
                .map(node -> node.key().name())
                .collect(Collectors.toSet());

        Writer(ClusterState state) {
            this.state = state;
            controllers = new ControllerManager(state, this, Map.of());
        }

        void settle() {
            boolean more = true;
            while (more) {
                more = controllers.replaceOne() || controllers.advanceOne();
            }
        }

        @Override
        public void create(PodInfo pod, String why) {
            state.putPod(pod, null);
            if (!pod.claims().isEmpty() || !pod.volumes().isEmpty()) {
                state.snapshot()
                        .update(all ->
                                all.withUnknownKinds(all.unknownKinds().filter(kind -> !bringsItsOwn(pod, kind))));
            }
        }

        @Override
        public void seat(PodInfo pod, String name) {
            NodeInfo node = state.snapshot().nodeInfo(name);
            // Devices, volumes, ports and rules between pods are the scheduler's to judge.
            boolean fits = pod.claims().isEmpty()
                    && pod.volumes().isEmpty()
                    && !ClusterContents.isGated(pod)
                    && pod.shape().podRules().requiredSelectors().findAny().isEmpty()
                    && node.pods()
                            .forAll(other -> Collections.disjoint(
                                    other.shape().hostPorts(), pod.shape().hostPorts()))
                    && pod.held().toMap().entrySet().stream()
                            .allMatch(request -> request.getValue() <= node.free(request.getKey()));
            if (newNodes.contains(name) && fits) {
                state.putPod(pod.withState(pod.state().runningOn(name)), name);
            } else {
                create(pod, "");
            }
        }

        @Override
        public boolean remove(ObjectKey key, Cause cause) {
            return state.remove(Kinds.POD, key).stream()
                    .flatMap(change -> change.to(Kinds.POD).stream())
                    .findFirst()
                    .map(change -> {
                        controllers.podLeft(change.object(), cause);
                        return true;
                    })
                    .orElse(false);
        }
    }
}
