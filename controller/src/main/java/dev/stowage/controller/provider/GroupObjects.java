package dev.stowage.controller.provider;

import dev.stowage.estimator.internal.clusterapi.MachineGroup;
import dev.stowage.estimator.internal.clusterapi.MachineObject;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Copies of Cluster API's objects with only what node groups are found from, so that they are equal from look to look until that changes. */
final class GroupObjects {
    private GroupObjects() {}

    /** Without replicas, unless the group is paused at them. One that may not shrink has its maximum for its minimum. */
    static GenericKubernetesResource describing(MachineGroup group, boolean mayShrink) {
        MachineObject object = group.object();
        GenericKubernetesResource copy = bare(object);
        Map<String, String> annotations = copy.getMetadata().getAnnotations();
        annotations.putAll(object.source().getMetadata().getAnnotations());
        if (!mayShrink) {
            annotations.put(
                    MachineGroup.sizeAnnotation(object, "min"),
                    annotations.get(MachineGroup.sizeAnnotation(object, "max")));
        }
        ObjectNode spec = object.body()
                .path("spec")
                .asOptional()
                .map(ObjectNode.class::cast)
                .orElseThrow()
                .deepCopy();
        if (!group.isPaused()) {
            spec.remove("replicas");
        }
        copy.setAdditionalProperty("spec", JsonMapper.shared().treeToValue(spec, Map.class));
        copy.setAdditionalProperty(
                "status",
                Map.of(
                        "nodeRefs",
                        group.poolNodes().stream()
                                .map(node -> Map.of("name", node))
                                .toList()));
        return copy;
    }

    /** A Machine that has its Node, owned by the group itself. */
    static GenericKubernetesResource member(MachineGroup group, MachineObject machine) {
        GenericKubernetesResource copy = bare(machine);
        copy.setMetadata(copy.getMetadata()
                .edit()
                .addNewOwnerReference()
                .withKind(group.object().kind())
                .withName(group.object().name())
                .endOwnerReference()
                .build());
        copy.setAdditionalProperty("status", Map.of("nodeRef", Map.of("name", machine.nodeName())));
        return copy;
    }

    private static GenericKubernetesResource bare(MachineObject object) {
        GenericKubernetesResource copy = new GenericKubernetesResource();
        copy.setApiVersion(object.source().getApiVersion());
        copy.setKind(object.kind());
        copy.setMetadata(new ObjectMetaBuilder()
                .withNamespace(object.namespace())
                .withName(object.name())
                .withUid(object.source().getMetadata().getUid())
                .build());
        return copy;
    }
}
