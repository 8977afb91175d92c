package dev.stowage.controller.provider;

import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.ResourcePool;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceBuilder;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSINodeBuilder;
import io.fabric8.kubernetes.api.model.storage.CSINodeDriverBuilder;
import io.fabric8.kubernetes.api.model.storage.VolumeNodeResources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The objects that a kubelet and its drivers would create for one new node. */
record NodeObjects(String group, NodeSpec spec) {
    /** On every object, with the name of its node. It is what makes an object the provider's own. */
    static final String MACHINE_LABEL = "stowage.dev/machine";

    static final String GROUP_LABEL = "stowage.dev/node-group";

    Node node() {
        Map<String, Quantity> size = new TreeMap<>();
        spec.allocatable()
                .toMap()
                .forEach((resource, amount) ->
                        size.put(resource, new Quantity(amount + (resource.equals(Resources.CPU) ? "m" : ""))));
        Map<String, String> labels = spec.labels()
                .with(GROUP_LABEL, group)
                .with(MACHINE_LABEL, spec.name())
                .toMap();
        return new NodeBuilder()
                .withNewMetadata()
                .withName(spec.name())
                .withLabels(labels)
                .endMetadata()
                .withNewSpec()
                .withTaints(spec.taints().stream()
                        .map(taint -> new io.fabric8.kubernetes.api.model.Taint(
                                taint.effect(), taint.key(), null, taint.value()))
                        .toList())
                .endSpec()
                .withNewStatus()
                .withCapacity(size)
                .withAllocatable(size)
                .withDeclaredFeatures(spec.features())
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .withReason("CreatedFromTemplate")
                .endCondition()
                .endStatus()
                .build();
    }

    CSINode csiNode() {
        return new CSINodeBuilder()
                .withMetadata(metadata(spec.name()))
                .withNewSpec()
                .withDrivers(new TreeMap<>(spec.csiDrivers())
                        .entrySet().stream()
                                .map(driver -> {
                                    OptionalInt limit = driver.getValue().attachLimit();
                                    return new CSINodeDriverBuilder()
                                            .withName(driver.getKey())
                                            .withNodeID(spec.name())
                                            .withTopologyKeys(driver.getValue().topologyKeys())
                                            .withAllocatable(
                                                    limit.isPresent()
                                                            ? new VolumeNodeResources(limit.getAsInt())
                                                            : null)
                                            .build();
                                })
                                .toList())
                .endSpec()
                .build();
    }

    /** Each of the model's pools becomes a complete pool that is local to this node. */
    List<ResourceSlice> slices(List<ResourceSliceSpec> model) {
        Map<String, List<ResourceSliceSpec>> pools = model.stream()
                .collect(Collectors.groupingBy(
                        slice -> slice.getDriver() + "/"
                                + (slice.getPool() == null
                                        ? ""
                                        : slice.getPool().getName()),
                        TreeMap::new,
                        Collectors.toList()));
        List<ResourceSlice> slices = new ArrayList<>();
        for (List<ResourceSliceSpec> parts : pools.values()) {
            ResourcePool pool = new ResourcePool(1L, spec.name() + "/" + ordinal(slices.size()), (long) parts.size());
            for (ResourceSliceSpec part : parts) {
                slices.add(new ResourceSliceBuilder()
                        .withMetadata(metadata(spec.name() + "-" + ordinal(slices.size())))
                        .withNewSpecLike(part)
                        .withNodeName(spec.name())
                        .withAllNodes(null)
                        .withNodeSelector(null)
                        .withPerDeviceNodeSelection(null)
                        .withPool(pool)
                        .endSpec()
                        .build());
            }
        }
        return slices;
    }

    /** The allocator takes pools and slices in the order of their names. */
    private static String ordinal(int number) {
        return String.format(Locale.ROOT, "%03d", number);
    }

    private ObjectMeta metadata(String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .addToLabels(MACHINE_LABEL, spec.name())
                .build();
    }
}
