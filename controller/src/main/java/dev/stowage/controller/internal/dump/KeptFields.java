package dev.stowage.controller.internal.dump;

import static dev.stowage.controller.internal.dump.FieldFilter.keep;

import dev.stowage.controller.internal.dump.FieldFilter.Named;
import dev.stowage.snapshot.internal.workloads.TemplateDigest;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields and annotations that a dump keeps: those that the engine reads. Whatever is not named here is left out, so a field
 * that Kubernetes adds cannot leak.
 *
 * <p>When the engine starts to read a field, add its path. Keep a field whole only if nothing below it is free text, such as a
 * message, a URL or a driver's parameters. {@code DumpAnswersTest} fails if an answer depends on something that is left out.
 */
public final class KeptFields {
    /** One that ends in a slash stands for all keys with that prefix. */
    private static final List<String> ANNOTATIONS = List.of(
            "autoscaling.keda.sh/paused",
            "autoscaling.keda.sh/paused-replicas",
            "batch.kubernetes.io/job-completion-index",
            "capacity.cluster-autoscaler.kubernetes.io/",
            "cluster-autoscaler.kubernetes.io/",
            "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size",
            "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size",
            "cluster.x-k8s.io/cluster-name",
            "cluster.x-k8s.io/cluster-namespace",
            "cluster.x-k8s.io/delete-machine",
            "cluster.x-k8s.io/machine",
            "cluster.x-k8s.io/owner-kind",
            "cluster.x-k8s.io/owner-name",
            "cluster.x-k8s.io/paused",
            "controller.kubernetes.io/pod-deletion-cost",
            "deployment.kubernetes.io/revision",
            "karpenter.sh/do-not-consolidate",
            "karpenter.sh/do-not-disrupt",
            "karpenter.sh/do-not-evict",
            "kubectl.kubernetes.io/restartedAt",
            "kubernetes.io/config.mirror",
            "kubernetes.io/config.source",
            "machine.openshift.io/GPU",
            "machine.openshift.io/cluster-api-autoscaler-node-group-max-size",
            "machine.openshift.io/cluster-api-autoscaler-node-group-min-size",
            "machine.openshift.io/machine",
            "machine.openshift.io/maxPods",
            "machine.openshift.io/memoryMb",
            "machine.openshift.io/vCPU",
            "pv.kubernetes.io/bind-completed",
            "pv.kubernetes.io/migrated-to",
            "resource.kubernetes.io/",
            "storage.alpha.kubernetes.io/migrated-plugins",
            "storageclass.beta.kubernetes.io/is-default-class",
            "storageclass.kubernetes.io/is-default-class",
            "stowage.dev/",
            "volume.beta.kubernetes.io/storage-class",
            "volume.kubernetes.io/selected-node");

    private static final Named METADATA = keep(
                    "name generateName namespace uid resourceVersion generation labels",
                    "creationTimestamp deletionTimestamp")
            .with("ownerReferences", keep("apiVersion kind name uid controller"))
            .with("annotations", KeptFields::annotations);
    private static final Named OBJECT = keep("apiVersion kind").with("metadata", METADATA);
    private static final Named CONDITION = keep("type status reason lastTransitionTime lastHeartbeatTime");

    // Storage

    private static final Named DISK = keep(
                    "awsElasticBlockStore.volumeID azureDisk.diskURI azureDisk.diskName azureFile.shareName",
                    "cinder.volumeID gcePersistentDisk.pdName gcePersistentDisk.readOnly iscsi.iqn iscsi.readOnly",
                    "portworxVolume.volumeID rbd.pool rbd.image rbd.monitors rbd.readOnly vsphereVolume.volumePath",
                    "csi.driver csi.volumeHandle")
            .andOthersEmptied();
    private static final Named VOLUME_CLAIM = OBJECT.with(
                    "spec",
                    keep(
                            "accessModes resources selector storageClassName volumeAttributesClassName",
                            "volumeMode volumeName"))
            .with("status", keep("phase capacity"));
    private static final Named VOLUME_SPEC = DISK.with(
                    "accessModes capacity nodeAffinity storageClassName volumeAttributesClassName volumeMode",
                    FieldFilter.WHOLE)
            .with("claimRef", keep("namespace name uid"));

    // Pods and workloads

