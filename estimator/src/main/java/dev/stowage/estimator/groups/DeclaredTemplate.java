package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.StrictFields;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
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

    static DeclaredTemplate of(Object value) {
        StrictFields fields = StrictFields.of(value, "node", "resourceSlices", "csiNode");
        return new DeclaredTemplate(
                fields.get("node", DeclaredTemplate::node),
                fields.list("resourceSlices", slice -> new DeviceConverter().slice(slice(slice))),
                fields.get(
                        "csiNode",
                        csiNode -> StorageConverter.drivers(DumpReader.bind(object(csiNode), CSINode.class))));
    }

    private static Object object(Object value) {
        StrictFields.of(value, "apiVersion", "kind", "metadata", "spec", "status");
        return value;
    }

    /** A node may have fields of a newer Kubernetes, so only one that looks like a slip for a field that matters is refused. */
    private static void refuseMisspelt(Object node, String part, String... used) {
        for (Object field :
                StrictFields.mapping(StrictFields.mapping(node).get(part)).keySet()) {
            String name = String.valueOf(field);
            String hint = List.of(used).contains(name) ? "" : Suggestions.didYouMean(name, List.of(used));
            if (!hint.isEmpty()) {
                throw new InputException("unknown field" + hint).inField(part + "." + name);
            }
        }
    }

    private static ResourceSlice slice(Object value) {
        Map<String, Object> object = new HashMap<>(Map.of("apiVersion", "resource.k8s.io/v1"));
        StrictFields.mapping(object(value)).forEach((key, field) -> object.put(String.valueOf(key), field));
        object.put("kind", "ResourceSlice");
        return (ResourceSlice) DumpReader.bind(object)
                .orElseThrow(() ->
                        new InputException("must be resource.k8s.io/v1, v1beta2 or v1beta1").inField("apiVersion"));
    }

    private static NodeSpec node(Object value) {
        Node node = DumpReader.bind(object(value), Node.class);
        refuseMisspelt(value, "metadata", "labels", "annotations");
        refuseMisspelt(value, "spec", "taints");
        refuseMisspelt(value, "status", "allocatable", "capacity", "declaredFeatures");
        var status = Fields.required("status", node.getStatus());
        Map<String, io.fabric8.kubernetes.api.model.Quantity> size = new HashMap<>(Fields.map(
                Fields.map(status.getAllocatable()).isEmpty() ? status.getCapacity() : status.getAllocatable()));
        if (size.isEmpty()) {
            throw new InputException("is required").inField("status.allocatable");
        }
        size.putIfAbsent(Resources.PODS, new io.fabric8.kubernetes.api.model.Quantity(DEFAULT_PODS));
        status.setAllocatable(size);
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
            Map<String, String> labels = membership.toMap();
            labels.putAll(node.get().labels().toMap());
            NodeSpec spec = node.get().plannedCopy(Blueprint.NAME, Labels.of(labels));
            blueprints = List.of(
                    derived.isEmpty()
                            ? new Blueprint(spec, List.of(), List.of())
                            : derived.get(0)
                                    .withSpec(spec.withCsiDrivers(
                                            derived.get(0).spec().csiDrivers())));
        }
        return blueprints.stream()
                .map(blueprint -> blueprint.withSlices(slices.orElse(blueprint.slices())))
                .map(blueprint -> blueprint.withSpec(blueprint
                        .spec()
                        .withCsiDrivers(csiDrivers.orElse(blueprint.spec().csiDrivers()))))
                .toList();
    }

    /** How the template differs from a typical member. */
    List<String> disagreements(Blueprint member) {
        List<String> found = new ArrayList<>();
        node.ifPresent(declared -> {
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
