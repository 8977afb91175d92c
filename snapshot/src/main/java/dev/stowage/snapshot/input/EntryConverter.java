package dev.stowage.snapshot.input;

import dev.stowage.snapshot.internal.convert.CoreConverter;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.convert.devices.DeviceConverter;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.snapshot.internal.read.Origin;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.node.v1.RuntimeClass;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Converts each object as it arrives, so that the large fabric8 form can be dropped. Safe for several threads, unless it is {@link #forOneThread}. */
final class EntryConverter {
    private final CoreConverter core;
    private final DeviceConverter devices;
    private final Function<Pod, PodInfo> pods;

    EntryConverter() {
        core = new CoreConverter();
        devices = new DeviceConverter();
        pods = core::pod;
    }

    private EntryConverter(EntryConverter shared) {
        core = shared.core;
        devices = shared.devices;
        pods = core.podsInARow();
    }

    /** A faster converter that shares its values with this one, for one thread and one input. */
    EntryConverter forOneThread() {
        return new EntryConverter(this);
    }

    CoreConverter core() {
        return core;
    }

    /** Null for a kind that Stowage does not use. */
    @Nullable
    Entry convert(HasMetadata object, @Nullable Origin origin) {
        if (object instanceof Pod pod) {
            PodInfo info = pods.apply(pod);
            // A pod that does not exist yet has to wait for the objects that admission reads.
            boolean planned = info.state().phase() == PodState.Phase.PLANNED;
            return new Entry("Pod", info.key(), version(object), origin, planned ? pod : info);
        }
        Object value = value(object);
        if (value == null) {
            return null;
        }
        boolean clusterWide = Metadata.isClusterWide(object.getKind()) || object instanceof GenericKubernetesResource;
        return new Entry(
                object.getKind(),
                clusterWide ? new ObjectKey("", Metadata.name(object)) : Metadata.key(object),
                version(object),
                origin,
                value);
    }

    private static @Nullable String version(HasMetadata object) {
        return Metadata.isRecord(object) ? Fields.text(object.getMetadata().getResourceVersion()) : null;
    }

    private @Nullable Object value(HasMetadata object) {
        if (object instanceof GenericKubernetesResource) {
            boolean ours = Fields.text(object.getApiVersion()).startsWith("stowage.dev/")
                    || "DeviceTaintRule".equals(object.getKind());
            return ours ? object : null;
        }
        return switch (object.getKind()) {
            case "Node" -> core.node((Node) object);
            case "Namespace" -> Metadata.labels(Metadata.of(object).getLabels());
            case "Service" ->
                object instanceof Service service
                        ? Metadata.labels(
                                service.getSpec() == null
                                        ? null
                                        : service.getSpec().getSelector())
                        : null;
            case "CSINode" -> StorageConverter.drivers((CSINode) object);
            case "PersistentVolume" -> StorageConverter.volume((PersistentVolume) object);
            case "PersistentVolumeClaim" -> StorageConverter.claim((PersistentVolumeClaim) object);
            case "StorageClass" -> StorageConverter.storageClass((StorageClass) object);
            case "CSIDriver" -> StorageConverter.tracksCapacity((CSIDriver) object);
            case "CSIStorageCapacity" -> StorageConverter.capacity((CSIStorageCapacity) object);
            case "VolumeAttachment" -> StorageConverter.attachment((VolumeAttachment) object);
            case "PodDisruptionBudget" -> BudgetSpec.of((PodDisruptionBudget) object);
            case "LimitRange" -> Admission.defaultRequests((LimitRange) object);
            case "PriorityClass" -> Admission.Priority.of((PriorityClass) object);
            case "RuntimeClass" -> Admission.Sandbox.of((RuntimeClass) object);
            case "ResourceClaim" ->
                devices.claim(v1(object, io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim.class));
            case "ResourceClaimTemplate" ->
                devices.template(v1(object, io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate.class));
            case "ResourceSlice" ->
                devices.slice(v1(object, io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice.class));
            case "DeviceClass" ->
                devices.deviceClass(v1(object, io.fabric8.kubernetes.api.model.resource.v1.DeviceClass.class));
            default -> workload(object);
        };
    }

    private static <T> T v1(HasMetadata object, Class<T> type) {
        return type.isInstance(object)
                ? type.cast(object)
                : DumpReader.bind(JsonMapper.shared()
                                .convertValue(
                                        object, new tools.jackson.core.type.TypeReference<Map<String, Object>>() {}))
                        .map(type::cast)
                        .orElseThrow(() -> new InputException(
                                        object.getApiVersion() + " is not read; use resource.k8s.io/v1")
                                .inField("apiVersion"));
    }

    /** A manifest's template is converted here only so that a mistake in it is reported with its line. */
    private @Nullable WorkloadSpec workload(HasMetadata object) {
        WorkloadSpec spec = WorkloadSpec.of(object);
        if (spec != null && !Metadata.isRecord(object)) {
            Fields.in(spec.templateField(), () -> core.pod(spec.podOf("0")));
            Workloads.checkReplicas(spec.replicas().orElse(1), spec.replicasField());
        }
        return spec;
    }
}
