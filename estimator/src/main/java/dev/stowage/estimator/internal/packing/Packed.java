package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The outcome of a {@link Packing}. It holds on to the final state of the new nodes, so it outlives the fork. */
public final class Packed {
    private final List<NodeInfo> nodes;
    private final List<List<PodInfo>> podsByNode;
    private final List<Assignment> placements;
    private final DraSnapshot dra;
    private final int[] placedByClass;
    private final int lowerBound;
    private final Leftovers left;

    Packed(
            List<NodeInfo> nodes,
            List<List<PodInfo>> podsByNode,
            List<Assignment> placements,
            DraSnapshot dra,
            int[] placedByClass,
            int lowerBound,
            Leftovers left) {
        this.nodes = nodes;
        this.podsByNode = podsByNode;
        this.placements = placements;
        this.dra = dra;
        this.placedByClass = placedByClass;
        this.lowerBound = lowerBound;
        this.left = left;
    }

    /** The best first: more pods of the highest priority, then of the next, and so on; then fewer nodes. */
    public static Comparator<Packed> bestFirst(List<PodClass> classes) {
        Comparator<Packed> byPods = (a, b) -> {
            NavigableMap<Integer, Integer> lead = new TreeMap<>();
            for (int i = 0; i < classes.size(); i++) {
                lead.merge(classes.get(i).sample().priority(), b.placedByClass[i] - a.placedByClass[i], Integer::sum);
            }
            return lead.descendingMap().values().stream()
                    .filter(difference -> difference != 0)
                    .findFirst()
                    .orElse(0);
        };
        return byPods.thenComparingInt(Packed::nodes);
    }

    /** This packing, with a bound that was proven another way if that is higher. */
    public Packed withLowerBound(int proven) {
        return new Packed(nodes, podsByNode, placements, dra, placedByClass, Math.max(lowerBound, proven), left);
    }

    public int nodes() {
        return nodes.size();
    }

    public int placed() {
        return placements.size();
    }

    public int[] placedByClass() {
        return placedByClass.clone();
    }

    public int lowerBound() {
        return lowerBound;
    }

    public Leftovers left() {
        return left;
    }

    public Vector<Assignment> placements() {
        return Vector.ofAll(placements);
    }

    public Vector<NewNode> newNodes() {
        return Vector.tabulate(
                nodes.size(),
                i -> new NewNode(nodes.get(i), Vector.ofAll(podsByNode.get(i)), DeviceCount.on(nodes.get(i), dra)));
    }
}
