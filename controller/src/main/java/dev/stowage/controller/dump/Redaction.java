package dev.stowage.controller.dump;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes out of an object what may be secret and what no answer depends on. */
final class Redaction {
    /** Tells the reader that a template's commands and environment cannot be compared with a manifest's. */
    private static final String MARK = "stowage.dev/redacted";

    /** The annotations that the engine reads, by the start of their keys. */
    private static final List<String> NEEDED = List.of(
            "cluster-autoscaler.kubernetes.io/",
            "kubernetes.io/config.mirror",
            "kubernetes.io/config.source",
            "pv.kubernetes.io/bind-completed",
            "resource.kubernetes.io/",
            "storageclass.beta.kubernetes.io/is-default-class",
            "storageclass.kubernetes.io/is-default-class",
            "stowage.dev/",
            "volume.beta.kubernetes.io/storage-class",
            "volume.kubernetes.io/selected-node");

    /** Probes and hooks have commands and HTTP headers of their own. */
    private static final List<String> PROGRAM = List.of(
            "command", "args", "env", "envFrom", "lifecycle", "livenessProbe", "readinessProbe", "startupProbe");

    private Redaction() {}

    /** Changes the object, which states its kind. */
    static void apply(ObjectNode object) {
        metadata(object);
        JsonNode spec = object.path("spec");
        switch (object.path("kind").asString()) {
            case "Pod" -> {
                podSpec(spec);
                podStatus(object.path("status"));
            }
            case "CronJob" -> {
                metadata(spec.path("jobTemplate"));
                template(spec.at("/jobTemplate/spec/template"));
            }
            case "PersistentVolume" -> {
                volumeSource(spec);
                remove(spec, List.of("mountOptions"));
            }
            case "StorageClass" -> remove(object, List.of("parameters", "mountOptions"));
            case "ResourceClaimTemplate" -> metadata(spec);
            default -> {
                template(spec.path("template"));
                spec.path("volumeClaimTemplates").forEach(Redaction::metadata);
            }
        }
    }

    private static void metadata(JsonNode holder) {
        remove(holder.path("metadata"), List.of("managedFields"));
        if (holder.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.retain(annotations.propertyNames().stream()
                    .filter(key -> NEEDED.stream().anyMatch(key::startsWith))
                    .toList());
            if (annotations.isEmpty()) {
                remove(holder.path("metadata"), List.of("annotations"));
            }
        }
    }

    private static void template(JsonNode template) {
        if (template instanceof ObjectNode present) {
            metadata(present);
            present.withObjectProperty("metadata")
                    .withObjectProperty("annotations")
                    .put(MARK, "true");
            podSpec(present.path("spec"));
        }
    }

    private static void podSpec(JsonNode spec) {
        Stream.of("containers", "initContainers", "ephemeralContainers")
                .forEach(list -> spec.path(list).forEach(container -> remove(container, PROGRAM)));
        for (JsonNode volume : spec.path("volumes")) {
            volumeSource(volume);
            metadata(volume.at("/ephemeral/volumeClaimTemplate"));
        }
    }

    /** A container's state has its termination message, which may be the end of its log. */
    private static void podStatus(JsonNode status) {
        Stream.of("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
                .forEach(list ->
                        status.path(list).forEach(container -> remove(container, List.of("state", "lastState"))));
    }

    private static void volumeSource(JsonNode source) {
        remove(source.path("csi"), List.of("volumeAttributes"));
        remove(source.path("flexVolume"), List.of("options"));
    }

    private static void remove(JsonNode holder, List<String> fields) {
        if (holder instanceof ObjectNode object) {
            object.remove(fields);
        }
    }
}
