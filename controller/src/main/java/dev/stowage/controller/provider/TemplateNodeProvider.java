package dev.stowage.controller.provider;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.model.Labels;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A provider for test clusters without kubelets: a machine is a Node, a CSINode and ResourceSlices made from the template. It
 * belongs to one thread.
 *
 * <p>The Node is created last and deleted first, so a crash leaves no node half made. What it does leave, objects without a
 * Node, is removed before the next process creates or deletes anything.
 */
public final class TemplateNodeProvider implements NodeProvider {
    /** A node's name is also the value of a label, which has at most 63 characters. */
    private static final int LONGEST_PREFIX = 54;

    private final KubernetesClient client;
    private final Map<String, JsonNode> declaredSlices = new HashMap<>();
    private boolean tidy;

    /** The declarations have the slices of templates in full. Those of any other template are copied from a member's. */
    public TemplateNodeProvider(KubernetesClient client, List<Declaration> nodeGroups) {
        this.client = client;
        for (Declaration group : nodeGroups) {
            JsonNode slices = JsonMapper.shared()
                    .valueToTree(group.object().getAdditionalProperties())
                    .at("/spec/template/resourceSlices");
            if (slices.isArray()) {
                declaredSlices.put(group.name(), slices);
            }
        }
    }

    @Override
    public List<Machine> machines() {
        return client.nodes().withLabel(NodeObjects.MACHINE_LABEL).list().getItems().stream()
                .filter(node -> node.getMetadata().getName().equals(machineOf(node)))
                .map(TemplateNodeProvider::machine)
                .toList();
    }

    private static Machine machine(Node node) {
        ObjectMeta metadata = node.getMetadata();
        return new Machine(
                metadata.getName(),
                metadata.getLabels().getOrDefault(NodeObjects.GROUP_LABEL, ""),
                Optional.ofNullable(metadata.getLabels().get(Labels.ZONE)),
                Instant.parse(metadata.getCreationTimestamp()));
    }

    @Override
    public Machine create(NodeGroup group, NodeTemplate template) {
        String prefix = group.name().substring(0, Math.min(group.name().length(), LONGEST_PREFIX));
        String name = prefix + "-" + UUID.randomUUID().toString().substring(0, 8);
        NodeObjects objects =
                new NodeObjects(group.name(), template.emptyNode(name).spec());
        List<ResourceSlice> slices = objects.slices(modelSlices(group, template));
        sweepUnlessTidy();
        tidy = false;
        slices.forEach(this::createOnce);
        createOnce(objects.csiNode());
        Node node = createOnce(objects.node());
        tidy = true;
        return machine(node);
    }

    /** The client repeats a request whose answer was lost, and then finds what it has created itself. */
    private <T extends HasMetadata> T createOnce(T object) {
        try {
            return client.resource(object).create();
        } catch (KubernetesClientException refusal) {
            if (refusal.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw refusal;
            }
            return client.resource(object).require();
        }
    }

    private List<ResourceSliceSpec> modelSlices(NodeGroup group, NodeTemplate template) {
        JsonNode declared = declaredSlices.get(group.name());
        if (declared != null) {
            return declared.valueStream()
                    .map(TemplateNodeProvider::declaredSlice)
                    .toList();
        }
        return template.slices().stream()
                .filter(slice -> template.slices().stream()
                        .noneMatch(
                                other -> other.pool().equals(slice.pool()) && other.generation() > slice.generation()))
                .map(slice -> client.resources(ResourceSlice.class)
                        .withName(slice.name())
                        .require()
                        .getSpec())
                .toList();
    }

    private static ResourceSliceSpec declaredSlice(JsonNode slice) {
        Map<String, Object> object = Map.of(
                "apiVersion",
                slice.path("apiVersion").asString("resource.k8s.io/v1"),
                "kind",
                "ResourceSlice",
                "spec",
                JsonMapper.shared().treeToValue(slice.path("spec"), Object.class));
        return ((ResourceSlice) DumpReader.bind(object).orElseThrow()).getSpec();
    }

    @Override
    public void delete(Machine machine) {
        sweepUnlessTidy();
        Node node = client.nodes().withName(machine.nodeName()).get();
        if (node != null && !machine.nodeName().equals(machineOf(node))) {
            throw new IllegalArgumentException("node " + machine.nodeName() + " was not created by this provider");
        }
        tidy = false;
        client.nodes().withName(machine.nodeName()).delete();
        parts(NodeObjects.MACHINE_LABEL + "=" + machine.nodeName())
                .forEach(part -> client.resource(part).delete());
        tidy = true;
    }

    private void sweepUnlessTidy() {
        if (!tidy) {
            List<HasMetadata> parts = parts(NodeObjects.MACHINE_LABEL);
            Set<String> nodes = machines().stream().map(Machine::nodeName).collect(Collectors.toSet());
            parts.stream()
                    .filter(part -> !nodes.contains(machineOf(part))
                            && client.nodes().withName(machineOf(part)).get() == null)
                    .forEach(part -> client.resource(part).delete());
            tidy = true;
        }
    }

    private List<HasMetadata> parts(String selector) {
        List<HasMetadata> parts = new ArrayList<>(client.resources(CSINode.class)
                .withLabelSelector(selector)
                .list()
                .getItems());
        if (client.getApiResources(HasMetadata.getApiVersion(ResourceSlice.class)) != null) {
            parts.addAll(client.resources(ResourceSlice.class)
                    .withLabelSelector(selector)
                    .list()
                    .getItems());
        }
        return parts;
    }

    private static String machineOf(HasMetadata object) {
        return object.getMetadata().getLabels().getOrDefault(NodeObjects.MACHINE_LABEL, "");
    }
}
