package dev.stowage.estimator.internal.timeline.script;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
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
import dev.stowage.snapshot.internal.workloads.WorkloadSpec;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's Timelines, converted and checked to the end, so that no bad event can come up during a run. */
public final class Script {
    /** What happens at one time, and the node groups from then on if it changes them. */
    public record Step(
            Duration at, List<Timeline.Deleted> deletes, List<Timeline.Applied> applies, Optional<NodeGroups> groups) {}

    private final Function<Cluster, NodeGroups> grouping;
    /**
     * The objects as they stand at the event that has been reached, which does not depend on how a run goes. No node ever leaves
     * it, since a group keeps its template when its last member goes.
     */
    private final ClusterState rehearsal;

    private final NodeGroups groupsAtStart;
    private final List<Step> steps = new ArrayList<>();
    private final Set<String> knownKinds = new HashSet<>();
    private final Set<ObjectId> appliedObjects = new HashSet<>();
    private final Set<ObjectKey> deletedPods = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<UnevaluatedObject> notEvaluated = new ArrayList<>();
    private final Set<String> ignoredKinds;
    private boolean hadDeclaredGroups;

    /** Throws an {@link InputException} with the file and field of the first bad event. */
    public Script(ClusterContents cluster, List<Timeline.Event> events, Function<Cluster, NodeGroups> grouping) {
        this.grouping = grouping;
        Stream.concat(
                        cluster.state().nodes().stream()
                                .flatMap(node -> node.pods().toJavaStream()),
                        cluster.unbound().stream())
                .forEach(pod -> {
                    try {
                        RunTime.check(pod, warnings);
                    } catch (InputException problem) {
                        throw problem.inObject("Pod " + pod);
                    }
                });
        rehearsal = ClusterState.of(cluster);
        groupsAtStart = groups();
        ignoredKinds = cluster.notes().ignoredKinds();
        events.forEach(this::add);
    }

    private void add(Timeline.Event event) {
        event.deletes().forEach(deleted -> deleted.place().convert(() -> rehearse(deleted)));
        event.skipped()
                .forEach(kind -> warnings.add(
                        "the Timeline applies " + kind + " objects, which Stowage does not read; they are skipped"));
        event.doubts().forEach(this::doubt);
        event.applies().forEach(applied -> applied.place().convert(() -> rehearse(applied.entry())));
        Optional<Timeline.Place> regrouping = Stream.concat(
                        event.applies().stream()
                                .filter(applied -> applied.entry().kind().is(Kind.Trait.SHAPES_GROUPS))
                                .map(Timeline.Applied::place),
                        event.deletes().stream()
                                .filter(deleted -> deleted.kind().equals(Kinds.NAMESPACE)
                                        || (deleted.kind().is(Kind.Trait.SHAPES_GROUPS)
                                                && !deleted.kind().equals(Kinds.NODE)))
                                .map(Timeline.Deleted::place))
                .findFirst();
        steps.add(new Step(
                event.at(), event.deletes(), event.applies(), regrouping.map(place -> place.convert(this::groups))));
    }

    private ObjectEntry rehearse(ObjectEntry entry) {
        Admission admission = new Admission(rehearsal.objects());
        appliedObjects.add(entry.id());
        noteKind(entry.kind());
        if (entry.value() instanceof PodInfo pod) {
            RunTime.check(pod, warnings);
            entry.newPod().ifPresent(manifest -> noteGaps(manifest.getSpec(), admission));
            requireNode(pod.state().nodeName());
            return entry;
        }
        rehearsal.put(entry);
        if (entry.value() instanceof WorkloadSpec workload) {
            requireOwnMaster(entry.id());
            PodInfo sample = admission.admit(workload.podOf("0"));
            Fields.in(workload.template().field(), () -> RunTime.check(sample, warnings));
            noteGaps(workload.template().source().getSpec(), admission);
            if (entry.id().kind().equals("CronJob")) {
                warnings.add(entry.id() + " runs once, when it is applied; its schedule is not played");
            }
        } else if (entry.kind().equals(Kinds.NODE_GROUP)) {
            // A mistake in it is then reported at its own place.
            groups();
        }
        return entry;
    }

