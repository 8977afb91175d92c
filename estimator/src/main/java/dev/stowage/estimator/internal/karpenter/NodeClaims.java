package dev.stowage.estimator.internal.karpenter;

import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.internal.convert.Timestamps;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.vavr.Lazy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the machines that Karpenter has launched, and that have no Node yet. */
public final class NodeClaims {
    private static final Taint NOT_READY = new Taint("node.kubernetes.io/not-ready", "", Taint.NO_SCHEDULE);

    private NodeClaims() {}

    /** Each as a node that is not ready, under its claim's name. A claim that is not launched holds no machine, so its pods are planned afresh. */
    public static List<NodeSpec> launchedIn(Cluster cluster) {
        List<NodeSpec> launched = new ArrayList<>();
        Lazy<Set<String>> joined = Lazy.of(() -> cluster.state().nodes().stream()
                .flatMap(node -> Stream.of(node.name(), node.spec().providerId()))
                .filter(mark -> !mark.isEmpty())
                .collect(Collectors.toSet()));
        for (Declaration claim : cluster.declarations("NodeClaim")) {
            claim.convert(object -> machine(claim.name(), object, joined.get())).ifPresent(launched::add);
        }
        return launched;
    }

    /** {@code joined} has the names and provider IDs of the nodes in the input. */
    private static Optional<NodeSpec> machine(String name, GenericKubernetesResource object, Set<String> joined) {
        StrictFields fields = StrictFields.open(object.getAdditionalProperties());
        StrictFields status = fields.child("status");
        Labels labels = Metadata.labels(object.getMetadata().getLabels());
        boolean launched =
                !status.text("providerID").isEmpty() || NodePoolSpec.hasCondition(status, "Launched", "True");
        // Nodes and claims are listed one after the other, so either may be the first to show that the node has joined.
        // An initialised claim whose node is not in the input has lost it again.
        boolean arrived = joined.contains(status.text("providerID"))
                || joined.contains(status.text("nodeName"))
                || NodePoolSpec.hasCondition(status, "Initialized", "True");
        if (!launched || arrived || object.getMetadata().getDeletionTimestamp() != null) {
            return Optional.empty();
        }
        Resources allocatable = Resources.of(status.entries("allocatable", NodePoolSpec::quantity));
        Resources capacity = Resources.of(status.entries("capacity", NodePoolSpec::quantity));
        return Optional.of(NodeSpec.named(name)
                .labels(NodeLabels.underBothNames(
                        labels.with(Labels.HOSTNAME, name).toMap()))
                .taints(Stream.concat(
                                NodePoolSpec.taints(fields.child("spec"), "taints").stream(), Stream.of(NOT_READY))
                        .toList())
                .ready(false)
                .allocatable(allocatable)
                .capacity(capacity)
                .createdAt(Fields.in(
                        "metadata.creationTimestamp",
                        () -> Timestamps.parse(object.getMetadata().getCreationTimestamp())))
                .build());
    }
}
