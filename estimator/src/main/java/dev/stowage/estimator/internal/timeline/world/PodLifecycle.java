package dev.stowage.estimator.internal.timeline.world;

import dev.stowage.estimator.internal.timeline.log.Agenda;
import dev.stowage.estimator.internal.timeline.script.RunTime;
import dev.stowage.estimator.internal.timeline.script.Script;
import dev.stowage.estimator.timeline.TraceEntry;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.kinds.ObjectId;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The life of pods: every pod comes and goes through here, so that timers, controllers and the logbook stay in step. */
final class PodLifecycle implements PodWriter {
    /** Kubernetes' default grace period. */
    private static final Duration TERMINATION = Duration.ofSeconds(30);

    private final World world;
    private final Script script;
    private final Set<ObjectKey> namesUsed = new HashSet<>();
    private final Set<ObjectKey> terminating = new HashSet<>();
    private final Map<ObjectKey, Agenda.Item> timers = new HashMap<>();

    PodLifecycle(World world, Script script) {
        this.world = world;
        this.script = script;
    }

    /** Takes in the pods of the input, the oldest first, which is their order in the queue. */
    void adopt(ClusterContents cluster) {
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
        cluster.unbound().stream().sorted(byAge).forEach(this::put);
    }

    /** No name is used twice, and none that the Timeline will apply. */
    @Override
    public boolean isReserved(ObjectKey key) {
        return namesUsed.contains(key) || script.applies(new ObjectId("Pod", key));
    }

    @Override
    public void create(PodInfo pod, String why) {
        world.logbook().trace(TraceEntry.Kind.CREATED, pod, () -> why);
        put(pod);
    }

    /** A real node has its DaemonSet pods before it is ready for others. So one that fits skips the queue, where it could lose its room. */
    @Override
    public void seat(PodInfo pod, String node) {
        ClusterSnapshot snapshot = world.snapshot();
        Optional<List<ClaimInfo>> claims = snapshot.tryOut(() -> !ClusterContents.isGated(pod)
                        && world.runner().schedulePod(snapshot, pod, node).fits()
                ? Optional.of(claimsOf(pod, snapshot.objects().dra()))
                : Optional.empty());
        claims.ifPresent(
                allocated -> allocated.forEach(claim -> world.state().put(Kinds.RESOURCE_CLAIM, claim.key(), claim)));
        create(
                claims.isPresent() || pod.isMirror() ? pod.withState(pod.state().runningOn(node)) : pod,
                "for the node " + node);
    }

    private static List<ClaimInfo> claimsOf(PodInfo pod, DraSnapshot devices) {
        return Stream.concat(
                        pod.claims().stream()
                                .flatMap(claim -> Stream.ofNullable(
                                        devices.claim(new ObjectKey(pod.namespace(), Fields.text(claim.claimName()))))),
                        Stream.ofNullable(devices.extendedResourceClaim(pod.key())))
                .toList();
    }

    @Override
    public void replaced(ObjectId workload, int others) {
        world.churn().note("the pods of " + workload + " are evicted and replaced", others);
    }

    /** A pod of the Timeline. A new one must pass its namespace's quotas. */
    void apply(PodInfo pod) {
        if (pod.state().phase() != PodState.Phase.PLANNED
                || world.state().pod(pod.key()).isPresent()
                || world.controllers().admits(pod)) {
            put(pod);
        }
    }

    /** Adds a pod, or replaces the one of its name. One that is bound stays on its node unless it names another. */
    private void put(PodInfo pod) {
        ObjectKey key = pod.key();
        String node = Optional.ofNullable(pod.state().nodeName())
                .or(() -> world.state().nodeOf(key))
                .orElse(null);
        if (pod.state().phase() == PodState.Phase.FINISHED) {
            remove(key, Cause.FINISHED);
        } else if (node == null && pod.state().terminating()) {
            remove(key, Cause.DELETED);
        } else {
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
        if (pod.state().terminating()) {
            terminating.add(pod.key());
        }
    }

    /** The pod is on the node, and ready at once unless it came with a state of its own. */
    void run(PodInfo pod, String node) {
        PodInfo running =
                pod.state().nodeName() == null ? pod.withState(pod.state().runningOn(node)) : pod;
        world.live().putPod(running);
        world.logbook().pods().bound(pod, node);
        startTimer(running);
        world.controllers().podReady(running);
    }

    private void startTimer(PodInfo pod) {
        ObjectKey key = pod.key();
        if (timers.containsKey(key)) {
            return;
        }
        if (pod.state().terminating() && isUnreachable(key)) {
            return;
        }
        if (pod.state().terminating() && !script.deletes(key)) {
            timers.put(key, world.agenda().after(TERMINATION, () -> remove(key, Cause.DELETED)));
        } else {
            RunTime.of(pod)
                    .ifPresent(time -> timers.put(key, world.agenda().after(time, () -> remove(key, Cause.FINISHED))));
        }
    }

    /** No kubelet confirms the end of a pod on such a node, so it stays until the Node is deleted. */
    private boolean isUnreachable(ObjectKey pod) {
        return world.state().nodeOf(pod).map(world.snapshot()::nodeInfo).stream()
                .flatMap(node -> node.spec().taints().stream())
                .anyMatch(taint -> taint.key().equals("node.kubernetes.io/unreachable"));
    }

    @Override
    public boolean remove(ObjectKey key, Cause cause) {
        Optional<PodInfo> pod = world.state().pod(key);
        pod.ifPresent(found -> {
            left(found, world.state().nodeOf(key), cause);
            world.live().deletePod(key);
        });
        return pod.isPresent();
    }

    /** Notes that a pod is leaving, or that the scheduler has removed it. */
    void left(PodInfo pod, Optional<String> node, Cause given) {
        // A pod that was terminating has been replaced already, if it ever is.
        Cause cause = terminating.remove(pod.key()) && given == Cause.EVICTED ? Cause.DELETED : given;
        Optional.ofNullable(timers.remove(pod.key())).ifPresent(world.agenda()::cancel);
        if (cause == Cause.FINISHED) {
            world.churn().progress();
        }
        world.controllers()
                .podLeft(node.map(name -> pod.withState(pod.state().on(name))).orElse(pod), cause);
        world.logbook().left(pod, node, cause);
    }
}
