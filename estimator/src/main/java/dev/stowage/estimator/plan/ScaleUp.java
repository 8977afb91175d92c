package dev.stowage.estimator.plan;

import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/** The nodes to add to one group. Never empty. */
public record ScaleUp(NodeGroup group, Vector<NewNode> newNodes) {
    public int nodes() {
        return newNodes.size();
    }

    /** Empty if the group has no price. */
    public Optional<BigDecimal> costPerHour() {
        return group.pricePerHour().map(price -> price.multiply(BigDecimal.valueOf(nodes())));
    }

    /** The template that one of the new nodes is made from. */
    public NodeTemplate templateOf(NewNode node) {
        return group.templates()
                .find(template -> template.zone().equals(node.zone()))
                .get();
    }
}
