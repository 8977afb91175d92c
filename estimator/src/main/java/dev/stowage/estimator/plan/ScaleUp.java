package dev.stowage.estimator.plan;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.NodeGroup;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** The nodes to add to one group. Never empty. */
public record ScaleUp(NodeGroup group, Vector<NewNode> newNodes) {
    public int nodes() {
        return newNodes.size();
    }

    /** Empty if one of the nodes has no price. */
    public Optional<BigDecimal> costPerHour() {
        return NewNode.costPerHour(newNodes);
    }
}
