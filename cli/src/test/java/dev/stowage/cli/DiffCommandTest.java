package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DiffCommandTest {
    private static final Path PLATFORM = TestFiles.example("platform/cluster.yaml");

    /** A full node, a pod that needs one more, and a replica that fits none. */
    private static final String DUMP = """
            {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: apps}, spec: {pricePerHour: 0.25}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1, labels: {eks.amazonaws.com/nodegroup: apps}}, status: {allocatable: {cpu: 4, pods: 9}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: full, uid: a}, spec: {nodeName: n1, containers: [{name: c, resources: {requests: {cpu: 4}}}]}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: waiting, uid: b}, spec: {containers: [{name: c, resources: {requests: {cpu: 4}}}]}}
            ---
            {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: giant, uid: g}, spec: {replicas: 1, selector: {matchLabels: {app: giant}}, template: {metadata: {labels: {app: giant}}, spec: {containers: [{name: c, resources: {requests: {cpu: 64}}}]}}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: giant-x, uid: c, labels: {app: giant}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: giant, uid: g, controller: true}]}, spec: {containers: [{name: c, resources: {requests: {cpu: 64}}}]}}
            """;

    private static final String WEB = """
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, resources: {requests: {cpu: 3}}}]}}}}
            """;
    private static final String OPERATED = """
            ---
            {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {namespace: default, name: main}, spec: {replicas: 2}}
            """;
    private static final String QUOTA = """
            ---
            {apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: "4"}}}
            """;

    @Test
    void onlyTheDifferenceIsReported() {
        JsonNode diff = Run.withInput(DUMP + WEB, "diff", "-", "--fail-on-unplaced", "-ojson")
                .json();

        assertThat(diff.get("addedNodes").asInt()).isEqualTo(2);
        assertThat(diff.get("addedCostPerHour").asDouble()).isEqualTo(0.5);
        assertThat(diff.get("newlyUnplaced")).isEmpty();
        assertThat(diff.get("workloads").toString())
                .isEqualTo(
                        "[{\"workload\":\"default/web\",\"kind\":\"Deployment\",\"podsBefore\":0,\"podsAfter\":2,\"addedRequests\":{\"cpu\":6000}}]");
    }

    @Test
    void noChangePassesTheStrictestGate() {
        Run run = Run.withInput(DUMP, "diff", "-", "--max-added-nodes=0", "--max-added-cost=0");

        assertThat(run.status()).isZero();
        assertThat(run.out())
                .startsWith(
                        "The changes add no node.\nNot counted: the cluster already needs 1 more node, and has 1 pod");
    }

    @ParameterizedTest
    @CsvSource({
        "--max-added-nodes=2, 0", "--max-added-nodes=1, 1", "--max-added-nodes=0, 1", "--max-added-nodes=-1, 2",
        "--max-added-cost=0.5, 0", "--max-added-cost=0.49, 1", "--max-added-cost=0, 1", "--max-added-cost=cheap, 2"
    })
    void aLimitFailsOnlyWhenItIsExceeded(String gate, int status) {
        assertThat(Run.withInput(DUMP + WEB, "diff", "-", gate).status()).isEqualTo(status);
    }

    @Test
    void aNodeWithoutAPriceIsNotFree() {
        Run run = Run.withInput(DUMP.replace("pricePerHour: 0.25", "") + WEB, "diff", "-", "--max-added-cost=99");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("no price for apps");
    }

    @Test
    void oneMoreReplicaThatIsStuckFailsEvenALimitOnNodes() {
        Run run = Run.withInput(DUMP, "diff", "-", "--scale=rs/default/giant=2", "--max-added-nodes=9");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out())
                .startsWith("The changes leave 1 pod without a place")
                .doesNotContain("giant-x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"estimate", "explain", "plan", "diff", "simulate", "overview"})
    void anObjectThatIsNotEvaluatedIsOnTheFirstLineAndFailsTheGate(String command) {
        Run run = Run.withInput(OPERATED, command, PLATFORM, "-", "--fail-on-unplaced");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out().lines().findFirst().orElseThrow()).contains("incomplete: 1 object");
        assertThat(run.out()).contains("Prometheus default/main");
        assertThat(Run.of(command, PLATFORM, "--fail-on-unplaced").status()).isZero();
    }

    @Test
    void podsThatAQuotaRefusesAskForNoNodeAndFailTheGate() {
        JsonNode diff = Run.withInput(DUMP + WEB + QUOTA, "diff", "-", "-ojson").json();

        assertThat(diff.get("addedNodes").asInt()).isEqualTo(1);
        assertThat(diff.at("/refused/0/pods")).hasSize(1);
        assertThat(Run.withInput(DUMP + WEB + QUOTA, "diff", "-", "--fail-on-unplaced")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void nodesThatTheClusterNeedsAnywayAreNotBlamedOnARollout() {
        String newImage = """
                {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: search}, spec: {selector: {matchLabels: {app: search}}, strategy: {type: Recreate}, template: {metadata: {labels: {app: search}}, spec: {containers: [{name: main, image: example.com/search:2}]}}}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: waiting, uid: w}, spec: {containers: [{name: c, resources: {requests: {cpu: 7}}}]}}
                """;

        assertThat(Run.withInput(newImage, "diff", PLATFORM, "-").out())
                .startsWith("The changes add no node.\nNot counted: the cluster already needs 1 more node.")
                .contains("Rollouts");
    }

    @Test
    void theManualsPipelineRuns() throws IOException {
        String release = Files.readString(TestFiles.example("platform/release.yaml"));
        List<Run> runs = Pattern.compile("\\| stowage (diff .*?) >")
                .matcher(Files.readString(TestFiles.root().resolve("docs/pipeline.md")))
                .results()
                .map(line -> Stream.of(line.group(1).split(" "))
                        .map(word -> word.equals("cluster.json.gz") ? PLATFORM : word))
                .map(words -> Run.withInput(release, words.toArray()))
                .toList();

        assertThat(runs).hasSize(2).allSatisfy(run -> {
            assertThat(run.status()).as(run.err()).isZero();
            assertThat(run.out()).startsWith("### The changes add ");
        });
    }

    @ParameterizedTest
    @CsvSource({"nfs, nfs, 0", "'', '', 0", "nfs, other, 1"})
    void aNewClaimTakesAVolumeThatComesWithIt(String ofClaim, String ofVolume, int status) {
        String release = """
            ---
            {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: standard, uid: s}, provisioner: disk.example.com}
            ---
            {apiVersion: v1, kind: PersistentVolume, metadata: {name: share}, spec: {storageClassName: '%s', capacity: {storage: 5Gi}, accessModes: [ReadWriteMany]}}
            ---
            {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: share}, spec: {storageClassName: '%s', resources: {requests: {storage: 5Gi}}, accessModes: [ReadWriteMany]}}
            """.formatted(ofVolume, ofClaim)
                + WEB.replace(
                        "containers:", "volumes: [{name: v, persistentVolumeClaim: {claimName: share}}], containers:");

        assertThat(Run.withInput(DUMP + release, "diff", "-", "--fail-on-unplaced")
                        .status())
                .isEqualTo(status);
    }

    @Test
    void aSchedulerConfigurationAmongTheFilesCounts() {
        String configuration = """
            ---
            {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{schedulerName: default-scheduler}, {schedulerName: batch}]}
            """;
        String release = DUMP + WEB.replace("containers:", "schedulerName: batch, containers:");

        assertThat(Run.withInput(release, "diff", "-", "--fail-on-unplaced").status())
                .isEqualTo(1);
        assertThat(Run.withInput(release + configuration, "diff", "-", "--fail-on-unplaced")
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "3, 1"})
    void replicasThatAQuotaKeptOutBeforeFailNoGate(int replicas, int refused) {
        String dump = DUMP
                + QUOTA.replace("name: few", "name: few, uid: q").replace("4", "3")
                + WEB.replace("name: web", "name: web, uid: w");
        Run run = Run.withInput(dump + WEB.replace("replicas: 2", "replicas: " + replicas), "diff", "-", "-ojson");

        assertThat(run.json().at("/refused/0/pods")).hasSize(refused);
    }

    @Test
    void aNewDaemonSetGetsItsRoomBeforeTheOtherNewPods() {
        String release = WEB
                + WEB.replace("Deployment", "DaemonSet")
                        .replace("replicas: 2,", "")
                        .replace("web", "zipkin")
                        .replace("cpu: 3", "cpu: 1");
        String dump = DUMP.replace(
                        "nodeName: n1, containers: [{name: c, resources: {requests: {cpu: 4}}}]",
                        "nodeName: n1, containers: [{name: c, resources: {requests: {cpu: 1}}}]")
                .replace(
                        "spec: {containers: [{name: c, resources: {requests: {cpu: 4}}}]",
                        "spec: {containers: [{name: c}]");

        JsonNode diff = Run.withInput(dump + release, "diff", "-", "--fail-on-unplaced", "-ojson")
                .json();

        assertThat(diff.get("addedNodes").asInt()).isEqualTo(2);
    }

    @Test
    void aNewImageAloneAddsAndSavesNothing() {
        Path shop = TestFiles.example("shop/cluster.yaml");

        JsonNode diff = Run.of("diff", shop, TestFiles.example("shop-release/web.yaml"), "-n", "shop", "-ojson")
                .json();

        assertThat(diff.get("groups")).isEmpty();
        assertThat(diff.at("/rollouts/0/finishes").asBoolean()).isTrue();
    }
}
