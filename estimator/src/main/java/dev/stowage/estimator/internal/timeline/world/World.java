package dev.stowage.estimator.internal.timeline.world;

import dev.stowage.estimator.internal.timeline.log.Agenda;
import dev.stowage.estimator.internal.timeline.log.Logbook;
import dev.stowage.estimator.internal.timeline.log.NodeLog;
import dev.stowage.estimator.internal.timeline.script.Script;
import dev.stowage.estimator.internal.timeline.script.Timeline;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.internal.LoopBuilders;
import dev.stowage.simulator.loop.LiveCluster;
import dev.stowage.simulator.loop.SchedulerLoop;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectEntry;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.state.InputNotes;
import dev.stowage.snapshot.internal.workloads.ControllerManager;
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The simulated cluster: its state and clock, its scheduler, and the parts that play its controllers. They reach each other through it. */
final class World {
    private final Agenda agenda = new Agenda();
    private final NodeLog nodeLog = new NodeLog(agenda);
    private final Churn churn = new Churn();
    private final ClusterState state;
    private final SchedulerPluginRunner runner;
    private final Logbook logbook;
    private final SchedulerLoop scheduler;
    private final PodLifecycle pods;
    private final NodeLifecycle nodes;
    private final ControllerManager controllers;
    private @Nullable Siblings siblings;

    World(
            ClusterContents cluster,
            Script script,
            SchedulerConfiguration configuration,
            Optional<Consumer<TraceEntry>> trace) {
        state = ClusterState.of(cluster);
        state.snapshot()
                .update(objects ->
                        objects.withUnknownKinds(objects.unknownKinds().filter(kind -> !script.knows(kind))));
        runner = configuration.runner();
        logbook = new Logbook(agenda, trace);
        pods = new PodLifecycle(this, script);
        nodes = new NodeLifecycle(this, script);
        scheduler = LoopBuilders.over(state, agenda)
                .configuration(configuration)
                .siblings(this::siblingsOf)
                .budgets(state::budgets)
                .listener(new SchedulerEvents(pods, logbook))
                .build();
        nodeLog.regroup(script.groupsAtStart());
        cluster.state().nodes().forEach(node -> nodeLog.adopt(node.spec()));
        pods.adopt(cluster);
        controllers =
                new ControllerManager(state, pods, cluster.notes().outcome().refusals());
    }

    /** Plays one event of the Timeline. */
    void play(Script.Step step) {
        logbook.changed();
        churn.progress();
        step.groups().ifPresent(nodeLog::regroup);
        for (Timeline.Deleted deleted : step.deletes()) {
            logbook.trace(TraceEntry.Kind.DELETED, deleted.id(), () -> "");
            if (!delete(deleted.kind(), deleted.id().key())) {
                logbook.miss(deleted.place(), "there is no " + deleted.id() + " to delete");
            }
        }
        for (Timeline.Applied applied : step.applies()) {
            logbook.trace(TraceEntry.Kind.APPLIED, applied.entry().id(), () -> "");
            applied.place().convert(() -> apply(applied.entry(), applied.place()));
        }
    }

    private ObjectEntry apply(ObjectEntry entry, Timeline.Place place) {
        if (entry.value() instanceof PodInfo pod) {
            String node = pod.state().nodeName();
            if (node != null && snapshot().getNodeInfo(node).isEmpty()) {
                logbook.miss(place, "Pod " + pod + " is left out, since there is no node " + node);
            } else {
                pods.apply(entry.newPod()
                        .map(new Admission(state.objects())::admit)
                        .orElse(pod));
            }
        } else if (entry.value() instanceof NodeSpec node) {
            nodes.put(node);
        } else {
            controllers.apply(entry);
            siblings = null;
            if (entry.kind().equals(Kinds.CLAIM_TEMPLATE)) {
                List.copyOf(state.unbound())
                        .forEach(pod -> live().putPod(new Admission(state.objects()).withClaims(pod)));
            }
        }
        return entry;
    }

    /** Tells whether the object was there. With DRA off, no device object ever is, and none is missed. */
    private boolean delete(Kind<?> kind, ObjectKey key) {
        if (kind.equals(Kinds.POD)) {
            return pods.remove(key, PodWriter.Cause.DELETED);
        } else if (kind.equals(Kinds.NODE)) {
            return nodes.remove(key.name());
        }
        siblings = null;
        if (kind.name().equals("DaemonSet")) {
            nodes.forgetDaemonSet(key);
        }
        boolean hadContents = kind.equals(Kinds.NAMESPACE) && empty(key.name());
        return controllers.delete(kind, key)
                || hadContents
                || (kind.group().equals(Kinds.RESOURCE_CLAIM.group())
                        && !snapshot().objects().dra().isEnabled());
    }

    /** Deletes what a namespace holds, but for its volume claims, and tells whether there was anything. */
    private boolean empty(String namespace) {
        List<PodInfo> residents = state.podsIn(namespace);
        List<ObjectEntry> objects = state.objects()
                .entries(kind -> true)
                .filter(entry -> entry.key().namespace().equals(namespace))
                .toList();
        objects.forEach(entry -> delete(entry.kind(), entry.key()));
        residents.forEach(pod -> pods.remove(pod.key(), PodWriter.Cause.RETIRED));
        controllers.forgetLossesIn(namespace);
        snapshot().objects().dra().claims().stream()
                .filter(claim -> claim.key().namespace().equals(namespace))
                .forEach(claim -> state.remove(Kinds.RESOURCE_CLAIM, claim.key()));
        return !residents.isEmpty() || !objects.isEmpty();
    }

    private Selector siblingsOf(PodInfo pod) {
        if (siblings == null) {
            siblings = Siblings.of(dump());
        }
        return siblings.apply(pod);
    }

    /** The cluster at this instant, as a dump would show it. */
    Cluster dump() {
        return state.contents().withNotes(InputNotes.NONE).asCluster();
    }

    Agenda agenda() {
        return agenda;
    }

    ClusterState state() {
        return state;
    }

    ClusterSnapshot snapshot() {
        return state.snapshot();
    }

    SchedulerPluginRunner runner() {
        return runner;
    }

    SchedulerLoop scheduler() {
        return scheduler;
    }

    LiveCluster live() {
        return scheduler.cluster();
    }

    Logbook logbook() {
        return logbook;
    }

    Churn churn() {
        return churn;
    }

    NodeLog nodeLog() {
        return nodeLog;
    }

    NodeLifecycle nodes() {
        return nodes;
    }

    PodLifecycle pods() {
        return pods;
    }

    ControllerManager controllers() {
        return controllers;
    }
}