    private void noteGaps(PodSpec spec, Admission admission) {
        admission.unknownPriority(spec).ifPresent(warnings::add);
        admission.unknownRuntimeClass(spec).ifPresent(this::doubt);
    }

    private void doubt(UnevaluatedObject object) {
        if (ignoredKinds.stream().noneMatch(object::isOfKind) && !notEvaluated.contains(object)) {
            notEvaluated.add(object);
        }
    }

    private ObjectId rehearse(Timeline.Deleted deleted) {
        ObjectId id = deleted.id();
        requireOwnMaster(id);
        if (deleted.kind().equals(Kinds.CLAIM_TEMPLATE)) {
            noteKind(deleted.kind());
        }
        if (deleted.kind().equals(Kinds.POD)) {
            deletedPods.add(id.key());
        } else if (deleted.kind().equals(Kinds.NAMESPACE)) {
            rehearsal.objects().workloads("DaemonSet").stream()
                    .filter(spec -> spec.id().key().namespace().equals(id.name()))
                    .forEach(spec -> forget(spec.asEntry().kind(), spec.id()));
        } else if (!deleted.kind().equals(Kinds.NODE)) {
            forget(deleted.kind(), id);
        }
        return id;
    }

    private void forget(Kind<?> kind, ObjectId id) {
        if (id.kind().equals("DaemonSet")) {
            // Otherwise the members' pods would put it back into the templates.
            rehearsal.podsOf(id).forEach(pod -> rehearsal.remove(Kinds.POD, pod.key()));
        }
        rehearsal.remove(kind, id.key());
    }

    /** The claims that Stowage makes count as objects of the input. */
    private void noteKind(Kind<?> kind) {
        knownKinds.add(kind.name());
        if (kind.equals(Kinds.CLAIM_TEMPLATE)) {
            knownKinds.add(Kinds.RESOURCE_CLAIM.name());
        }
    }

    /** The node must be known by now, or have the name of one that the autoscaler may have bought. */
    private void requireNode(@Nullable String node) {
        if (node != null && rehearsal.snapshot().getNodeInfo(node).isEmpty() && !node.matches(".+-new-\\d+")) {
            throw new InputException("there is no node \"" + node + "\" by then"
                            + Suggestions.didYouMean(
                                    node,
                                    rehearsal.snapshot().listNodeInfos().stream()
                                            .map(NodeInfo::name)
                                            .toList()))
                    .inField("spec.nodeName");
        }
    }

    /** Refuses a ReplicaSet whose Deployment would undo the change. */
    private void requireOwnMaster(ObjectId id) {
        rehearsal
                .objects()
                .workload(id)
                .map(WorkloadSpec::owner)
                .filter(owner -> owner.kind().equals("Deployment"))
                .ifPresent(owner -> {
                    throw new InputException(id + " belongs to the Deployment " + owner.name() + "; name that instead");
                });
    }

    private NodeGroups groups() {
        Cluster now = rehearsal.contents().asCluster();
        boolean isDeclared = !rehearsal.objects().entries(Kinds.NODE_GROUP).isEmpty();
        if (hadDeclaredGroups && !isDeclared) {
            // Deleting the last NodeGroup must not bring the pool labels' groups to life.
            return NodeGroups.of(now).only(List.of());
        }
        hadDeclaredGroups = isDeclared;
        NodeGroups groups = grouping.apply(now);
        // That there is no group matters only if a pod is left waiting, which the run will tell.
        if (!groups.all().isEmpty()) {
            groups.warnings().forEach(warnings::add);
        }
        return groups;
    }

    public NodeGroups groupsAtStart() {
        return groupsAtStart;
    }

    public List<Step> steps() {
        return steps;
    }

    /** Whether an absent object of this kind is absent, even if the input leaves the kind out: the Timeline says when they come. */
    public boolean knows(String kind) {
        return knownKinds.contains(kind);
    }

    public boolean applies(ObjectId object) {
        return appliedObjects.contains(object);
    }

    public boolean deletes(ObjectKey pod) {
        return deletedPods.contains(pod);
    }

    public Set<String> warnings() {
        return warnings;
    }

    public List<UnevaluatedObject> notEvaluated() {
        return notEvaluated;
    }
}
