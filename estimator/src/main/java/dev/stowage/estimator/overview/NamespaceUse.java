package dev.stowage.estimator.overview;

import dev.stowage.snapshot.model.Resources;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/** What a namespace's pods hold, of one node or of the cluster. */
public final class NamespaceUse {
    private final String namespace;
    private final int pods;
    private final Resources requested;
    private final double gpus;
    private final Optional<BigDecimal> costPerHour;

    NamespaceUse(String namespace, int pods, Resources requested, double gpus, Optional<BigDecimal> costPerHour) {
        this.namespace = namespace;
        this.pods = pods;
        this.requested = requested;
        this.gpus = gpus;
        this.costPerHour = costPerHour;
    }

    public String namespace() {
        return namespace;
    }

    public int pods() {
        return pods;
    }

    public Resources requested() {
        return requested;
    }

    /** In whole cards. A MIG device, or a card that it shares, counts as a part of one. */
    public double gpus() {
        return gpus;
    }

    /** Its part of the nodes whose price is known. Empty if it runs on none of those. */
    public Optional<BigDecimal> costPerHour() {
        return costPerHour;
    }

    NamespaceUse plus(NamespaceUse other) {
        return new NamespaceUse(
                namespace,
                pods + other.pods,
                requested.plus(other.requested),
                gpus + other.gpus,
                Stream.concat(costPerHour.stream(), other.costPerHour.stream()).reduce(BigDecimal::add));
    }
}
