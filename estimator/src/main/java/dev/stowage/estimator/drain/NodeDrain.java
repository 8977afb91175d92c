package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/** Whether one node can go. Get it from a {@link Drain}. Immutable. */
public final class NodeDrain {
    private final NodeInfo info;
    private final Utilisation utilisation;
    private final Vector<DeviceCount> devices;
    private final Vector<Assignment> moves;
    private final Vector<Obstacle> blockers;
    private final Vector<Concentration> concentrations;

    NodeDrain(
            NodeInfo info,
            DraSnapshot dra,
            Vector<Assignment> moves,
            Vector<Obstacle> blockers,
            Vector<Concentration> concentrations) {
        this.info = info;
        this.moves = moves;
        this.blockers = blockers;
        this.concentrations = concentrations;
        utilisation = Utilisation.of(info, dra);
        devices = DeviceCount.on(info, dra);
    }

    public String name() {
        return info.name();
    }

    /** The node before any drain. */
    public NodeInfo info() {
        return info;
    }

    public Utilisation utilisation() {
        return utilisation;
    }

    public Vector<DeviceCount> devices() {
        return devices;
    }

    public boolean removable() {
        return blockers.isEmpty();
    }

    /** All that keeps the node: its own reasons, then the pods that may not be evicted, then those that find no place. */
    public Vector<Obstacle> blockers() {
        return blockers;
    }

    /** The first of the {@link #blockers}. */
    public Optional<Obstacle> obstacle() {
        return blockers.headOption().toJavaOptional();
    }

    /** Where its pods go, in an order in which each passes the filters once all have left. Empty if it stays. */
    public Vector<Assignment> moves() {
        return moves;
    }

    /** The workloads that its moves leave on one node or in one zone; with the moves of the other nodes, if they go together. */
    public Vector<Concentration> concentrations() {
        return concentrations;
    }

    /** The moved pods that request neither CPU nor memory. They fit anywhere, whatever they really use. */
    public Vector<PodInfo> withoutRequests() {
        return moves.map(Assignment::pod)
                .filter(pod -> pod.shape().requests().milliCpu() == 0
                        && pod.shape().requests().memory() == 0);
    }

    /** The moved pods that the rules let go although no controller creates them again. Room is kept for them all the same. */
    public Vector<PodInfo> withoutController() {
        return moves.map(Assignment::pod).filter(pod -> pod.owner() == null);
    }

    @Override
    public String toString() {
        return name() + (removable() ? " can go" : " stays: " + blockers.mkString(", "));
    }
}
