package dev.stowage.snapshot.internal.kinds;

import static dev.stowage.snapshot.internal.kinds.Kind.Trait.FILE_ONLY;
import static dev.stowage.snapshot.internal.kinds.Kind.Trait.NAMESPACED;
import static dev.stowage.snapshot.internal.kinds.Kind.Trait.OFTEN_LEFT_OUT;
import static dev.stowage.snapshot.internal.kinds.Kind.Trait.OPTIONAL;
import static dev.stowage.snapshot.internal.kinds.Kind.Trait.SHAPES_GROUPS;
import static dev.stowage.snapshot.internal.kinds.Kind.Trait.UNWATCHED;
import static dev.stowage.snapshot.internal.kinds.Kind.Trait.WORKLOAD;

import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.ClaimSpec;
import dev.stowage.snapshot.devices.DeviceClassInfo;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.devices.TaintRule;
import dev.stowage.snapshot.internal.admission.Admission;
import dev.stowage.snapshot.internal.admission.LimitRangeSpec;
import dev.stowage.snapshot.internal.admission.QuotaSpec;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.Metadata;
import dev.stowage.snapshot.internal.convert.PodUsage;
import dev.stowage.snapshot.internal.convert.StorageConverter;
import dev.stowage.snapshot.internal.kinds.Kind.Shelf;
import dev.stowage.snapshot.internal.kinds.Kind.Trait;
import dev.stowage.snapshot.internal.state.BudgetSpec;
import dev.stowage.snapshot.internal.workloads.BuiltInWorkloads;
import dev.stowage.snapshot.internal.workloads.CustomWorkloads;
import dev.stowage.snapshot.internal.workloads.ReplicaBounds;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.storage.Attachment;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import dev.stowage.snapshot.storage.StorageCapacity;
import dev.stowage.snapshot.storage.StorageClassInfo;
import dev.stowage.snapshot.storage.VolumeClaim;
import dev.stowage.snapshot.storage.VolumeInfo;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ReplicationController;
import io.fabric8.kubernetes.api.model.ResourceQuota;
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
import io.fabric8.kubernetes.api.model.resource.v1.DeviceTaintRule;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimTemplate;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.api.model.storage.CSIStorageCapacity;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.api.model.storage.VolumeAttachment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The kinds that Stowage reads. An entry here is all that a new kind needs to be read from files, saved in dumps, applied
 * and deleted by a Timeline, and followed live. {@link #declared} keeps the objects as they are, for {@code
 * Cluster.declarations}.
 */
public final class Kinds {
    public static final String STOWAGE = "stowage.dev/v1";

    private static final String STORAGE = "storage.k8s.io/v1";
    private static final String DEVICES = "resource.k8s.io/v1";
    private static final String CLUSTER_API = "cluster.x-k8s.io/v1beta2";
    private static final String OPENSHIFT_MACHINES = "machine.openshift.io/v1beta1";

    private static final List<Kind<?>> ALL = new ArrayList<>();
    private static final Map<String, List<Kind<?>>> BY_NAME = new HashMap<>();

    public static final Kind<Labels> NAMESPACE =
            shelved("v1", Namespace.class, (with, namespace) -> Shelves.labelsOf(namespace), Shelves.NAMESPACES);
    public static final Kind<NodeSpec> NODE =
            typed("v1", Node.class, (with, node) -> with.core().node(node), SHAPES_GROUPS);
    public static final Kind<PodInfo> POD = typed("v1", Pod.class, EntryConverter::pod);
    public static final Kind<Labels> SERVICE = typed(
            "v1",
            Service.class,
            (with, service) -> Metadata.labels(
                    service.getSpec() == null ? null : service.getSpec().getSelector()));
    public static final Kind<BudgetSpec> BUDGET =
            typed("policy/v1", PodDisruptionBudget.class, (with, budget) -> BudgetSpec.of(budget));

    public static final Kind<LimitRangeSpec> LIMIT_RANGE =
            typed("v1", LimitRange.class, (with, range) -> LimitRangeSpec.of(range), SHAPES_GROUPS);
    public static final Kind<QuotaSpec> QUOTA = typed("v1", ResourceQuota.class, (with, quota) -> QuotaSpec.of(quota));
    public static final Kind<Admission.Priority> PRIORITY_CLASS = typed(
            "scheduling.k8s.io/v1", PriorityClass.class, (with, type) -> Admission.Priority.of(type), SHAPES_GROUPS);
    public static final Kind<Admission.Sandbox> RUNTIME_CLASS =
            typed("node.k8s.io/v1", RuntimeClass.class, (with, type) -> Admission.Sandbox.of(type), SHAPES_GROUPS);

