package dev.stowage.testdata;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds a ready node, by default with 4 CPUs, 16Gi and room for 110 pods; or a NodeGroup with such a template. */
public final class Nodes {
    private final String name;
    private final Map<String, String> labels = new TreeMap<>();
    private final Map<String, String> allocatable = new TreeMap<>(Map.of("cpu", "4", "memory", "16Gi", "pods", "110"));
    private final List<String> taints = new ArrayList<>();
    private boolean cordoned;
    private boolean ready = true;

    private Nodes(String name) {
        this.name = name;
    }

    public static Nodes node(String name) {
        return new Nodes(name);
    }

    public Nodes label(String key, String value) {
        labels.put(key, value);
        return this;
    }

    public Nodes zone(String zone) {
        return label(Pods.ZONE, zone);
    }

    /** A member of the pool of that name. */
    public Nodes pool(String pool) {
        return label("eks.amazonaws.com/nodegroup", pool);
    }

    public Nodes cpu(String amount) {
        return has("cpu", amount);
    }

    public Nodes has(String resource, String amount) {
        allocatable.put(resource, amount);
        return this;
    }

    /** An {@code m5.4xlarge} as EKS reports it, in the zone of us-east-1 whose turn it is. */
    public Nodes onAws(int turn) {
        return zone("us-east-1" + "abc".charAt(turn % 3))
                .label("node.kubernetes.io/instance-type", "m5.4xlarge")
                .label("kubernetes.io/arch", "amd64")
                .cpu("15890m")
                .has("memory", "58Gi");
    }

    /** A NoSchedule taint. */
    public Nodes tainted(String key) {
        taints.add(key);
        return this;
    }

    public Nodes cordoned() {
        cordoned = true;
        return this;
    }

    /** Registered, but not ready yet. */
    public Nodes starting() {
        ready = false;
        return tainted("node.kubernetes.io/not-ready");
    }

    public Node build() {
        NodeBuilder node = new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid(name)
                .addToLabels(labels)
                .addToLabels(Pods.HOSTNAME, name)
                .endMetadata()
                .withNewSpec()
                .withUnschedulable(cordoned)
                .endSpec()
                .withNewStatus()
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .endCondition()
                .endStatus();
        allocatable.forEach((resource, amount) -> node.editStatus()
                .addToAllocatable(resource, new Quantity(amount))
                .endStatus());
        taints.forEach(key -> node.editSpec()
                .addNewTaint()
                .withKey(key)
                .withEffect("NoSchedule")
                .endTaint()
                .endSpec());
        return node.build();
    }

    /** A NodeGroup of this name, with this node as its template. */
    public GenericKubernetesResource group() {
        return group(Map.of());
    }

    /** As {@link #group()}, with more fields of the spec, such as {@code maxSize}. */
    public GenericKubernetesResource group(Map<String, ?> fields) {
        Map<String, Object> spec = new HashMap<>(fields);
        spec.put(
                "template",
                Map.of(
                        "node",
                        Map.of(
                                "metadata", Map.of("labels", Map.copyOf(labels)),
                                "spec",
                                        Map.of(
                                                "taints",
                                                taints.stream()
                                                        .map(key -> Map.of("key", key, "effect", "NoSchedule"))
                                                        .toList()),
                                "status", Map.of("allocatable", Map.copyOf(allocatable)))));
        GenericKubernetesResource group = new GenericKubernetesResource();
        group.setApiVersion("stowage.dev/v1");
        group.setKind("NodeGroup");
        group.setMetadata(new ObjectMetaBuilder().withName(name).build());
        group.setAdditionalProperty("spec", spec);
        return group;
    }
}
