package dev.stowage.snapshot.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scalars, anchors and merge keys mean what they do to kubectl. */
class ValuesTest {
    @ParameterizedTest
    @CsvSource({"yes,true", "On,true", "y,true", "TRUE,true", "no,false", "off,false", "N,false", "!!bool yes,true"})
    void booleansAreThoseOfYaml11(String text, boolean expected) {
        assertThat(spec("hostNetwork: " + text).getHostNetwork()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"0644,420", "0o17,15", "0x1F,31", "0b11,3", "1_000,1000", "08,8", "+1,1", "-010,-8", "2.0,2", "1e3,1000"
    })
    void numbersAreThoseOfYaml11(String text, int expected) {
        assertThat(spec("priority: " + text).getPriority()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"2,2", "0.5,0.5", "1e3,1e3", "010,8", "1_000,1000", "500m,500m", "'\"010\"',010", "1Ei,1Ei", "~,0"})
    void aQuantityReachesTheSinkAsItsText(String text, String expected) {
        var quantity = spec("overhead: {cpu: " + text + "}").getOverhead().get("cpu");

        assertThat(quantity.getAmount() + quantity.getFormat()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.10", "007", "true", "no", "1e3", "2001-01-01", "1:30", "12345678901234567890123"})
    void anUnquotedLabelValueStaysAsWritten(String text) {
        assertThat(spec("nodeSelector:\n  v: " + text).getNodeSelector()).containsExactly(Map.entry("v", text));
    }

    @Test
    void spellingsThatOnlyKubectlsParserKnowsAreRead() {
        PodSpec spec = spec("""
            containers:
            - args: ["\\L\\P\\'", "\\\\L", 'C:\\Logs\\', C:\\Pods, "a -]", -]
            """);

        assertThat(spec.getContainers().get(0).getArgs())
                .containsExactly("\u2028\u2029'", "\\L", "C:\\Logs\\", "C:\\Pods", "a -]", "-");
    }

    @Test
    void anEmptyBlockScalarMayHoldALineOfSpaces() {
        assertThat(Reading.of("apiVersion: v1\nkind: Pod\nspec:\n  hostname: |\n     \n  priority: 1\n")
                        .only(Pod.class)
                        .getSpec()
                        .getHostname())
                .isEmpty();
    }

    @Test
    void keysAndTagsAreResolved() {
        assertThat(spec("nodeSelector:\n  on: !!str null\n  010: !!binary aGk=\n  'no': c")
                        .getNodeSelector())
                .isEqualTo(Map.of("true", "null", "8", "hi", "no", "c"));
    }

    @Test
    void nullsLeaveNoNullInACollection() {
        PodSpec spec = spec("""
                affinity:
                overhead: null
                volumes: ~
                nodeSelector: {empty: }
                containers:
                -
                - {name: app, args: [null]}
                """);

        assertThat(spec.getAffinity()).isNull();
        assertThat(spec.getOverhead()).isEmpty();
        assertThat(spec.getVolumes()).isEmpty();
        assertThat(spec.getNodeSelector()).isEqualTo(Map.of("empty", ""));
        assertThat(spec.getContainers()).extracting(Container::getArgs).containsExactly(List.of(""));
    }

    @Test
    void aCountOrPercentageKeepsItsType() {
        PodDisruptionBudget budget = Reading.of("""
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                spec: {minAvailable: 2, maxUnavailable: 25%}
                """).only(PodDisruptionBudget.class);

        assertThat(budget.getSpec().getMinAvailable()).isEqualTo(new IntOrString(2));
        assertThat(budget.getSpec().getMaxUnavailable()).isEqualTo(new IntOrString("25%"));
        assertThat(budget.getMetadata()).isNotNull();
    }

    @Test
    void ofMergedMappingsTheEarlierWinsAndLaterKeysOverrideBoth() {
        PodSpec spec = spec("""
                x-first: &first {a: first, b: first}
                x-second: &second {a: second, b: second, c: &value second}
                nodeSelector:
                  <<: [*first, *second]
                  b: own
                  d: *value
                """);

        assertThat(spec.getNodeSelector()).isEqualTo(Map.of("a", "first", "b", "own", "c", "second", "d", "second"));
    }

    @Test
    void aMergeReplacesTheKeysAboveItAsInKubectl() {
        assertThat(spec("nodeSelector: {a: own, <<: {a: merged}}").getNodeSelector())
                .isEqualTo(Map.of("a", "merged"));
    }

    @Test
    void aNullOverridesAMergedField() {
        assertThat(spec("<<: {nodeName: n1}\nnodeName: null").getNodeName()).isNull();
    }

    @Test
    void anchorsReachAcrossTheItemsOfAList() {
        Reading reading = Reading.of("""
                x-spec: &spec {priority: 5}
                items:
                - &pod
                  apiVersion: v1
                  kind: Pod
                  metadata: {name: a}
                  spec: *spec
                - <<: *pod
                  metadata: {name: b}
                kind: List
                """);

        assertThat(reading.names()).containsExactly("Pod a", "Pod b");
        assertThat(((Pod) reading.objects().get(1)).getSpec().getPriority()).isEqualTo(5);
        assertThat(reading.warnings()).isEmpty();
    }

    @Test
    void aFieldOfANewerKubernetesIsKeptWithoutAWarning() {
        Reading reading = Reading.of(Reading.pod("quantumPlacement: {qubits: [1, 2.5, yes, '3', null]}"));

        assertThat(reading.only(Pod.class).getSpec().getAdditionalProperties())
                .isEqualTo(Map.of(
                        "quantumPlacement",
                        Map.of("qubits", Arrays.asList(1, new BigDecimal("2.5"), true, "3", null))));
        assertThat(reading.warnings()).isEmpty();
    }

    @Test
    void aRecordOfAPodLosesOnlyWhatNoAnswerNeeds() {
        String spec = """
                containers:
                - env:
                  - name: A
                  image: app:1
                  ports:
                  - hostPort: 80
                volumes:
                - name: token
                  projected:
                    sources:
                    - serviceAccountToken: {}
                """;
        String metadata = """
                metadata:
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}', keep: me}
                  managedFields: [{manager: kubectl}]
                  uid: u1
                """;
        String head = "apiVersion: v1\nkind: Pod\n";
        Pod pod = Reading.of(head + metadata + "spec:\n" + spec.indent(2)).only(Pod.class);
        Deployment deployment = Reading.of("apiVersion: apps/v1\nkind: Deployment\n" + metadata
                        + "spec:\n template:\n  spec:\n" + spec.indent(3))
                .only(Deployment.class);

        assertThat(pod.getMetadata().getAnnotations()).containsOnlyKeys("keep");
        assertThat(pod.getMetadata().getManagedFields()).isEmpty();
        assertThat(pod.getSpec()).isEqualTo(spec("""
                containers: [{image: 'app:1', ports: [{hostPort: 80}]}]
                volumes: [{name: token, projected: {}}]
                """));
        assertThat(Reading.of("spec:\n" + spec.indent(2) + metadata + head).only(Pod.class))
                .isEqualTo(pod);
        assertThat(deployment.getSpec().getTemplate().getSpec()).isEqualTo(spec(spec));
        assertThat(spec(spec).getContainers().get(0).getEnv()).hasSize(1);
    }

    private static PodSpec spec(String text) {
        return Reading.of(Reading.pod(text)).only(Pod.class).getSpec();
    }
}