    private static final Named CONTAINER = keep(
            "name image resources restartPolicy restartPolicyRules",
            "ports.containerPort ports.hostIP ports.hostPort ports.protocol");
    private static final Named POD_SPEC = keep(
                    "nodeName nodeSelector affinity tolerations topologySpreadConstraints os",
                    "schedulerName schedulingGates schedulingGroup workloadRef",
                    "priority priorityClassName preemptionPolicy runtimeClassName overhead resources resourceClaims",
                    "hostNetwork hostUsers restartPolicy activeDeadlineSeconds terminationGracePeriodSeconds")
            .with("containers initContainers", CONTAINER)
            .with(
                    "volumes",
                    DISK.with("name persistentVolumeClaim emptyDir image.reference", FieldFilter.WHOLE)
                            .with("ephemeral.volumeClaimTemplate", VOLUME_CLAIM));
    private static final Named POD_STATUS = keep(
                    "phase startTime nominatedNodeName qosClass resize allocatedResources resources",
                    "resourceClaimStatuses extendedResourceClaimStatus")
            .with("conditions", CONDITION)
            .with(
                    "containerStatuses initContainerStatuses",
                    keep("name ready restartCount allocatedResources resources"));
    private static final Named POD = OBJECT.with("spec", POD_SPEC);
    private static final Named WORKLOAD_SPEC = keep(
                    "replicas selector minReadySeconds paused ordinals podManagementPolicy updateStrategy",
                    "strategy.type strategy.rollingUpdate workloadRef",
                    "parallelism completions completionMode suspend")
            .with(
                    "strategy.canary",
                    keep("maxSurge maxUnavailable dynamicStableScale").with("trafficRouting", keep()))
            .with("strategy.blueGreen", keep())
            .with("strategy.rollingParams", keep("maxSurge maxUnavailable"))
            .with("template", KeptFields::podTemplate)
            .with("volumeClaimTemplates", VOLUME_CLAIM);
    private static final Named WORKLOAD_STATUS = keep(
                    "observedGeneration replicas readyReplicas availableReplicas updatedReplicas",
                    "currentRevision updateRevision desiredNumberScheduled currentNumberScheduled numberReady",
                    "active succeeded failed completedIndexes startTime completionTime")
            .with("conditions", CONDITION);

    // Devices. The first beta has a device's fields under `basic`, and a request's without `exactly`.

    private static final Named DEVICE = keep(
            "name attributes capacity consumesCounters nodeName nodeSelector allNodes taints",
            "allowMultipleAllocations bindsToNode bindingConditions bindingFailureConditions");
    private static final Named DEVICE_CONFIG = keep("source requests opaque.driver");
    private static final Named DEVICE_REQUEST =
            keep("name deviceClassName selectors allocationMode count adminAccess tolerations capacity");
    private static final Named DEVICE_CLAIM = keep("devices.constraints")
            .with("devices.requests", DEVICE_REQUEST.with("exactly firstAvailable", DEVICE_REQUEST))
            .with("devices.config", DEVICE_CONFIG);
    private static final Named ALLOCATION = keep("nodeSelector allocationTimestamp")
            .with("devices.config", DEVICE_CONFIG)
            .with(
                    "devices.results",
                    keep(
                            "request driver pool device adminAccess tolerations shareID consumedCapacity",
                            "bindingConditions bindingFailureConditions"));

    // Karpenter and Cluster API

    private static final Named NODE_CLAIM_SPEC =
            keep("requirements taints startupTaints resources nodeClassRef expireAfter terminationGracePeriod");
    private static final Named MACHINE_SPEC = keep(
                    "clusterName providerID failureDomain version taints",
                    "infrastructureRef.apiGroup infrastructureRef.apiVersion infrastructureRef.kind infrastructureRef.name")
            .with("metadata", METADATA);

    private KeptFields() {}

    /** A copy of an object that states its {@code kind} and {@code apiVersion}. Of an unknown kind, only the metadata is left. */
    public static ObjectNode of(ObjectNode object) {
        return (ObjectNode) filterFor(
                        object.path("apiVersion").asString(""),
                        object.path("kind").asString(""))
                .apply(object)
                .orElseThrow();
    }

