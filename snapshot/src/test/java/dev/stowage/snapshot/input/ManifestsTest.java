package dev.stowage.snapshot.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.storage.Storage;
import dev.stowage.testdata.TestFiles;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
    private static final String NODE = """
            {apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {allocatable: {cpu: 4, pods: 110}}}
            """;
    private static final String RUNNING = """
            {apiVersion: v1, kind: Pod, metadata: {name: web-abc-%s, uid: u, labels: {app: web, pod-template-hash: abc},
              ownerReferences: [{kind: ReplicaSet, name: web-abc, controller: true}]},
              spec: {nodeName: n1, containers: [{name: main, image: 'web:1', resources: {requests: {cpu: 1}}}]}}
            """;
    private static final String RECORD = deployment("uid: web", "replicas: 2,", "1", "imagePullPolicy: IfNotPresent");

    private static String deployment(String metadata, String replicas, String cpu, String container) {
        return """
                {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, %s}, spec: {%s selector: {matchLabels: {app: web}},
                  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: 'web:1', resources: {requests: {cpu: %s}}, %s}]}}}}
                """.formatted(metadata, replicas, cpu, container);
    }

    private static Cluster read(ClusterLoader loader, String... documents) {
        return loader.read(
                List.of(TestFiles.containing("---\n" + String.join("\n---\n", documents))),
                InputStream.nullInputStream());
    }

    private static Cluster read(String... documents) {
        return read(Cluster.loader(), documents);
    }

    private static Cluster over(String manifest) {
        return read(NODE, RUNNING.formatted("x"), RUNNING.formatted("y"), RECORD, manifest);
    }

    private static int running(Cluster cluster) {
        return cluster.snapshot().nodeInfo("n1").pods().size();
    }

    @Test
    void aRecordMakesNoPods() {
        assertThat(read(NODE, RECORD).pendingPods()).isEmpty();
    }

    @Test
    void anUnchangedTemplateChangesOnlyTheCount() {
        Cluster cluster = over(deployment("", "replicas: 5,", "1000m", ""));

        assertThat(running(cluster)).isEqualTo(2);
        assertThat(cluster.pendingPods())
                .hasSize(3)
                .allMatch(pod -> "abc".equals(pod.labels().get("pod-template-hash")));
        assertThat(running(over(deployment("", "replicas: 1,", "1", "")))).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"2|''", "1|'env: [{name: A, value: b}]'", "1|'args: [--fast]'"})
    void aChangedTemplateReplacesEveryPodAndKeepsTheCount(String cpu, String container) {
        Cluster cluster = over(deployment("", "", cpu, container));

        assertThat(running(cluster)).isZero();
        assertThat(cluster.pendingPods()).hasSize(2);
    }

    @Test
    void scalingARecordAddsThePodsThatAreMissing() {
        ClusterLoader loader = Cluster.loader().scaling("Deployment", ObjectKey.parse("web"), 6);

        assertThat(read(loader, NODE, RUNNING.formatted("x"), RECORD).pendingPods())
                .hasSize(5);
        assertThatThrownBy(() -> read(Cluster.loader().scaling("Deployment", ObjectKey.parse("wbe"), 6), RECORD))
                .hasMessageContaining("did you mean \"Deployment/default/web\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"''|1", "parallelism: 8, completions: 3,|3", "parallelism: 8, suspend: true,|0"})
    void aJobOrOneRunOfACronJobStartsItsParallelPods(String fields, int pods) {
        String spec = "{" + fields + " template: {spec: {containers: [{name: main}]}}}";

        assertThat(read("{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: " + spec + "}")
                        .pendingPods())
                .hasSize(pods);
        assertThat(read("{apiVersion: batch/v1, kind: CronJob, metadata: {name: j}, spec: {jobTemplate: {spec: " + spec
                                + "}}}")
                        .pendingPods())
                .hasSize(pods);
    }

    @Test
    void aStatefulSetsPodsGetTheirOwnClaims() {
        Cluster cluster = read("""
                {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, template: {spec: {containers: [{name: main}]}},
                  volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}]}}""");

        assertThat(cluster.pendingPods())
                .extracting(pod -> Storage.claimKey(pod, pod.volumes().get(0)).name())
                .containsExactly("data-db-0", "data-db-1");
        assertThat(cluster.state().objects().unknownKinds())
                .contains("StorageClass")
                .doesNotContain("PersistentVolumeClaim");
    }

    @Test
    void aDaemonSetManifestPinsAPodToEachNodeThatItSelects() {
        String daemonSet =
                "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs}, spec: {template: {spec: {nodeSelector: {%s}, containers: [{name: main}]}}}}";

        assertThat(read(NODE, daemonSet.formatted("")).pendingPods())
                .extracting(pod -> pod.shape().nodeRules().required())
                .containsExactly(NodeSelector.ofName("n1"));
        assertThat(read(NODE, daemonSet.formatted("os: windows")).pendingPods()).isEmpty();
    }

    @Test
    void onlyAPodThatDoesNotExistYetPassesAdmission() {
        String pod =
                "{apiVersion: v1, kind: Pod, metadata: {%s}, spec: {runtimeClassName: kata, containers: [{name: a}, {name: b, resources: {limits: {cpu: 2}}}]}}";
        Cluster cluster = read(
                "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: {cpu: 500m}}]}}",
                "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, overhead: {podFixed: {cpu: 250m}}}",
                "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 7, globalDefault: true}",
                pod.formatted("name: new"),
                pod.formatted("name: old, uid: u"));

        assertThat(cluster.pendingPods())
                .extracting(each -> each.shape().requests().milliCpu() + " at " + each.priority())
                .containsExactly("2750 at 7", "2000 at 0");
    }

    @Test
    void theHigherResourceVersionWinsInEitherOrder() {
        String node =
                "{apiVersion: v1, kind: Node, metadata: {name: n1, uid: u, resourceVersion: '%s'}, status: {allocatable: {cpu: %s}}}";

        assertThat(read(node.formatted(9, 1), node.formatted(10, 2))
                        .snapshot()
                        .nodeInfo("n1")
                        .free("cpu"))
                .isEqualTo(2000);
        assertThat(read(node.formatted(10, 2), node.formatted(9, 1))
                        .snapshot()
                        .nodeInfo("n1")
                        .free("cpu"))
                .isEqualTo(2000);
    }

    @Test
    void twoManifestsOfOneObjectMustAgree() {
        assertThat(read(deployment("", "", "1", ""), deployment("", "", "1", ""))
                        .pendingPods())
                .hasSize(1);
        assertThatThrownBy(() -> read(deployment("", "", "1", ""), deployment("", "", "2", "")))
                .hasMessageContaining("Deployment default/web: is given twice")
                .hasMessageContaining("the other is at");
    }

    @Test
    void aPodOnAnUnknownNodeGetsAWarning() {
        assertThat(read(RUNNING.formatted("x")).warnings())
                .singleElement()
                .asString()
                .contains("default/web-abc-x", "n1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "replicas: 2000000000,|1|spec.replicas: would make 2000000000 pods",
                "replicas: -1,|1|spec.replicas: must be zero or more",
                "''|-1|spec.template.spec.containers[0].resources.requests.cpu: \"-1\" is negative"
            })
    void aBadManifestIsRefusedWithItsPlaceObjectAndField(String replicas, String cpu, String message) {
        assertThatThrownBy(() -> read(deployment("", replicas, cpu, "")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(".yaml:")
                .hasMessageContaining("Deployment ")
                .hasMessageContaining(message);
    }

    @Test
    void aBudgetWithoutAStatusGetsOneFromItsPods() {
        Cluster cluster = read(
                NODE,
                RUNNING.formatted("x"),
                RUNNING.formatted("y"),
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 40%, selector: {matchLabels: {app: web}}}}");

        assertThat(cluster.budgets())
                .extracting(DisruptionBudget::disruptionsAllowed)
                .containsExactly(1);
    }
}
