package dev.stowage.estimator.internal.clusterapi;

import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Timestamps;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A Machine, a group of them or their infrastructure template, in any version. */
public record MachineObject(GenericKubernetesResource source, JsonNode body) {
    public static MachineObject of(GenericKubernetesResource source) {
        return new MachineObject(source, JsonMapper.shared().valueToTree(source.getAdditionalProperties()));
    }

    public String apiGroup() {
        return Fields.text(source.getApiVersion()).replaceFirst("/.*", "");
    }

    public String kind() {
        return source.getKind();
    }

    public String namespace() {
        return Fields.text(source.getMetadata().getNamespace(), "default");
    }

    public String name() {
        return source.getMetadata().getName();
    }

    /** The text at a pointer such as {@code /spec/clusterName}, or an empty string. */
    public String text(String pointer) {
        return body.at(pointer).asString("");
    }

    public Optional<String> annotation(String key) {
        return Optional.ofNullable(
                Fields.map(source.getMetadata().getAnnotations()).get(key));
    }

    /** The name of its owner of this kind, by its reference or else by the label that Cluster API or OpenShift sets. */
    Optional<String> owner(String kind, String... labels) {
        return Stream.concat(
                        Fields.list(source.getMetadata().getOwnerReferences()).stream()
                                .filter(owner -> kind.equals(owner.getKind()))
                                .map(OwnerReference::getName),
                        Stream.of(labels)
                                .flatMap(key -> Stream.ofNullable(
                                        Fields.map(source.getMetadata().getLabels())
                                                .get(key))))
                .findFirst();
    }

    /** The MachineSet of a Machine. */
    public Optional<String> machineSet() {
        return owner("MachineSet", "cluster.x-k8s.io/set-name", "machine.openshift.io/cluster-api-machineset");
    }

    /** The name of a Machine's Node, or an empty string until that has joined. */
    public String nodeName() {
        return text("/status/nodeRef/name");
    }

    public Optional<Instant> createdAt() {
        return Timestamps.parse(source.getMetadata().getCreationTimestamp());
    }

    public boolean isDeleting() {
        return source.getMetadata().getDeletionTimestamp() != null;
    }

    public boolean hasFailed() {
        return text("/status/phase").equals("Failed")
                || Stream.of(
                                "/status/failureReason",
                                "/status/failureMessage",
                                "/status/deprecated/v1beta1/failureReason",
                                "/status/deprecated/v1beta1/failureMessage")
                        .anyMatch(pointer -> !text(pointer).isEmpty());
    }

    /** The annotation that makes a Machine the first to go when its group shrinks. */
    public String deleteAnnotation() {
        return apiGroup() + "/delete-machine";
    }

    @Override
    public String toString() {
        return kind() + " " + namespace() + "/" + name();
    }
}
