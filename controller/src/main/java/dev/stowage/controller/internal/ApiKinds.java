package dev.stowage.controller.internal;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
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
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

/** The kinds that the engine reads from an API server. */
public final class ApiKinds {
    /** Those that every cluster serves. */
    public static final List<Class<? extends HasMetadata>> CORE = List.of(
            Namespace.class,
            Node.class,
            Pod.class,
            Service.class,
            LimitRange.class,
            ReplicationController.class,
            PersistentVolume.class,
            PersistentVolumeClaim.class,
            Deployment.class,
            ReplicaSet.class,
            StatefulSet.class,
            DaemonSet.class,
            Job.class,
            CronJob.class,
            PodDisruptionBudget.class,
            PriorityClass.class,
            RuntimeClass.class,
            StorageClass.class,
            CSINode.class,
            CSIDriver.class,
            CSIStorageCapacity.class,
            VolumeAttachment.class);

    /** Those of Dynamic Resource Allocation, which a cluster may lack. */
    public static final List<Class<? extends HasMetadata>> DEVICES =
            List.of(DeviceClass.class, ResourceSlice.class, ResourceClaim.class, ResourceClaimTemplate.class);

    /** How many objects to ask for at once. */
    public static final long PAGE = 500;

    private ApiKinds() {}

    /** Asks the API server whether it has the {@link #DEVICES} kinds. */
    public static boolean servesDevices(KubernetesClient client) {
        return client.getApiResources(HasMetadata.getApiVersion(ResourceSlice.class)) != null;
    }
}
