package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the nodes whose pods are evidently not in the input, and which therefore only look empty.
 */
final class MissingPods {
    private static final String REMEDY =
            "save the pods of all namespaces too, with stowage dump or kubectl get pods --all-namespaces";

    private record Daemon(ObjectKey key, NodeRules rules) {}

    private final boolean hasBoundPods;
    private final List<Daemon> daemons;
    private final Set<ObjectKey> daemonsWithPods = new HashSet<>();
    private final List<PodInfo> pendingDaemonPods;

    MissingPods(Cluster cluster) {
        List<NodeInfo> nodes = cluster.state().nodes();
        hasBoundPods = nodes.stream()
                .anyMatch(node -> node.pods().exists(pod -> pod.state().phase() != PodState.Phase.PLANNED));
        daemons = cluster.workloads().stream()
                .filter(workload -> workload.kind().equals("DaemonSet"))
                .map(workload ->
                        new Daemon(workload.key(), workload.newPod(0).shape().nodeRules()))
                .toList();
        pendingDaemonPods =
                cluster.pendingPods().stream().filter(PodInfo::isDaemon).toList();
        if (!daemons.isEmpty()) {
            nodes.forEach(
                    node -> node.pods().filter(PodInfo::isDaemon).forEach(pod -> daemonsWithPods.add(ownerOf(pod))));
        }
    }

    private static ObjectKey ownerOf(PodInfo pod) {
        return new ObjectKey(pod.namespace(), pod.workload().name());
    }

    /**
     * One DaemonSet pod may be between two lives, so a gap counts only if the node has no DaemonSet pod at all, or the
     * DaemonSet has none anywhere, as when one namespace was saved.
     */
    Optional<Obstacle> on(NodeInfo node) {
        if (node.spec().planned()) {
            return Optional.empty();
        }
        if (!hasBoundPods) {
            return doubt("the input has no pod on any node, so this one only looks empty");
        }
        boolean runsDaemons = node.pods().exists(PodInfo::isDaemon);
        List<ObjectKey> missing = daemons.stream()
                .filter(daemon -> !runsDaemons || !daemonsWithPods.contains(daemon.key()))
                .filter(daemon ->
                        daemon.rules().selects(node.spec()) && daemon.rules().tolerates(node.spec()))
                .map(Daemon::key)
                .filter(key -> !isPendingFor(node, key))
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : doubt("the input lacks its pod of DaemonSet " + Phrases.some(missing.stream())
                        + ", and so may lack others");
    }

    private boolean isPendingFor(NodeInfo node, ObjectKey daemonSet) {
        return pendingDaemonPods.stream()
                .anyMatch(pod -> ownerOf(pod).equals(daemonSet)
                        && pod.shape().nodeRules().selects(node.spec()));
    }

    private static Optional<Obstacle> doubt(String detail) {
        return Optional.of(Obstacle.of(Obstacle.Reason.NOT_EVALUATED, detail).liftedBy(REMEDY));
    }
}
