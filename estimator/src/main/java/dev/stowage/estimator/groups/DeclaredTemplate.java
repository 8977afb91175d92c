package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.MachineSize;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The {@code template} of a NodeGroup object. Each part that it leaves out is taken from the members. */
record DeclaredTemplate(
        Optional<NodeSpec> node, Optional<List<SliceInfo>> slices, Optional<Map<String, NodeCsiDriver>> csiDrivers) {
    static final DeclaredTemplate NONE = new DeclaredTemplate(Optional.empty(), Optional.empty(), Optional.empty());

    /** The kubelet's default. */
    private static final String DEFAULT_PODS = "110";

    /** Members of one instance type differ a little in memory, and a cloud's description of them a little more. */
    private static final double TOLERANCE = 0.02;

    /** In a group that has instance types, the node need not state its size. */
    static DeclaredTemplate of(Object value, boolean isTyped, LifeCycleTaints taints) {
        StrictFields fields = StrictFields.of(value, "node", "resourceSlices", "csiNode");
        return new DeclaredTemplate(
                fields.get("node", node -> node(node, isTyped))
                        .map(node -> node.withTaints(taints.lasting(node.taints()))),
                fields.list("resourceSlices", slice -> new DeviceConverter().slice(slice(slice))),
                fields.get(
                        "csiNode",
                        csiNode -> StorageConverter.drivers(DumpReader.bind(object(csiNode), CSINode.class))));
    }

    private static Object object(Object value) {
        StrictFields.of(value, "apiVersion", "kind", "metadata", "spec", "status");
        return value;
    }

    private static ResourceSlice slice(Object value) {
        Map<String, Object> object = new HashMap<>(Map.of("apiVersion", "resource.k8s.io/v1"));
        StrictFields.mapping(object(value)).forEach((key, field) -> object.put(String.valueOf(key), field));
        object.put("kind", "ResourceSlice");
        return (ResourceSlice) DumpReader.bind(object)
                .orElseThrow(() ->
                        new InputException("must be resource.k8s.io/v1, v1beta2 or v1beta1").inField("apiVersion"));
    }

    private static NodeSpec node(Object value, boolean isTyped) {
        Node node = DumpReader.bind(object(value), Node.class);
        StrictFields parts = StrictFields.open(value);
        parts.child("metadata", "labels", "annotations");
        parts.child("spec", "taints");
        parts.child("status", "allocatable", "capacity", "declaredFeatures");
        if (!isTyped) {
            var status = Fields.required("status", node.getStatus());
            Map<String, Quantity> size = new HashMap<>(Fields.map(
                    Fields.map(status.getAllocatable()).isEmpty() ? status.getCapacity() : status.getAllocatable()));
            if (size.isEmpty()) {
                throw new InputException("is required").inField("status.allocatable");
            }
            size.putIfAbsent(Resources.PODS, new Quantity(DEFAULT_PODS));
            status.setAllocatable(size);
        }
        node.setMetadata(Objects.requireNonNullElseGet(node.getMetadata(), ObjectMeta::new));
        node.getMetadata().setName(Blueprint.NAME);
        NodeSpec spec = new CoreConverter().node(node);
        return spec.plannedCopy(Blueprint.NAME, spec.labels().with(Labels.HOSTNAME, Blueprint.NAME));
    }

    /**
     * @param derived the blueprints that the members give, if there are any members
     * @param membership the labels that make a node a member, which a new one has too
     */
    List<Blueprint> complete(List<Blueprint> derived, Labels membership) {
        List<Blueprint> blueprints = derived;
        if (node.isPresent()) {
            Blueprint member = derived.isEmpty() ? Blueprint.BLANK : derived.get(0);
            blueprints = List.of(
                    member.withSpec(node.get().withCsiDrivers(member.spec().csiDrivers()))
                            .withLabels(NodeLabels.merge(membership, node.get().labels())));
        }
        return blueprints.stream()
                .map(blueprint -> blueprint.withSlices(slices.orElse(blueprint.slices())))
                .map(blueprint -> blueprint.withSpec(blueprint
                        .spec()
                        .withCsiDrivers(csiDrivers.orElse(blueprint.spec().csiDrivers()))))
                .toList();
    }

    Optional<String> zone() {
        return node.map(declared -> declared.labels().get(Labels.ZONE));
    }

    /** A member, or a blank node, with the stated labels and taints, for an instance type to complete. */
    Blueprint beneathType(Blueprint member, Labels membership) {
        Labels labels = NodeLabels.merge(member.labels(), membership);
        if (node.isEmpty()) {
            return member.withLabels(labels);
        }
        Labels kept = zone().isPresent() ? labels.retain(key -> !key.contains("zone")) : labels;
        NodeSpec spec = node.get().taints().isEmpty()
                ? member.spec()
                : member.spec().withTaints(node.get().taints());
        return member.withSpec(spec)
                .withLabels(NodeLabels.merge(kept, node.get().labels()));
    }

    /** An instance type's node, with whatever the template states in place of the catalogue's. */
    Blueprint aboveType(Blueprint typed) {
        if (equals(NONE)) {
            return typed;
        }
        NodeSpec.Builder spec = typed.spec().toBuilder()
                .csiDrivers(csiDrivers.orElse(typed.spec().csiDrivers()));
        node.ifPresent(declared -> {
            Map<String, Long> amounts = typed.spec().allocatable().toMap();
            amounts.putAll(declared.allocatable().toMap());
            spec.allocatable(MachineSize.resources(amounts))
                    .labels(NodeLabels.merge(
                            typed.labels(),
                            declared.labels()
                                    .retain(key -> !NodeLabels.stable(key).equals(NodeLabels.INSTANCE_TYPE))));
        });
        return typed.withSpec(spec.build()).withSlices(slices.orElse(typed.slices()));
    }

    /** How the template differs from a typical member. */
    List<String> disagreements(Blueprint member) {
        List<String> found = new ArrayList<>();
        node.filter(declared -> declared.allocatable().milliCpu() > 0).ifPresent(declared -> {
            Set<String> resources = new TreeSet<>(declared.allocatable().toMap().keySet());
            member.spec().allocatable().toMap().keySet().stream()
                    .filter(name -> name.contains("/") || name.equals(Resources.CPU) || name.equals(Resources.MEMORY))
                    .forEach(resources::add);
            for (String resource : resources) {
                long stated = declared.allocatable().get(resource);
                long real = member.spec().allocatable().get(resource);
                if (Math.abs(stated - real) > TOLERANCE * (double) real) {
                    found.add(Resources.format(resource, stated) + " " + resource + " where they have "
                            + Resources.format(resource, real));
                }
            }
            if (!Set.copyOf(declared.taints()).equals(Set.copyOf(member.spec().taints()))) {
                found.add("the taints " + declared.taints() + " where they have "
                        + member.spec().taints());
            }
            declared.labels().toMap().forEach((key, value) -> {
                String real = member.spec().labels().get(key);
                if (real != null && !real.equals(value) && !key.endsWith("/zone")) {
                    found.add(key + "=" + value + " where they have " + real);
                }
            });
        });
        slices.filter(declared -> devices(declared) != devices(member.slices()))
                .ifPresent(declared -> found.add(
                        Phrases.count(devices(declared), "device") + " where they have " + devices(member.slices())));
        return found;
    }

    private static int devices(List<SliceInfo> slices) {
        return SliceInfo.copiesFor(slices, Blueprint.NAME).stream()
                .mapToInt(SliceInfo::deviceCount)
                .sum();
    }
}
