package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prices a node by its labels. An instance gathers what an answer must say about the prices that it has seen. */
final class NodePrices {
    private final Set<Cloud> listed = EnumSet.noneOf(Cloud.class);
    private final SortedSet<String> unpriced = new TreeSet<>();
    private boolean spotAsOnDemand;
    private boolean windows;

    /** Spot never costs more than on demand, so that is the price of a spot node whose own is not known. */
    static Optional<BigDecimal> of(InstanceType type, Function<String, @Nullable String> labels, NodeSpec node) {
        return hasAttachedGpus(type, node)
                ? Optional.empty()
                : spot(type, labels).or(type::onDemandPrice);
    }

    private static Optional<BigDecimal> spot(InstanceType type, Function<String, @Nullable String> labels) {
        return isSpot(labels) ? type.spotPrice(Fields.text(labels.apply(Labels.ZONE))) : Optional.empty();
    }

    private static boolean isSpot(Function<String, @Nullable String> labels) {
        return NodeLabels.capacityType(labels).filter(NodeLabels.SPOT::equals).isPresent();
    }

    /** Google attaches GPUs to its N1 types, and bills them apart. */
    private static boolean hasAttachedGpus(InstanceType type, NodeSpec node) {
        return node.labels().has(NodeLabels.GKE_ACCELERATOR) && type.name().startsWith("n1-") && type.gpus() == 0;
    }

    void see(Optional<InstanceType> type, Function<String, @Nullable String> labels, NodeSpec node) {
        if (type.flatMap(known -> of(known, labels, node)).isEmpty()) {
            String gpus = type.filter(known -> hasAttachedGpus(known, node)).isPresent() ? " with attached GPUs" : "";
            NodeLabels.instanceType(labels).ifPresent(name -> unpriced.add(name + gpus));
            return;
        }
        windows |= "windows".equals(labels.apply(NodeLabels.OS));
        if (spot(type.orElseThrow(), labels).isEmpty()) {
            spotAsOnDemand |= isSpot(labels);
            type.filter(InstanceType::hasListPrice).flatMap(InstanceType::cloud).ifPresent(listed::add);
        }
    }

    List<String> notes() {
        List<String> clauses = new ArrayList<>();
        if (!listed.isEmpty()) {
            clauses.add("prices are the list prices of "
                    + listed.stream().map(Cloud::priceList).collect(Collectors.joining(" and ")));
        }
        if (spotAsOnDemand) {
            clauses.add("spot nodes count at the on-demand price"
                    + (listed.isEmpty() ? " where no spot price is known" : ""));
        }
        List<String> notes = new ArrayList<>();
        if (!clauses.isEmpty()) {
            notes.add(String.join(", and ", clauses) + "; give your own with --catalogue");
        }
        if (windows) {
            notes.add(
                    "Windows nodes count at the price for Linux, without their licence; give their group a pricePerHour");
        }
        if (!unpriced.isEmpty()) {
            notes.add(
                    "the catalogue has no price for " + Phrases.list(List.copyOf(unpriced))
                            + ", so the cost of such nodes is unknown; add them with --catalogue, or give their group a pricePerHour");
        }
        return notes;
    }
}
