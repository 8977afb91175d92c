package dev.stowage.controller.autoscaler;

import dev.stowage.controller.internal.connection.Connections;
import dev.stowage.controller.provider.Machine;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.autoscaler.ScalingDecision;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes nodes through taint, eviction and deletion, as far in each loop as they can go. The taint, whose value is the time of its
 * start, is the only record of a removal, so another process goes on where this one stopped.
 */
final class Removals {
    static final String TAINT = "ToBeDeletedByClusterAutoscaler";

    private static final Logger LOG = LoggerFactory.getLogger(Removals.class);

    private final Actions actions;

    /** When the nodes were tainted whose taint the view does not show yet. */
    private final Map<String, Instant> unseen = new HashMap<>();

    private final Map<String, String> lastFailures = new HashMap<>();

    Removals(Actions actions) {
        this.actions = actions;
    }

    /** The members whose removal has begun, by this process or another, and when. */
    Map<String, Instant> leaving(Cluster cluster, NodeGroups groups) {
        Map<String, Instant> leaving = new TreeMap<>();
        Map<String, Instant> stillUnseen = new HashMap<>();
        for (NodeInfo node : cluster.state().nodes()) {
            Optional<Instant> tainted = node.spec().taints().stream()
                    .filter(taint -> taint.key().equals(TAINT))
                    .findFirst()
                    .map(Removals::startOf);
            Instant began = tainted.orElse(unseen.get(node.name()));
            if (began != null && groups.groupOf(node.spec()).isPresent()) {
                leaving.put(node.name(), began);
                if (tainted.isEmpty()) {
                    stillUnseen.put(node.name(), began);
                }
            }
        }
        unseen.keySet().retainAll(stillUnseen.keySet());
        return leaving;
    }

    private static Instant startOf(Taint taint) {
        return taint.value().matches("\\d{1,12}")
                ? Instant.ofEpochSecond(Long.parseLong(taint.value()))
                : Instant.EPOCH;
    }

    void carryOut(ScalingDecision.Shrinkage decision, ManagedMachines machines, Instant now) {
        lastFailures.keySet().removeIf(node -> !machines.has(node));
        if (!actions.areAllowed()) {
            return;
        }
        for (ScalingDecision.Release release : decision.releases()) {
            LOG.info("keeping {}: {}", release.node(), release.cause());
            actions.untaint(release.node(), TAINT);
            unseen.remove(release.node());
        }
        List<String> fresh = decision.removals()
                .filter(removal -> removal.unneededFor().isPresent())
                .map(removal -> removal.drain().name())
                .toJavaList();
        for (String node : fresh) {
            unseen.put(node, now);
            actions.taint(node, new Taint(TAINT, Long.toString(now.getEpochSecond()), Taint.NO_SCHEDULE));
        }
        if (!fresh.isEmpty()) {
            actions.awaitScheduler();
        }
        for (ScalingDecision.Removal removal : decision.removals()) {
            NodeDrain drain = removal.drain();
            attempt(drain.name(), () -> advance(drain, machines.named(drain.name())));
        }
    }

    /** One node that cannot go holds up no other. A failure is logged when it differs from the last one for that node. */
    void attempt(String node, Runnable step) {
        try {
            step.run();
            lastFailures.remove(node);
        } catch (RuntimeException failure) {
            String cause = Connections.describe(failure);
            if (!cause.equals(lastFailures.put(node, cause))) {
                LOG.warn("cannot remove {} now: {}", node, cause);
            }
        }
    }

    /** The view may lag, so the taint and the pods are read from the API server. Only pods that the drain has judged are evicted. */
    private void advance(NodeDrain drain, Machine machine) {
        if (!actions.hasTaint(drain.name(), TAINT)) {
            unseen.remove(drain.name());
            return;
        }
        List<Pod> pods = actions.podsKeeping(drain.name());
        if (!pods.isEmpty()
                && drain.removable()
                && pods.stream()
                        .allMatch(pod -> drain.info().pod(Metadata.key(pod)).isPresent())) {
            pods.stream()
                    .filter(pod -> pod.getMetadata().getDeletionTimestamp() == null)
                    .forEach(actions::evict);
            pods = actions.podsKeeping(drain.name());
        }
        if (pods.isEmpty()) {
            actions.delete(machine);
        }
    }
}
