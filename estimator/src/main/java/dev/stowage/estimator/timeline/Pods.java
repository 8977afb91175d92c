package dev.stowage.estimator.timeline;

import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The life of pods: every pod comes and goes through here, so that timers, owners and the logbook stay in step. */
final class Pods {
    /** Kubernetes' default grace period. */
    private static final Duration TERMINATION = Duration.ofSeconds(30);

    private final World world;
    private final Script script;
    private final Ownership ownership;
    private final ClaimTemplates templates;
    private final Set<ObjectKey> namesUsed = new HashSet<>();
    private final Set<ObjectKey> terminating = new HashSet<>();
    private final Map<ObjectKey, Agenda.Item> timers = new HashMap<>();
    private final Deque<Departure> departures = new ArrayDeque<>();

    Pods(World world, Cluster cluster, Script script) {
        this.world = world;
        this.script = script;
        ownership = new Ownership(cluster.workloads(), script.applied("ReplicaSet"));
        templates = new ClaimTemplates(cluster);
    }

    /** Takes in the pods of the input, the oldest first, which is their order in the queue. */
    void adopt(Cluster cluster) {
        Comparator<PodInfo> byAge = Comparator.<PodInfo, Boolean>comparing(
                        pod -> pod.createdAt().isEmpty())
                .thenComparing(PodInfo::createdAt)
                .thenComparing(PodInfo::key);
        cluster.state().nodes().stream()
                .flatMap(node -> node.pods().toJavaStream())
                .sorted(byAge)
                .forEach(pod -> {
                    enter(pod);
                    startTimer(pod);
                });
        Stream.concat(cluster.pendingPods().stream(), cluster.gatedPods().stream())
                .sorted(byAge)
                .forEach(this::put);
    }

    Ownership ownership() {
        return ownership;
    }

    /** The pods that have left, and that no controller has dealt with yet. */
    Deque<Departure> departures() {
        return departures;
    }

    boolean exists(ObjectKey key) {
        return world.live().pod(key).isPresent();
    }

    /** Whether no pod has had the name, and the Timeline will apply none of it. */
    boolean isFresh(ObjectKey key) {
        return !namesUsed.contains(key) && !script.applies(new ObjectId("Pod", key));
    }

    /** The oldest first. */
    List<PodInfo> of(ObjectId controller) {
        return ownership.podsOf(controller).stream()
                .flatMap(key -> world.live().pod(key).stream())
                .toList();
    }

    /** Adds a pod that a controller has made. */
    void create(PodInfo pod, String why) {
        world.logbook().trace(TraceEntry.Kind.CREATED, pod, () -> why);
        put(pod);
    }

    /** The pod with claims from the templates as they are now. */
    PodInfo admitted(PodInfo pod) {
        return pod.state().phase() == PodState.Phase.PLANNED ? templates.forNew(pod) : pod;
    }

    /** Adds a pod, or replaces the one of its name. One that is bound stays on its node unless it names another. */
    void put(PodInfo given) {
        ObjectKey key = given.key();
        String node = given.state().nodeName() == null
                ? world.live().nodeOf(key).orElse(null)
                : given.state().nodeName();
        if (given.state().phase() == PodState.Phase.FINISHED) {
            remove(key, Departure.Cause.FINISHED);
        } else if (node == null && given.state().terminating()) {
            remove(key, Departure.Cause.DELETED);
        } else {
            world.live().pod(key).ifPresent(ownership::remove);
            PodInfo pod = admitted(given);
            enter(pod);
            world.logbook().changed();
            if (node == null) {
                world.logbook().pods().pending(pod);
                world.live().putPod(pod);
            } else {
                run(pod, node);
            }
        }
    }

    private void enter(PodInfo pod) {
        namesUsed.add(pod.key());
        ownership.add(pod);
        if (pod.state().terminating()) {
            terminating.add(pod.key());
        }
    }

    /** The pod is on the node, and ready at once unless it came with a state of its own. */
    void run(PodInfo pod, String node) {
        PodInfo running = pod.state().nodeName() == null ? runningOn(pod, node) : pod;
        world.live().putPod(running);
        world.logbook().pods().bound(pod, node);
        startTimer(running);
    }

    static PodInfo runningOn(PodInfo pod, String node) {
        PodState was = pod.state();
        return pod.withState(
                new PodState(PodState.Phase.RUNNING, node, true, was.terminating(), null, List.of(), was.resized()));
    }

    private void startTimer(PodInfo pod) {
        ObjectKey key = pod.key();
        if (timers.containsKey(key)) {
            return;
        }
        if (pod.state().terminating() && !script.deletes(key)) {
            timers.put(key, world.agenda().after(TERMINATION, () -> remove(key, Departure.Cause.DELETED)));
        } else {
            RunTime.of(pod)
                    .ifPresent(time ->
                            timers.put(key, world.agenda().after(time, () -> remove(key, Departure.Cause.FINISHED))));
        }
    }

    /** Tells whether the pod was there. */
    boolean remove(ObjectKey key, Departure.Cause cause) {
        Optional<PodInfo> pod = world.live().pod(key);
        pod.ifPresent(found -> {
            left(found, world.live().nodeOf(key), cause);
            world.live().deletePod(key);
        });
        return pod.isPresent();
    }

    /** Notes that a pod is leaving, or that the scheduler has removed it. */
    void left(PodInfo pod, Optional<String> node, Departure.Cause given) {
        // A pod that was terminating has been replaced already, if it ever is.
        Departure.Cause cause =
                terminating.remove(pod.key()) && given == Departure.Cause.EVICTED ? Departure.Cause.DELETED : given;
        Optional.ofNullable(timers.remove(pod.key())).ifPresent(world.agenda()::cancel);
        ownership.remove(pod);
        if (cause == Departure.Cause.FINISHED) {
            world.controllers().countSuccess(pod);
        }
        if (cause != Departure.Cause.RETIRED) {
            departures.add(new Departure(pod, node, cause));
        }
        world.logbook().left(pod, node, cause);
    }

    void putClaimTemplate(ObjectKey key, ClaimSpec spec) {
        templates.put(key, spec);
        world.unboundPods().forEach(pod -> world.live().putPod(templates.forExisting(pod)));
    }

    boolean deleteClaimTemplate(ObjectKey key) {
        return templates.delete(key);
    }
}
