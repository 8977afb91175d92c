package dev.stowage.controller.autoscaler;

import static java.util.Objects.requireNonNull;

import dev.stowage.controller.internal.Connections;
import dev.stowage.controller.provider.Machine;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes nodes through taint, eviction and deletion, a step in each loop. The taint, whose value is the time of its start, is
 * the only record of a removal, so another process goes on where this one stopped.
 */
final class Removals {
    static final String TAINT = "ToBeDeletedByClusterAutoscaler";

    private static final Logger LOG = LoggerFactory.getLogger(Removals.class);
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private final Drainer drainer;
    private final ClusterApi api;
    private final Actions actions;

    /** When the nodes were tainted whose taint the view does not show yet. */
    private final Map<String, Instant> unseen = new HashMap<>();

    Removals(Drainer drainer, ClusterApi api, Actions actions) {
        this.drainer = drainer;
        this.api = api;
        this.actions = actions;
    }

    void begin(String node, Instant now) {
        LOG.info("draining {}", node);
        unseen.put(node, now);
        actions.taint(node, new Taint(TAINT, Long.toString(now.getEpochSecond()), Taint.NO_SCHEDULE));
    }

    /** Says whether any member is still on its way out. Until none is, sizes and budgets cannot be counted on. */
    boolean advance(Fleet fleet, Instant now) {
        SortedMap<String, Instant> leaving = new TreeMap<>();
        for (NodeInfo node : fleet.cluster().state().nodes()) {
            for (Taint taint : node.spec().taints()) {
                if (taint.key().equals(TAINT)
                        && fleet.groups().groupOf(node.spec()).isPresent()) {
                    leaving.put(
                            node.name(),
                            taint.value().matches("\\d{1,12}")
                                    ? Instant.ofEpochSecond(Long.parseLong(taint.value()))
                                    : Instant.EPOCH);
                }
            }
        }
        Predicate<Instant> isOverdue = start -> now.isAfter(start.plus(PATIENCE));
        unseen.entrySet()
                .removeIf(entry -> leaving.containsKey(entry.getKey())
                        || isOverdue.test(entry.getValue())
                        || fleet.node(entry.getKey()).isEmpty());
        List<String> ours = leaving.keySet().stream()
                .filter(name -> actions.areAllowed() && fleet.machines().containsKey(name))
                .toList();
        if (!ours.isEmpty()) {
            for (NodeDrain drain : drainer.together(fleet.cluster(), ours).nodes()) {
                Machine machine = requireNonNull(fleet.machines().get(drain.name()));
                try {
                    if (!step(drain, machine) && isOverdue.test(requireNonNull(leaving.get(drain.name())))) {
                        release(drain.name(), "its pods have not left in " + PATIENCE.toMinutes() + " minutes");
                    }
                } catch (RuntimeException failure) {
                    LOG.warn("cannot remove {} now: {}", drain.name(), Connections.describe(failure));
                    if (isOverdue.test(requireNonNull(leaving.get(drain.name())))) {
                        release(drain.name(), "its removal keeps failing");
                    }
                }
            }
        }
        return !ours.isEmpty()
                || !unseen.isEmpty()
                || !leaving.values().stream().allMatch(isOverdue);
    }

    /** Says whether the removal has ended, either way. The drain is judged anew each time, since pods may have come meanwhile. */
    private boolean step(NodeDrain drain, Machine machine) {
        String name = drain.name();
        boolean isTainted = api.node(name).stream()
                .flatMap(node -> Fields.list(node.getSpec().getTaints()).stream())
                .anyMatch(taint -> taint.getKey().equals(TAINT));
        if (!isTainted) {
            return true;
        }
        List<Pod> pods =
                api.podsOn(name).stream().filter(Removals::keepsItsNode).toList();
        Obstacle obstacle = drain.obstacle().orElse(null);
        if (pods.isEmpty()) {
            actions.delete(machine);
            return true;
        }
        // A budget recovers as the pods that were evicted before come back.
        if (obstacle != null && obstacle.reason() != Obstacle.Reason.NOT_ENOUGH_PDB) {
            release(
                    name,
                    obstacle.pod().map(pod -> "pod " + pod + ": ").orElse("")
                            + obstacle.details().mkString("; "));
            return true;
        }
        if (obstacle == null
                && pods.stream()
                        .allMatch(pod -> drain.info().pod(Metadata.key(pod)).isPresent())) {
            pods.stream()
                    .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null)
                    .forEach(actions::evict);
        }
        return false;
    }

    private void release(String node, String cause) {
        LOG.info("keeping {}: {}", node, cause);
        actions.untaint(node, TAINT);
    }

    /** Whether the node must stay for as long as the pod is there. One that is terminating is given its time. */
    static boolean keepsItsNode(Pod object) {
        PodInfo pod = new CoreConverter().pod(object);
        return pod.state().phase() != PodState.Phase.FINISHED
                && !pod.isDaemon()
                && !pod.isMirror()
                && !"true".equals(pod.annotations().get("cluster-autoscaler.kubernetes.io/daemonset-pod"));
    }
}