    private static Named filterFor(String apiVersion, String kind) {
        if (apiVersion.startsWith("infrastructure.cluster.x-k8s.io/")) {
            return object(keep(), keep("capacity nodeInfo"));
        }
        return switch (kind) {
            case "Node" ->
                object(
                        keep("taints unschedulable providerID"),
                        keep(
                                        "allocatable capacity declaredFeatures images",
                                        "nodeInfo.kubeletVersion nodeInfo.operatingSystem nodeInfo.architecture")
                                .with("conditions", CONDITION));
            case "Pod" -> POD.with("status", POD_STATUS);
            case "PodMetrics" -> OBJECT.with("timestamp window containers.name containers.usage", FieldFilter.WHOLE);
            case "Deployment",
                    "ReplicaSet",
                    "ReplicationController",
                    "StatefulSet",
                    "DaemonSet",
                    "Job",
                    "Rollout",
                    "CloneSet",
                    "DeploymentConfig" -> object(WORKLOAD_SPEC, WORKLOAD_STATUS);
            case "CronJob" ->
                object(keep("schedule suspend").with("jobTemplate", OBJECT.with("spec", WORKLOAD_SPEC)), keep());
            case "HorizontalPodAutoscaler" ->
                object(keep("scaleTargetRef minReplicas maxReplicas"), keep("currentReplicas desiredReplicas"));
            case "ScaledObject" ->
                object(keep("scaleTargetRef minReplicaCount maxReplicaCount idleReplicaCount"), keep());
            case "PodDisruptionBudget" ->
                object(
                        keep("selector minAvailable maxUnavailable unhealthyPodEvictionPolicy"),
                        keep("observedGeneration currentHealthy desiredHealthy disruptionsAllowed expectedPods"));
            case "Service" -> object(keep("selector"), keep());
            case "LimitRange" -> object(keep("limits"), keep());
            case "ResourceQuota" -> object(keep("hard scopes scopeSelector"), keep("hard used"));
            case "PriorityClass" -> OBJECT.with("value globalDefault preemptionPolicy", FieldFilter.WHOLE);
            case "RuntimeClass" -> OBJECT.with("handler overhead scheduling", FieldFilter.WHOLE);
            case "PersistentVolume" -> object(VOLUME_SPEC, keep("phase"));
            case "PersistentVolumeClaim" -> VOLUME_CLAIM;
            case "StorageClass" -> OBJECT.with("provisioner volumeBindingMode allowedTopologies", FieldFilter.WHOLE);
            case "CSINode" -> object(keep("drivers.name drivers.topologyKeys drivers.allocatable"), keep());
            case "CSIDriver" -> object(keep("storageCapacity attachRequired preventPodSchedulingIfMissing"), keep());
            case "CSIStorageCapacity" ->
                OBJECT.with("storageClassName nodeTopology capacity maximumVolumeSize", FieldFilter.WHOLE);
            case "VolumeAttachment" -> object(keep("attacher nodeName source.persistentVolumeName"), keep());
            case "DeviceClass" -> object(keep("selectors extendedResourceName").with("config", DEVICE_CONFIG), keep());
            case "DeviceTaintRule" -> object(keep("deviceSelector taint"), keep());
            case "ResourceSlice" ->
                object(
                        keep("driver pool nodeName nodeSelector allNodes perDeviceNodeSelection sharedCounters")
                                .with("devices", DEVICE.with("basic", DEVICE)),
                        keep());
            case "ResourceClaim" -> object(DEVICE_CLAIM, keep("reservedFor").with("allocation", ALLOCATION));
            case "ResourceClaimTemplate" -> object(OBJECT.with("spec", DEVICE_CLAIM), keep());
            case "NodePool" ->
                object(
                        keep("limits weight replicas disruption")
                                .with("template", OBJECT.with("spec", NODE_CLAIM_SPEC)),
                        keep("resources nodes").with("conditions", CONDITION));
            case "NodeClaim" ->
                object(
                        NODE_CLAIM_SPEC,
                        keep("nodeName providerID capacity allocatable lastPodEventTime")
                                .with("conditions", CONDITION));
            case "NodeOverlay" -> object(keep("requirements price priceAdjustment capacity weight"), keep());
            case "EC2NodeClass" ->
                object(
                        keep("amiFamily amiSelectorTerms.alias instanceStorePolicy capacityReservationSelectorTerms.id")
                                .with(
                                        "kubelet",
                                        keep(
                                                "maxPods podsPerCore kubeReserved systemReserved evictionHard evictionSoft"))
                                .with("blockDeviceMappings", keep("deviceName rootVolume ebs.volumeSize")),
                        keep("subnets.zone subnets.zoneID amis.requirements").with("conditions", CONDITION));
            case "MachineDeployment", "MachineSet", "MachinePool" ->
                object(
                        keep("clusterName replicas paused selector providerIDList failureDomains")
                                .with("template", OBJECT.with("spec", MACHINE_SPEC)),
                        keep("replicas nodeRefs.name"));
            case "Machine" ->
                object(MACHINE_SPEC, keep("phase failureReason deprecated.v1beta1.failureReason nodeRef.name"));
            default -> OBJECT;
        };
    }

    private static Named object(Named spec, Named status) {
        Named filter = spec.fields().isEmpty() ? OBJECT : OBJECT.with("spec", spec);
        return status.fields().isEmpty() ? filter : filter.with("status", status);
    }

    private static Optional<JsonNode> annotations(JsonNode all) {
        if (!(all instanceof ObjectNode given)) {
            return Optional.empty();
        }
        ObjectNode kept = given.objectNode();
        given.forEachEntry((key, value) -> {
            if (ANNOTATIONS.stream()
                    .anyMatch(known -> known.endsWith("/") ? key.startsWith(known) : key.equals(known))) {
                kept.set(key, value);
            }
        });
        return kept.isEmpty() ? Optional.empty() : Optional.of(kept);
    }

    private static Optional<JsonNode> podTemplate(JsonNode template) {
        Optional<JsonNode> kept = POD.apply(template);
        if (kept.orElse(null) instanceof ObjectNode object) {
            object.withObjectProperty("metadata")
                    .withObjectProperty("annotations")
                    .put(
                            TemplateDigest.ANNOTATION,
                            TemplateDigest.of(JsonMapper.shared().treeToValue(template, PodTemplateSpec.class)));
        }
        return kept;
    }
}
