package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.internal.packing.Packer;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Offers a pod first to the nodes on which it takes what would otherwise be left over: a pod that is heavy on memory goes
 * where CPU runs out first. Among equals the fullest comes first, and so large gaps are kept for large pods.
 */
final class ShapeFit {
    /** What a node has free, in CPU and in memory, each counted in pods of the average size. */
    private record Room(String node, double cpu, double memory) {
        double usable() {
            return Math.min(cpu, memory);
        }
    }

    private final Packer packer;
    private final ClusterSnapshot snapshot;
    private final List<NodeInfo> nodes;
    private final double usualCpu;
    private final double usualMemory;

    ShapeFit(Packer packer, ClusterSnapshot snapshot, List<NodeInfo> nodes, List<PodInfo> pods) {
        this.packer = packer;
        this.snapshot = snapshot;
        this.nodes = nodes;
        usualCpu = 1
                + pods.stream()
                        .mapToLong(pod -> pod.shape().requests().milliCpu())
                        .average()
                        .orElse(0);
        usualMemory = 1
                + pods.stream()
                        .mapToLong(pod -> pod.shape().requests().memory())
                        .average()
                        .orElse(0);
    }

    Optional<String> place(PodInfo pod) {
        double cpu = (double) pod.shape().requests().milliCpu() / usualCpu;
        double memory = (double) pod.shape().requests().memory() / usualMemory;
        return nodes.stream()
                .map(node -> roomOn(snapshot.nodeInfo(node.name())))
                .filter(room -> room.cpu() >= cpu && room.memory() >= memory)
                .sorted(Comparator.<Room>comparingLong(room ->
                                Math.round(100 * (room.usable() - Math.min(room.cpu() - cpu, room.memory() - memory))))
                        .thenComparingDouble(Room::usable))
                .map(Room::node)
                .filter(node -> packer.placeOn(pod, node).fits())
                .findFirst();
    }

    private Room roomOn(NodeInfo node) {
        return new Room(
                node.name(),
                (double) node.free(Resources.CPU) / usualCpu,
                (double) node.free(Resources.MEMORY) / usualMemory);
    }
}
