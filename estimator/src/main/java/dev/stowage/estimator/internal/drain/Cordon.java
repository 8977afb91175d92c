package dev.stowage.estimator.internal.drain;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Taint;
import io.vavr.collection.Vector;
import java.util.List;

/**
 * Marks a node as draining, with the Cluster Autoscaler's taint. The node stays in the snapshot, so it still counts in a
 * spread, and a fork's revert takes the mark back.
 */
public final class Cordon {
    private static final Taint DRAINING = new Taint("ToBeDeletedByClusterAutoscaler", "", Taint.NO_SCHEDULE);

    private Cordon() {}

    public static void put(ClusterSnapshot snapshot, String name) {
        NodeSpec spec = snapshot.nodeInfo(name).spec();
        if (!isOn(spec)) {
            snapshot.updateNode(
                    spec.withTaints(Vector.ofAll(spec.taints()).append(DRAINING).toJavaList()));
        }
    }

    /** Whether the node may take moved pods. A pod that tolerates every taint would only be evicted again from a draining one. */
    public static boolean isOpen(NodeInfo node) {
        return node.spec().ready() && !isOn(node.spec());
    }

    private static boolean isOn(NodeSpec node) {
        List<Taint> taints = node.taints();
        for (int i = 0; i < taints.size(); i++) {
            if (taints.get(i).key().equals(DRAINING.key())) {
                return true;
            }
        }
        return false;
    }
}
