package dev.stowage.estimator.optimize;

import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import io.vavr.collection.Seq;
import java.math.BigDecimal;
import java.util.Optional;

/** A node of the input, or one that a step adds. */
public final class PricedNode {
    private final NodeSpec spec;
    private final Optional<String> group;
    private final Optional<BigDecimal> price;

    PricedNode(NodeSpec spec, Optional<String> group, Optional<BigDecimal> price) {
        this.spec = spec;
        this.group = group;
        this.price = price;
    }

    /** What those of the nodes cost whose price is known. */
    static BigDecimal costOf(Seq<PricedNode> nodes) {
        return nodes.toJavaStream().flatMap(node -> node.price.stream()).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    public String name() {
        return spec.name();
    }

    public NodeSpec spec() {
        return spec;
    }

    public Optional<String> group() {
        return group;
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

    /** Empty if it is not known. A node that a step adds or removes always has one. */
    public Optional<BigDecimal> pricePerHour() {
        return price;
    }

    @Override
    public String toString() {
        return name();
    }
}
