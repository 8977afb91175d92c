package dev.stowage.snapshot.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KindsTest {
    @ParameterizedTest
    @CsvSource({
        "v1, Namespace Node Pod Service LimitRange PersistentVolume PersistentVolumeClaim ReplicationController",
        "apps/v1, Deployment ReplicaSet StatefulSet DaemonSet",
        "batch/v1, Job CronJob",
        "policy/v1, PodDisruptionBudget",
        "scheduling.k8s.io/v1, PriorityClass",
        "node.k8s.io/v1, RuntimeClass",
        "storage.k8s.io/v1, StorageClass CSINode CSIDriver CSIStorageCapacity VolumeAttachment",
        "resource.k8s.io/v1, DeviceClass ResourceSlice ResourceClaim ResourceClaimTemplate"
    })
    void eachKindIsBoundToItsTypeWithTheFieldNamesOfItsAnnotations(String apiVersion, String kinds) {
        Set<Shape> checked = new HashSet<>();
        Pattern.compile(" ").splitAsStream(kinds).forEach(kind -> {
            HasMetadata object = Reading.of(object(apiVersion, kind)).only(HasMetadata.class);

            assertThat(object.getClass().getSimpleName()).isEqualTo(kind);
            assertThat(HasMetadata.getApiVersion(object.getClass())).isEqualTo(apiVersion);
            checkNames(Shape.of(object.getClass()), checked);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "stowage.dev/v1, NodeGroup",
        "stowage.dev/v1, Timeline",
        "kubescheduler.config.k8s.io/v1, KubeSchedulerConfiguration"
    })
    void kindsWithoutATypeAreGeneric(String apiVersion, String kind) {
        GenericKubernetesResource object =
                Reading.of(object(apiVersion, kind) + "spec: {maxSize: 3}").only(GenericKubernetesResource.class);

        assertThat(object.getKind()).isEqualTo(kind);
        assertThat(object.getApiVersion()).isEqualTo(apiVersion);
        assertThat(object.getAdditionalProperties()).isEqualTo(Map.of("spec", Map.of("maxSize", 3)));
    }

    @Test
    void otherKindsAndNamesakesAreSkippedAndCounted() {
        Reading reading = Reading.of(String.join(
                "---\n",
                object("v1", "ConfigMap"),
                object("v1", "ConfigMap"),
                object("batch.volcano.sh/v1alpha1", "Job"),
                object("serving.knative.dev/v1", "Service"),
                object("longhorn.io/v1beta2", "Node"),
                object("eks.aws.upbound.io/v1beta1", "NodeGroup"),
                object("example.com/v1", "AllowList")));

        assertThat(reading.objects()).isEmpty();
        assertThat(reading.warnings()).isEmpty();
        assertThat(reading.report().skippedKinds())
                .hasToString("{AllowList=1, ConfigMap=2, Job.batch.volcano.sh=1, Node.longhorn.io=1,"
                        + " NodeGroup.eks.aws.upbound.io=1, Service.serving.knative.dev=1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stowage.dev/v1     | NodeGrup   | in:2: NodeGrup a: kind: stowage.dev/v1 has only the kinds NodeGroup and Timeline; did you mean "NodeGroup"?
            stowage.dev/v2     | NodeGroup  | in:1: NodeGroup a: apiVersion: "stowage.dev/v2" has no NodeGroup; write stowage.dev/v1
            stowage.io/v1      | Timeline   | in:1: Timeline a: apiVersion: "stowage.io/v1" has no Timeline; write stowage.dev/v1
            ''                 | NodeGroup  | in:1: NodeGroup a: apiVersion: is missing; write stowage.dev/v1
            ''                 | Pod        | in:1: Pod a: apiVersion: is missing; write v1
            extensions/v1beta1 | Deployment | in:1: Deployment a: apiVersion: "extensions/v1beta1" has no Deployment; write apps/v1
            v1                 | ''         | in:2: a: kind: is missing; every Kubernetes object has one
            """)
    void aTypeThatCannotBeMeantIsRefused(String apiVersion, String kind, String message) {
        assertThat(Reading.refusal(object(apiVersion, kind))).isEqualTo(message);
    }

    @Test
    void devicesAndRequestsReadAlikeInAllVersions() {
        String device = "attributes: {index: {int: 0}}, capacity: {memory: {value: 8Gi}}";
        String request = "deviceClassName: gpu, count: 2";
        String template = """
                {apiVersion: resource.k8s.io/VERSION, kind: ResourceSlice, spec: {devices: [{name: a, DEVICE}]}}
                ---
                {apiVersion: resource.k8s.io/VERSION, kind: ResourceClaim, spec: CLAIM}
                ---
                {apiVersion: resource.k8s.io/VERSION, kind: ResourceClaimTemplate, spec: {spec: CLAIM}}
                """.replace(
                        "CLAIM", "{devices: {requests: [{name: a, REQUEST}, {name: b, firstAvailable: [{name: c}]}]}}");
        String modern = template.replace("DEVICE", device).replace("REQUEST", "exactly: {" + request + "}");
        String old = template.replace("DEVICE", "basic: {" + device + "}").replace("REQUEST", request);

        Reading v1 = Reading.of(modern.replace("VERSION", "v1"));

        assertThat(v1.only(ResourceSlice.class)
                        .getSpec()
                        .getDevices()
                        .get(0)
                        .getAttributes()
                        .get("index")
                        .getInt())
                .isZero();
        assertThat(v1.only(ResourceClaim.class)
                        .getSpec()
                        .getDevices()
                        .getRequests()
                        .get(0)
                        .getExactly()
                        .getCount())
                .isEqualTo(2);
        assertThat(Reading.of(modern.replace("VERSION", "v1beta2")).objects()).isEqualTo(v1.objects());
        assertThat(Reading.of(old.replace("VERSION", "v1beta1")).objects()).isEqualTo(v1.objects());
    }

    @ParameterizedTest
    @CsvSource({
        "ResourceClass, a DeviceClass",
        "ResourceClassParameters, the selectors and config of a DeviceClass",
        "ResourceClaimParameters, spec.devices of a ResourceClaim",
        "PodSchedulingContext, allocation by the scheduler from ResourceSlices",
        "ResourceClaim, the ResourceClaim of resource.k8s.io/v1",
        "ResourceSlice, the ResourceSlice of resource.k8s.io/v1"
    })
    void aRemovedKindGetsOneWarningWithItsReplacement(String kind, String replacement) {
        Reading reading = Reading.of((object("resource.k8s.io/v1alpha2", kind) + "---\n").repeat(2));

        assertThat(reading.objects()).isEmpty();
        assertThat(reading.warnings())
                .containsExactly("Kubernetes has removed the " + kind
                        + " of resource.k8s.io/v1alpha2, so it is skipped; its replacement is " + replacement);
    }

    @Test
    void anOldBudgetsEmptySelectorStillMatchesNothing() {
        String spec = "spec: {selector: {}}";

        assertThat(Reading.of(object("policy/v1beta1", "PodDisruptionBudget") + spec)
                        .only(PodDisruptionBudget.class)
                        .getSpec()
                        .getSelector())
                .isNull();
        assertThat(Reading.of(object("policy/v1", "PodDisruptionBudget") + spec)
                        .only(PodDisruptionBudget.class)
                        .getSpec()
                        .getSelector())
                .isNotNull();
    }

    @Test
    void aNestedObjectIsBoundUnderTheSameRules() {
        Map<String, ?> claim = Map.of(
                "apiVersion", "resource.k8s.io/v1beta1",
                "kind", "ResourceClaim",
                "spec", Map.of("devices", Map.of("requests", List.of(Map.of("count", 3)))));

        ResourceClaim bound = (ResourceClaim) DumpReader.bind(claim).orElseThrow();

        assertThat(bound.getSpec()
                        .getDevices()
                        .getRequests()
                        .get(0)
                        .getExactly()
                        .getCount())
                .isEqualTo(3);
        assertThat(DumpReader.bind(Map.of("apiVersion", "v1", "kind", "Secret")))
                .isEmpty();
        assertThatThrownBy(() -> DumpReader.bind(Map.of("spec", Map.of("taints", List.of("gpu"))), Node.class))
                .hasMessage("spec.taints[0]: must be a mapping, not the string \"gpu\"");
    }

    @Test
    void aTemplatesLabelsStayAsWrittenWhenItIsBoundLater() {
        Object template = Reading.of(
                        object("stowage.dev/v1", "NodeGroup") + "spec: {metadata: {labels: {a: no, b: 007}}}")
                .only(GenericKubernetesResource.class)
                .getAdditionalProperties()
                .get("spec");

        assertThat(DumpReader.bind(template, Node.class).getMetadata().getLabels())
                .isEqualTo(Map.of("a", "no", "b", "007"));
    }

    private static String object(String apiVersion, String kind) {
        return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: a}\n";
    }

    private static void checkNames(Shape shape, Set<Shape> checked) {
        if (shape.sort() == Shape.Sort.LIST || shape.sort() == Shape.Sort.MAP) {
            checkNames(shape.element(), checked);
        } else if (shape.sort() == Shape.Sort.BEAN && checked.add(shape)) {
            assertThat(shape.newBean().getClass().getName()).startsWith("io.fabric8.");
            shape.properties().forEach((name, property) -> {
                assertThat(property.field().getAnnotation(JsonProperty.class).value())
                        .isEqualTo(name);
                checkNames(property.shape(), checked);
            });
        }
    }
}
