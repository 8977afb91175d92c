package dev.stowage.snapshot.internal.load;

import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.internal.state.ClusterContents;
import dev.stowage.snapshot.internal.state.ClusterState;
import dev.stowage.snapshot.internal.workloads.ControllerManager;
import dev.stowage.snapshot.internal.workloads.PodWriter;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.storage.Storage;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/**
 * Writes the controllers' pods to a cluster that has no scheduler. They stay pending, but for the DaemonSet pods that a
 * new node has room for.
 */
final class UnscheduledWriter implements PodWriter {
    private final ClusterState state;
    private final Set<String> newNodes;
    private final ControllerManager controllers;

    UnscheduledWriter(ClusterState state, Set<String> newNodes) {
        this.state = state;
        this.newNodes = newNodes;
        controllers = new ControllerManager(state, this, Map.of());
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

    ControllerManager controllers() {
        return controllers;
    }

    /** Lets the controllers do all that they can without a pod being placed. */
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
                    .update(all -> all.withUnknownKinds(all.unknownKinds().filter(kind -> !bringsItsOwn(pod, kind))));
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
