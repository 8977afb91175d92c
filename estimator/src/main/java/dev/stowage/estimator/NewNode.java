package dev.stowage.estimator;

import dev.stowage.estimator.groups.Offering;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * A node to add.
 *
 * @param info the node as it would be, with its DaemonSet pods too
 * @param offering what to buy, and at what price
 * @param pods the pending pods that it takes
 * @param wave counted from 1: a wave is added once the scheduler has settled on the one before
 */
public record NewNode(NodeInfo info, Offering offering, Vector<PodInfo> pods, Vector<DeviceCount> devices, int wave) {
    public String name() {
        return info.name();
    }

    public Optional<String> zone() {
        return offering.zone();
    }

    /** What the nodes cost together in an hour. Empty if one of them has no price. */
    public static Optional<BigDecimal> costPerHour(Seq<NewNode> nodes) {
        return nodes.foldLeft(
                Optional.of(BigDecimal.ZERO),
                (sum, node) -> sum.flatMap(known -> node.offering.pricePerHour().map(known::add)));
    }
}
