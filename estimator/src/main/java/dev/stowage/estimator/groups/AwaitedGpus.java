package dev.stowage.estimator.groups;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.estimator.internal.machines.MachineSize;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.estimator.internal.machines.NodeSetup;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The GPUs of a group that has just grown from zero. Its members show none until their driver is installed, so only
 * their labels tell. An older member without GPUs shows that the group's nodes never offer any.
 */
final class AwaitedGpus {
    private AwaitedGpus() {}

    /** The typical member, with the GPUs that it is about to show. */
    static Blueprint addedTo(Blueprint typical, List<NodeInfo> members, MachineMaker machines) {
        NodeSpec spec = typical.spec();
        if (!Accelerators.in(spec.allocatable()).isEmpty() || !typical.slices().isEmpty()) {
            return typical;
        }
        Resources gpus = MachineSize.resources(promisedBy(spec.labels(), machines));
        return gpus.equals(Resources.NONE)
                        || !members.stream()
                                .allMatch(node -> isNew(node, machines.cluster().now()))
                ? typical
                : typical.withSpec(spec.toBuilder()
                        .allocatable(spec.allocatable().plus(gpus))
                        .capacity(spec.capacity().plus(gpus))
                        .build());
    }

    private static Map<String, Long> promisedBy(Labels labels, MachineMaker machines) {
        Map<String, Long> ofType = machines.typeOf(labels)
                .map(type -> Accelerators.in(
                        new MachineSize(type, type.cloud().orElse(Cloud.AWS), NodeSetup.DEFAULT, Optional.empty())
                                .capacity()))
                .orElseGet(Collections::emptySortedMap);
        if (!ofType.isEmpty() || !labels.has(NodeLabels.GKE_ACCELERATOR)) {
            return ofType;
        }
        String count = Objects.requireNonNullElse(labels.get(NodeLabels.GKE_ACCELERATOR + "-count"), "");
        return Map.of("nvidia.com/gpu", count.matches("\\d{1,2}") ? Long.parseLong(count) : 1);
    }

    private static boolean isNew(NodeInfo node, Optional<Instant> now) {
        return Accelerators.in(node.requested()).isEmpty()
                && node.spec()
                        .createdAt()
                        .flatMap(created ->
                                now.map(created.plus(Settings.defaults().provisionTime())::isAfter))
                        .orElse(false);
    }
}
