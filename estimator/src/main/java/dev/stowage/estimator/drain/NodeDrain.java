package dev.stowage.estimator.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * Whether one node can go.
 *
 * @param info the node before any drain
 * @param moves where its pods go, in an order in which each passes the filters once all have left; empty if it stays
 */
public record NodeDrain(
        NodeInfo info,
        Utilisation utilisation,
        Vector<DeviceCount> devices,
        Vector<Assignment> moves,
        Optional<Obstacle> obstacle) {
    public String name() {
        return info.name();
    }

    public boolean removable() {
        return obstacle.isEmpty();
    }
}
