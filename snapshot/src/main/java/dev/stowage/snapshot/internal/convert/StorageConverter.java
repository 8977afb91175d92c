package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.StorageSpace;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import dev.stowage.snapshot.storage.VolumeRequest;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeSpec;
import io.fabric8.kubernetes.api.model.TopologySelectorTerm;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Converts storage objects. */
public final class StorageConverter {
    private static final String CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
    private static final String MIGRATED_PLUGINS = "storage.alpha.kubernetes.io/migrated-plugins";
    private static final String FILESYSTEM = "Filesystem";
    private static final String STORAGE = "storage";

    /** A CSIDriver. */
    public record Driver(String name, boolean tracksCapacity, boolean required) {}

    private record Source(String driver, @Nullable String handle) {}

    private StorageConverter() {}

    public static VolumeClaim claim(PersistentVolumeClaim claim) {
        ObjectMeta metadata = Metadata.of(claim);
        Map<String, String> annotations = Fields.map(metadata.getAnnotations());
        VolumeRequest request = request(metadata, claim.getSpec());
        String volumeName = Fields.text(claim.getSpec().getVolumeName());
        String reported =
                claim.getStatus() == null ? "" : Fields.text(claim.getStatus().getPhase());
        VolumeClaim.Phase phase =
                Metadata.isRecord(claim) || !reported.isEmpty() ? VolumeClaim.Phase.PENDING : VolumeClaim.Phase.PLANNED;
        if (reported.equals("Lost")) {
            phase = VolumeClaim.Phase.LOST;
        } else if (metadata.getDeletionTimestamp() != null) {
            phase = VolumeClaim.Phase.DELETING;
        } else if (!volumeName.isEmpty()
                && (annotations.containsKey("pv.kubernetes.io/bind-completed") || reported.equals("Bound"))) {
            phase = VolumeClaim.Phase.BOUND;
        }
        Owner owner = Metadata.controller(metadata);
        return new VolumeClaim(
                Metadata.key(claim),
                request,
                phase,
                volumeName,
                annotations.get("volume.kubernetes.io/selected-node"),
                owner != null && owner.kind().equals("Pod") ? owner.name() : null);
    }

    /** What a claim, or a template for claims, asks for. */
    public static VolumeRequest request(@Nullable ObjectMeta metadata, @Nullable PersistentVolumeClaimSpec given) {
        PersistentVolumeClaimSpec spec = Fields.required("spec", given);
        String annotated =
                metadata == null ? null : Fields.map(metadata.getAnnotations()).get(CLASS_ANNOTATION);
        var size = spec.getResources() == null
                ? null
                : Fields.map(spec.getResources().getRequests()).get(STORAGE);
        return new VolumeRequest(
                annotated != null ? annotated : spec.getStorageClassName(),
                List.copyOf(Fields.list(spec.getAccessModes())),
                bytes("spec.resources.requests.storage", size),
                Fields.text(spec.getVolumeMode(), FILESYSTEM),
                Fields.text(spec.getVolumeAttributesClassName()),
                spec.getSelector() == null
                        ? Selector.EVERYTHING
                        : Selectors.labelSelector("spec.selector", spec.getSelector()));
    }

    public static VolumeInfo volume(PersistentVolume volume) {
        ObjectMeta metadata = Metadata.of(volume);
        PersistentVolumeSpec spec = Fields.required("spec", volume.getSpec());
        var affinity =
                spec.getNodeAffinity() == null ? null : spec.getNodeAffinity().getRequired();
        var claim = spec.getClaimRef();
        String phase = Fields.text(
                volume.getStatus() == null ? null : volume.getStatus().getPhase(), "Available");
        Source source = source(spec);
        Labels labels = Metadata.labels(metadata.getLabels());
        NodeSelector reach = affinity == null ? null : Selectors.nodeSelector("spec.nodeAffinity.required", affinity);
        return new VolumeInfo(
                Metadata.name(volume),
                labels,
                Fields.text(Fields.map(metadata.getAnnotations())
                        .getOrDefault(CLASS_ANNOTATION, spec.getStorageClassName())),
                List.copyOf(Fields.list(spec.getAccessModes())),
                bytes("spec.capacity.storage", Fields.map(spec.getCapacity()).get(STORAGE)),
                Fields.text(spec.getVolumeMode(), FILESYSTEM),
                Fields.text(spec.getVolumeAttributesClassName()),
                reach,
                claim == null
                        ? null
                        : new ObjectKey(Fields.text(claim.getNamespace(), "default"), Fields.text(claim.getName())),
                phase.equals("Available") && metadata.getDeletionTimestamp() == null,
                source.driver(),
                Fields.text(source.handle()),
                spec.getCsi() != null
                        ? null
                        : new VolumeInfo.InTree(InTreeTopology.migrated(source.driver(), reach, labels)));
    }

