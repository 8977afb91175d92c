package dev.stowage.estimator.optimize;

import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Seq;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * A node of the input, or one that a step adds.
 *
 * @param pricePerHour empty if it is not known; a node that a step adds or removes always has one
 */
public record PricedNode(NodeSpec spec, Optional<String> group, Optional<BigDecimal> pricePerHour) {
    /** What those of the nodes cost in an hour whose price is known. */
    public static BigDecimal costOf(Seq<PricedNode> nodes) {
        return nodes.toJavaStream()
                .flatMap(node -> node.pricePerHour.stream())
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    public String name() {
        return spec.name();
    }

    public Optional<String> instanceType() {
        return NodeLabels.instanceType(spec.labels()::get);
    }

    public Optional<String> zone() {
        return Optional.ofNullable(spec.labels().get(Labels.ZONE));
    }

    public Optional<String> capacityType() {
        return NodeLabels.capacityType(spec.labels()::get);
    }

    @Override
    public String toString() {
        return name();
    }
}