    public static final Kind<VolumeInfo> VOLUME = shelved(
            "v1",
            PersistentVolume.class,
            (with, volume) -> StorageConverter.volume(volume),
            Shelves.VOLUMES,
            OFTEN_LEFT_OUT);
    public static final Kind<VolumeClaim> VOLUME_CLAIM = shelved(
            "v1",
            PersistentVolumeClaim.class,
            (with, claim) -> StorageConverter.claim(claim),
            Shelves.VOLUME_CLAIMS,
            OFTEN_LEFT_OUT);
    public static final Kind<StorageClassInfo> STORAGE_CLASS = shelved(
            STORAGE,
            StorageClass.class,
            (with, type) -> StorageConverter.storageClass(type),
            Shelves.STORAGE_CLASSES,
            OFTEN_LEFT_OUT);
    public static final Kind<Map<String, NodeCsiDriver>> CSI_NODE =
            typed(STORAGE, CSINode.class, (with, node) -> StorageConverter.drivers(node), SHAPES_GROUPS);
    public static final Kind<StorageConverter.Driver> CSI_DRIVER =
            shelved(STORAGE, CSIDriver.class, (with, driver) -> StorageConverter.driver(driver), Shelves.DRIVERS);
    public static final Kind<StorageCapacity> STORAGE_CAPACITY = shelved(
            STORAGE,
            CSIStorageCapacity.class,
            (with, capacity) -> StorageConverter.capacity(capacity),
            Shelves.CAPACITIES);
    public static final Kind<Attachment> VOLUME_ATTACHMENT = shelved(
            STORAGE,
            VolumeAttachment.class,
            (with, attachment) -> StorageConverter.attachment(attachment),
            Shelves.ATTACHMENTS);

    public static final Kind<DeviceClassInfo> DEVICE_CLASS = shelved(
            DEVICES,
            DeviceClass.class,
            (with, type) -> with.devices().deviceClass(type),
            Shelves.DEVICE_CLASSES,
            OPTIONAL,
            OFTEN_LEFT_OUT,
            SHAPES_GROUPS);
    public static final Kind<SliceInfo> RESOURCE_SLICE = shelved(
            DEVICES,
            ResourceSlice.class,
            (with, slice) -> with.devices().slice(slice),
            Shelves.SLICES,
            OPTIONAL,
            OFTEN_LEFT_OUT,
            SHAPES_GROUPS);
    public static final Kind<ClaimInfo> RESOURCE_CLAIM = shelved(
            DEVICES,
            ResourceClaim.class,
            (with, claim) -> with.devices().claim(claim),
            Shelves.RESOURCE_CLAIMS,
            OPTIONAL,
            OFTEN_LEFT_OUT);
    public static final Kind<ClaimSpec> CLAIM_TEMPLATE = typed(
            DEVICES,
            ResourceClaimTemplate.class,
            (with, template) -> with.devices().template(template),
            OPTIONAL,
            OFTEN_LEFT_OUT,
            SHAPES_GROUPS);
    public static final Kind<TaintRule> DEVICE_TAINT_RULE = shelved(
            DEVICES,
            DeviceTaintRule.class,
            (with, rule) -> with.devices().taintRule(rule),
            Shelves.TAINT_RULES,
            OPTIONAL,
            SHAPES_GROUPS);

    public static final Kind<ReplicaBounds> HPA =
            custom("autoscaling/v2", "HorizontalPodAutoscaler", ReplicaBounds::ofHpa, NAMESPACED);
    public static final Kind<ReplicaBounds> SCALED_OBJECT =
            custom("keda.sh/v1alpha1", "ScaledObject", ReplicaBounds::ofKeda, NAMESPACED, OPTIONAL);
    public static final Kind<Resources> POD_METRICS =
            custom("metrics.k8s.io/v1beta1", "PodMetrics", PodUsage::of, NAMESPACED, OPTIONAL, UNWATCHED);

    public static final Kind<GenericKubernetesResource> NODE_GROUP =
            declared(STOWAGE, "NodeGroup", FILE_ONLY, SHAPES_GROUPS);
    public static final Kind<GenericKubernetesResource> TIMELINE = declared(STOWAGE, "Timeline", FILE_ONLY);

