package dev.stowage.estimator.changes;

import static java.util.Objects.requireNonNull;

import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lets a rollout's new pods take the places of the old ones, on their nodes or in the queue, if they are no larger.
 * Planning them afresh would pack the cluster in another way, and a new image alone could then seem to add or save nodes.
 */
final class ReplacedPods {
    private final ClusterSnapshot snapshot;
    private final Map<ObjectKey, PodInfo> pending = new LinkedHashMap<>();
    private final Map<WorkloadName, Deque<PodInfo>> newPods = new HashMap<>();

    private ReplacedPods(Cluster after) {
        snapshot = after.snapshot();
        for (PodInfo pod : after.pendingPods()) {
            pending.put(pod.key(), pod);
            if (pod.state().phase() == PodState.Phase.PLANNED && !pod.isDaemon()) {
                newPods.computeIfAbsent(WorkloadName.of(pod), unused -> new ArrayDeque<>())
                        .add(pod);
            }
        }
    }

    /** The changed cluster, with its new pods in the places that the old ones had before. */
    static Cluster inOldPlaces(Cluster after, Cluster before, SchedulerPluginRunner runner) {
        ReplacedPods pods = new ReplacedPods(after);
        pods.takeNodes(before.state().nodes(), runner);
        before.pendingPods().forEach(pods::takePlaceInQueue);
        return after.withState(
                pods.snapshot.freeze(),
                Stream.concat(pods.pending.values().stream(), after.gatedPods().stream())
                        .toList());
    }

    private void takeNodes(List<NodeInfo> before, SchedulerPluginRunner runner) {
        List<PodInfo> gone = new ArrayList<>();
        for (NodeInfo node : before) {
            snapshot.getNodeInfo(node.name())
                    .ifPresent(now -> node.pods()
                            .filter(old -> successorOf(old).isPresent()
                                    && !now.pods().exists(pod -> pod.key().equals(old.key())))
                            .forEach(old -> gone.add(old.withState(old.state().on(node.name())))));
        }
        // Under a spread, a pod may fit only once another has gone to the next zone.
        boolean more = true;
        while (more) {
            more = gone.removeIf(old -> takeNode(old, runner));
        }
    }

    private boolean takeNode(PodInfo old, SchedulerPluginRunner runner) {
        Optional<PodInfo> placed = successorOf(old)
                .filter(pod -> runner.schedulePod(
                                snapshot, pod, requireNonNull(old.state().nodeName()))
                        .fits());
        placed.ifPresent(this::take);
        return placed.isPresent();
    }

    /** The queue goes by age and name, so the new pod gets those of the old. */
    private void takePlaceInQueue(PodInfo old) {
        PodInfo namesake = pending.get(old.key());
        successorOf(old).filter(pod -> namesake == null || namesake.equals(pod)).ifPresent(pod -> {
            take(pod);
            PodInfo renamed = pod.replacement(old.name());
            pending.put(
                    old.key(),
                    new PodInfo(
                            old.key(),
                            pod.labels(),
                            pod.annotations(),
                            pod.owner(),
                            old.createdAt(),
                            pod.shape(),
                            pod.volumes(),
                            renamed.claims(),
                            old.state()));
        });
    }

    private void take(PodInfo pod) {
        pending.remove(pod.key());
        requireNonNull(newPods.get(WorkloadName.of(pod))).remove(pod);
    }

    /** A StatefulSet's pod has its old name, and with it the old volumes. */
    private Optional<PodInfo> successorOf(PodInfo old) {
        WorkloadName workload = WorkloadName.of(old);
        return newPods.getOrDefault(workload, new ArrayDeque<>()).stream()
                .filter(pod ->
                        !workload.kind().equals("StatefulSet") || pod.key().equals(old.key()))
                .findFirst()
                .filter(pod -> isNoLarger(pod, old));
    }

    private static boolean isNoLarger(PodInfo pod, PodInfo old) {
        return pod.held().toMap().entrySet().stream()
                .allMatch(request -> request.getValue() <= old.held().get(request.getKey()));
    }
}
