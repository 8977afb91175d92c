package dev.stowage.snapshot.internal.read;

import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Decides by API group, version and kind whether an object is bound, skipped or refused. */
final class Kinds {
    static final String STOWAGE_VERSION = "stowage.dev/v1";
    private static final String STOWAGE_GROUP = "stowage.dev";

    private static final Map<String, String> API_VERSIONS = new HashMap<>();

    static {
        served("v1", "Namespace", "Node", "Pod", "Service", "LimitRange", "ReplicationController");
        served("v1", "PersistentVolume", "PersistentVolumeClaim");
        served("apps/v1", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet");
        served("batch/v1", "Job", "CronJob");
        served("policy/v1", "PodDisruptionBudget");
        served("scheduling.k8s.io/v1", "PriorityClass");
        served("node.k8s.io/v1", "RuntimeClass");
        served("storage.k8s.io/v1", "StorageClass", "CSINode", "CSIDriver", "CSIStorageCapacity", "VolumeAttachment");
        served("resource.k8s.io/v1", "DeviceClass", "ResourceSlice", "ResourceClaim", "ResourceClaimTemplate");
        served("resource.k8s.io/v1beta2", "DeviceTaintRule");
        served("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration");
        served(STOWAGE_VERSION, "NodeGroup", "Timeline");
    }

    private Kinds() {}

    private static void served(String apiVersion, String... kinds) {
        for (String kind : kinds) {
            API_VERSIONS.put(kind, apiVersion);
        }
    }

    /** Whether the API server wrote the object, as opposed to a person. */
    static boolean isRecord(Mapping object) {
        return !object.child("metadata").text("uid").isEmpty();
    }

    /** The name under which a skipped object is counted; it has the group where the kind alone would mislead. */
    static String skippedName(ObjectType type) {
        return API_VERSIONS.containsKey(type.kind()) ? type.kind() + "." + type.group() : type.kind();
    }

    /** The object as its fabric8 type, or empty if it is skipped. */
    static Optional<HasMetadata> bind(ObjectType type, Mapping object, Consumer<InputException> warnings) {
        if (type.kind().isEmpty()) {
            throw new InputException("is missing; every Kubernetes object has one" + kindHint(object)).inField("kind");
        }
        if (DeviceVersions.replacementOf(type).isPresent()) {
            return Optional.empty();
        }
        String served = API_VERSIONS.get(type.kind());
        if (served == null) {
            checkUnknownKind(type, object, warnings);
            return Optional.empty();
        }
        if (!served.equals(type.apiVersion()) && !isInGroup(type, new ObjectType(served, type.kind()))) {
            return Optional.empty();
        }
        Class<? extends HasMetadata> model = model(type.kind());
        Lint lint = isRecord(object) ? Lint.NONE : new Lint(warnings);
        HasMetadata bound = new Binder(lint).bind(upgraded(type, object), model, UnusedFields.of(type, object));
        if (bound instanceof GenericKubernetesResource generic) {
            generic.setKind(type.kind());
            generic.setApiVersion(type.apiVersion());
        } else {
            bound.setApiVersion(served);
        }
        if (bound.getMetadata() == null) {
            bound.setMetadata(new ObjectMeta());
        }
        return Optional.of(bound);
    }

    private static String kindHint(Mapping object) {
        return object.has("Name") ? ". This looks like the output of kubectl describe; use kubectl get -o yaml" : "";
    }

    private static void checkUnknownKind(ObjectType type, Mapping object, Consumer<InputException> warnings) {
        if (isRecord(object) && !type.group().equals(STOWAGE_GROUP)) {
            return;
        }
        List<String> siblings = API_VERSIONS.keySet().stream()
                .filter(kind -> type.apiVersion().equals(API_VERSIONS.get(kind)))
                .toList();
        String hint = Suggestions.didYouMean(type.kind(), siblings);
        if (type.group().equals(STOWAGE_GROUP)) {
            throw new InputException(STOWAGE_VERSION + " has only the kinds NodeGroup and Timeline" + hint)
                    .inField("kind");
        }
        if (!hint.isEmpty()) {
            warnings.accept(new InputException("is unknown, so the object is skipped" + hint).inField("kind"));
        }
    }

    /** False for another project's kind of the same name. An apiVersion that can be no project's is refused. */
    private static boolean isInGroup(ObjectType type, ObjectType served) {
        if (type.apiVersion().isEmpty()) {
            throw new InputException("is missing; write " + served.apiVersion()).inField("apiVersion");
        }
        boolean sameGroup = type.group().equals(served.group());
        boolean ours = type.group().equals(STOWAGE_GROUP);
        boolean misspelt = served.group().equals(STOWAGE_GROUP)
                && Suggestions.nearest(type.group(), List.of(STOWAGE_GROUP)).isPresent()
                && !sameGroup;
        // The group of a custom resource always has a dot.
        if (!sameGroup && !ours && !misspelt && type.group().contains(".")) {
            return false;
        }
        if (!sameGroup || (ours ? !type.equals(served) : !type.version().startsWith("v"))) {
            throw new InputException(
                            '"' + type.apiVersion() + "\" has no " + type.kind() + "; write " + served.apiVersion())
                    .inField("apiVersion");
        }
        return true;
    }

    private static Mapping upgraded(ObjectType type, Mapping object) {
        if (type.apiVersion().equals("policy/v1beta1")) {
            // There an empty selector matched no pod, as a missing one does today.
            Mapping spec = object.child("spec");
            return spec.child("selector").size() == 0 ? object.with("spec", spec.with("selector", Plain.NULL)) : object;
        }
        return type.apiVersion().equals("resource.k8s.io/v1beta1") ? DeviceVersions.fromV1beta1(type, object) : object;
    }

    /** A switch, not a table, so that only the kinds that appear have their classes loaded. */
    private static Class<? extends HasMetadata> model(String kind) {
        return switch (kind) {
            case "Namespace" -> Namespace.class;
            case "Node" -> Node.class;
            case "Pod" -> Pod.class;
            case "Service" -> Service.class;
            case "LimitRange" -> LimitRange.class;
            case "ReplicationController" -> ReplicationController.class;
            case "PersistentVolume" -> PersistentVolume.class;
            case "PersistentVolumeClaim" -> PersistentVolumeClaim.class;
            case "Deployment" -> Deployment.class;
            case "ReplicaSet" -> ReplicaSet.class;
            case "StatefulSet" -> StatefulSet.class;
            case "DaemonSet" -> DaemonSet.class;
            case "Job" -> Job.class;
            case "CronJob" -> CronJob.class;
            case "PodDisruptionBudget" -> PodDisruptionBudget.class;
            case "PriorityClass" -> PriorityClass.class;
            case "RuntimeClass" -> RuntimeClass.class;
            case "StorageClass" -> StorageClass.class;
            case "CSINode" -> CSINode.class;
            case "CSIDriver" -> CSIDriver.class;
            case "CSIStorageCapacity" -> CSIStorageCapacity.class;
            case "VolumeAttachment" -> VolumeAttachment.class;
            case "DeviceClass" -> DeviceClass.class;
            case "ResourceSlice" -> ResourceSlice.class;
            case "ResourceClaim" -> ResourceClaim.class;
            case "ResourceClaimTemplate" -> ResourceClaimTemplate.class;
            default -> GenericKubernetesResource.class;
        };
    }
}