    private static Source source(PersistentVolumeSpec spec) {
        if (spec.getCsi() != null) {
            return new Source(
                    Fields.text(spec.getCsi().getDriver()), spec.getCsi().getVolumeHandle());
        } else if (spec.getAwsElasticBlockStore() != null) {
            return new Source(
                    InTreeDrivers.EBS,
                    InTreeDrivers.ebsHandle(spec.getAwsElasticBlockStore().getVolumeID()));
        } else if (spec.getGcePersistentDisk() != null) {
            return new Source(InTreeDrivers.GCE_PD, spec.getGcePersistentDisk().getPdName());
        } else if (spec.getAzureDisk() != null) {
            return new Source(InTreeDrivers.AZURE_DISK, spec.getAzureDisk().getDiskURI());
        } else if (spec.getCinder() != null) {
            return new Source(InTreeDrivers.CINDER, spec.getCinder().getVolumeID());
        } else if (spec.getPortworxVolume() != null) {
            return new Source(InTreeDrivers.PORTWORX, spec.getPortworxVolume().getVolumeID());
        }
        return new Source("", null);
    }

    public static StorageClassInfo storageClass(StorageClass storageClass) {
        ObjectMeta metadata = Metadata.of(storageClass);
        Map<String, String> annotations = Fields.map(metadata.getAnnotations());
        boolean isDefault = "true".equals(annotations.get("storageclass.kubernetes.io/is-default-class"))
                || "true".equals(annotations.get("storageclass.beta.kubernetes.io/is-default-class"));
        List<NodeSelector.Term> topologies =
                Fields.each("allowedTopologies", storageClass.getAllowedTopologies(), StorageConverter::topology);
        String mode = Fields.oneOf(
                "volumeBindingMode", storageClass.getVolumeBindingMode(), "", "Immediate", "WaitForFirstConsumer");
        return new StorageClassInfo(
                Metadata.name(storageClass),
                InTreeDrivers.ofProvisioner(Fields.text(storageClass.getProvisioner())),
                mode.equals("WaitForFirstConsumer"),
                topologies.isEmpty() ? null : new NodeSelector(topologies),
                isDefault ? Fields.text(metadata.getCreationTimestamp()) : null);
    }

    private static NodeSelector.Term topology(TopologySelectorTerm term) {
        List<Requirement> requirements = Fields.each(
                "matchLabelExpressions",
                term.getMatchLabelExpressions(),
                expression -> new Requirement(
                        Fields.required("key", expression.getKey()),
                        Requirement.Operator.IN,
                        Fields.list(expression.getValues())));
        return new NodeSelector.Term(Selector.of(requirements), List.of());
    }

    public static StorageCapacity capacity(CSIStorageCapacity capacity) {
        long total = bytes("capacity", capacity.getCapacity());
        long largest = capacity.getMaximumVolumeSize() == null
                ? total
                : bytes("maximumVolumeSize", capacity.getMaximumVolumeSize());
        return new StorageCapacity(
                Metadata.key(capacity),
                Fields.required("storageClassName", capacity.getStorageClassName()),
                Selectors.labelSelector("nodeTopology", capacity.getNodeTopology()),
                new StorageSpace(Math.max(total, largest), largest));
    }

    public static Driver driver(CSIDriver driver) {
        return new Driver(
                Metadata.name(driver),
                driver.getSpec() != null && Fields.isTrue(driver.getSpec().getStorageCapacity()),
                driver.getSpec() != null && Fields.isTrue(driver.getSpec().getPreventPodSchedulingIfMissing()));
    }

    public static Attachment attachment(VolumeAttachment attachment) {
        var spec = Fields.required("spec", attachment.getSpec());
        String volume =
                spec.getSource() == null ? "" : Fields.text(spec.getSource().getPersistentVolumeName());
        return new Attachment(
                Metadata.name(attachment), Fields.text(spec.getNodeName()), Fields.text(spec.getAttacher()), volume);
    }

    /** The drivers of a CSINode, by name. It needs no metadata. */
    public static Map<String, NodeCsiDriver> drivers(CSINode node) {
        Map<String, NodeCsiDriver> drivers = new TreeMap<>();
        Fields.each(
                        "spec.drivers",
                        node.getSpec() == null ? null : node.getSpec().getDrivers(),
                        driver -> {
                            Integer limit = driver.getAllocatable() == null
                                    ? null
                                    : driver.getAllocatable().getCount();
                            return Map.entry(
                                    Fields.required("name", driver.getName()),
                                    new NodeCsiDriver(
                                            limit == null ? OptionalInt.empty() : OptionalInt.of(limit),
                                            List.copyOf(Fields.list(driver.getTopologyKeys()))));
                        })
                .forEach(entry -> drivers.put(entry.getKey(), entry.getValue()));
        String migrated = node.getMetadata() == null
                ? ""
                : Fields.map(node.getMetadata().getAnnotations()).getOrDefault(MIGRATED_PLUGINS, "");
        for (String plugin : migrated.split(",", -1)) {
            String driver = InTreeDrivers.ofProvisioner(plugin.strip());
            if (!driver.isEmpty() && !driver.equals(plugin.strip())) {
                drivers.put(
                        driver,
                        drivers.getOrDefault(driver, NodeCsiDriver.ABSENT).asMigrated());
            }
        }
        return Collections.unmodifiableMap(drivers);
    }

    private static long bytes(String field, io.fabric8.kubernetes.api.model.@Nullable Quantity quantity) {
        return Quantities.of(field, quantity).units();
    }
}
