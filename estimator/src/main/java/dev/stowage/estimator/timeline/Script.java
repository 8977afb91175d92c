package dev.stowage.estimator.timeline;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A cluster's Timelines, converted and checked to the end, so that no bad event can come up during a run. */
final class Script {
    /** What happens at one time. */
    record Step(Duration at, List<Consumer<World>> changes) {}

    /** What names other objects is applied after them, as it would be by the time that a scheduler looks. */
    private static final List<String> APPLIED_LAST = List.of(
            "DaemonSet", "Pod", "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "Job", "CronJob");

    private final List<Step> steps = new ArrayList<>();
    private final Set<String> knownKinds = new HashSet<>();
    private final Set<ObjectId> appliedObjects = new HashSet<>();
    private final Set<ObjectKey> deletedPods = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Catalogue catalogue;
    private final Changes changes;
    private final Consumer<World> opening;

    /** Throws an {@link InputException} with the file and field of the first bad event. */
    Script(Cluster cluster, Function<Cluster, NodeGroups> grouping) {
        checkRunTimes(cluster);
        catalogue = new Catalogue(cluster, grouping, warnings);
        changes = new Changes(cluster, catalogue, warnings);
        opening = catalogue.publish();
        Timeline.eventsOf(cluster).forEach(this::add);
    }

    private void checkRunTimes(Cluster cluster) {
        Stream.of(
                        cluster.state().nodes().stream()
                                .flatMap(node -> node.pods().toJavaStream()),
                        cluster.pendingPods().stream(),
                        cluster.gatedPods().stream())
                .flatMap(pods -> pods)
                .forEach(pod -> {
                    try {
                        RunTime.check(pod, warnings);
                    } catch (InputException problem) {
                        throw problem.inObject("Pod " + pod);
                    }
                });
    }

    private void add(Timeline.Event event) {
        List<Consumer<World>> effects = new ArrayList<>();
        event.deletes().forEach(deleted -> effects.add(deletion(deleted)));
        List<Timeline.Applied> applies = event.applies().stream()
                .sorted(Comparator.comparingInt(applied -> APPLIED_LAST.indexOf(applied.kind())))
                .toList();
        for (Timeline.Applied applied : applies) {
            applied.object()
                    .ifPresentOrElse(
                            object -> effects.add(application(applied.place(), object)),
                            () -> warnings.add("the Timeline applies " + applied.kind()
                                    + " objects, which Stowage does not read; they are skipped"));
        }
        if (!effects.isEmpty()) {
            Timeline.Place last = applies.isEmpty()
                    ? event.deletes().get(0).place()
                    : applies.get(0).place();
            effects.add(0, last.convert(catalogue::publish));
        }
        steps.add(new Step(event.at(), effects));
    }

    private Consumer<World> application(Timeline.Place place, HasMetadata object) {
        ObjectId id = place.convert(() -> ObjectId.of(object));
        Consumer<World> change = place.convert(() -> changes.applying(id, object, place));
        knownKinds.add(id.kind());
        noteTemplate(id);
        appliedObjects.add(id);
        return world -> {
            world.logbook().trace(TraceEntry.Kind.APPLIED, id, () -> "");
            change.accept(world);
        };
    }

    private Consumer<World> deletion(Timeline.Deleted deleted) {
        ObjectId id = deleted.id();
        Predicate<World> change = deleted.place().convert(() -> changes.deleting(id));
        noteTemplate(id);
        if (id.kind().equals("Pod")) {
            deletedPods.add(id.key());
        }
        return world -> {
            world.logbook().trace(TraceEntry.Kind.DELETED, id, () -> "");
            if (!change.test(world)) {
                world.logbook().miss(deleted.place(), "there is no " + id + " to delete");
            }
        };
    }

    /** The claims that Stowage makes count as objects of the input. */
    private void noteTemplate(ObjectId id) {
        if (id.kind().equals("ResourceClaimTemplate")) {
            knownKinds.add("ResourceClaim");
        }
    }

    /** Gives a world the groups and workloads that it starts with. */
    void open(World world) {
        opening.accept(world);
    }

    List<Step> steps() {
        return steps;
    }

    /** Whether an absent object of this kind is absent, even if the input leaves the kind out: the Timeline says when they come. */
    boolean knows(String kind) {
        return knownKinds.contains(kind);
    }

    boolean applies(ObjectId object) {
        return appliedObjects.contains(object);
    }

    List<ObjectKey> applied(String kind) {
        return appliedObjects.stream()
                .filter(id -> id.kind().equals(kind))
                .map(ObjectId::key)
                .sorted()
                .toList();
    }

    boolean deletes(ObjectKey pod) {
        return deletedPods.contains(pod);
    }

    Set<String> warnings() {
        return warnings;
    }
}