    static {
        typed("v1", ReplicationController.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD);
        typed("apps/v1", Deployment.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD);
        typed("apps/v1", ReplicaSet.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD);
        typed("apps/v1", StatefulSet.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD);
        typed("apps/v1", DaemonSet.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD, SHAPES_GROUPS);
        typed("batch/v1", Job.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD);
        typed("batch/v1", CronJob.class, (with, object) -> BuiltInWorkloads.of(object), WORKLOAD);
        custom("argoproj.io/v1alpha1", "Rollout", CustomWorkloads::argoRollout, NAMESPACED, OPTIONAL, WORKLOAD);
        custom(
                "apps.openshift.io/v1",
                "DeploymentConfig",
                CustomWorkloads::deploymentConfig,
                NAMESPACED,
                OPTIONAL,
                WORKLOAD);
        custom("apps.kruise.io/v1alpha1", "CloneSet", CustomWorkloads::cloneSet, NAMESPACED, OPTIONAL, WORKLOAD);
        custom("apps.kruise.io/v1beta1", "StatefulSet", CustomWorkloads::statefulSet, NAMESPACED, OPTIONAL, WORKLOAD);
        custom(
                "apps.kruise.io/v1alpha1",
                "DaemonSet",
                CustomWorkloads::daemonSet,
                NAMESPACED,
                OPTIONAL,
                WORKLOAD,
                SHAPES_GROUPS);

        declared("karpenter.sh/v1", "NodePool", OPTIONAL, SHAPES_GROUPS);
        declared("karpenter.sh/v1", "NodeClaim", OPTIONAL, SHAPES_GROUPS);
        declared("karpenter.sh/v1alpha1", "NodeOverlay", OPTIONAL, SHAPES_GROUPS);
        declared("karpenter.k8s.aws/v1", "EC2NodeClass", OPTIONAL, SHAPES_GROUPS);
        for (String name : List.of("MachineDeployment", "MachineSet", "MachinePool", "Machine")) {
            declared(CLUSTER_API, name, NAMESPACED, OPTIONAL, SHAPES_GROUPS);
        }
        declared(OPENSHIFT_MACHINES, "MachineSet", NAMESPACED, OPTIONAL, SHAPES_GROUPS);
        declared(OPENSHIFT_MACHINES, "Machine", NAMESPACED, OPTIONAL, SHAPES_GROUPS);
        declared("infrastructure.cluster.x-k8s.io/v1beta2", "*MachineTemplate", NAMESPACED, OPTIONAL, SHAPES_GROUPS);
        declared("infrastructure.cluster.x-k8s.io/v1beta2", "*MachinePool", NAMESPACED, OPTIONAL, SHAPES_GROUPS);

        declared("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration", FILE_ONLY);
        declared(STOWAGE, "DumpRecord", FILE_ONLY);
    }

    private Kinds() {}

    /** Every entry. A name that starts with a star stands for all kinds of its group that end in the rest. */
    public static List<Kind<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    /** The entries of this name, Kubernetes' own first. */
    public static List<Kind<?>> named(String name) {
        return BY_NAME.getOrDefault(name, List.of());
    }

    /** The entry for a kind of an API group, in whichever version. */
    public static Optional<Kind<?>> find(String group, String name) {
        for (Kind<?> kind : named(name)) {
            if (kind.group().equals(group)) {
                return Optional.of(kind);
            }
        }
        for (Kind<?> family : named("*")) {
            if (family.group().equals(group) && name.endsWith(family.name().substring(1))) {
                return Optional.of(renamed(family, name));
            }
        }
        return Optional.empty();
    }

    public static Optional<Kind<?>> of(HasMetadata object) {
        List<Kind<?>> namesakes = named(Fields.text(object.getKind()));
        boolean isTyped = !(object instanceof GenericKubernetesResource)
                && !namesakes.isEmpty()
                && namesakes.get(0).model().isInstance(object);
        return isTyped
                ? Optional.of(namesakes.get(0))
                : find(Kind.groupOf(Fields.text(object.getApiVersion())), Fields.text(object.getKind()));
    }

    /** Whether some kind of this name makes pods from a template. */
    public static boolean isWorkload(String name) {
        return named(name).stream().anyMatch(kind -> kind.is(WORKLOAD));
    }

    private static <V> Kind<V> renamed(Kind<V> family, String name) {
        return new Kind<>(family.apiVersion(), name, family.model(), family.traits(), family.conversion(), null);
    }

    private static Kind<GenericKubernetesResource> declared(String apiVersion, String name, Trait... traits) {
        return custom(apiVersion, name, object -> object, traits);
    }

    private static <V> Kind<V> custom(
            String apiVersion, String name, Function<GenericKubernetesResource, V> conversion, Trait... traits) {
        return add(new Kind<>(
                apiVersion,
                name,
                GenericKubernetesResource.class,
                Set.of(traits),
                (with, object) -> conversion.apply((GenericKubernetesResource) object),
                null));
    }

    private static <O extends HasMetadata, V> Kind<V> typed(
            String apiVersion, Class<O> model, BiFunction<EntryConverter, O, V> conversion, Trait... traits) {
        return shelved(apiVersion, model, conversion, null, traits);
    }

    private static <O extends HasMetadata, V> Kind<V> shelved(
            String apiVersion,
            Class<O> model,
            BiFunction<EntryConverter, O, V> conversion,
            @Nullable Shelf<V> shelf,
            Trait... traits) {
        Set<Trait> all =
                Namespaced.class.isAssignableFrom(model) ? EnumSet.of(NAMESPACED) : EnumSet.noneOf(Trait.class);
        all.addAll(List.of(traits));
        return add(new Kind<>(
                apiVersion,
                model.getSimpleName(),
                model,
                all,
                (with, object) -> conversion.apply(with, model.cast(object)),
                shelf));
    }

    private static <V> Kind<V> add(Kind<V> kind) {
        ALL.add(kind);
        BY_NAME.computeIfAbsent(kind.name().startsWith("*") ? "*" : kind.name(), unused -> new ArrayList<>())
                .add(kind);
        return kind;
    }
}
