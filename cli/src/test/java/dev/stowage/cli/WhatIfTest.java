package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import io.vavr.collection.Vector;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WhatIfTest {
    private static final Path CLUSTER = TestFiles.example("platform/cluster.yaml");
    private static final String ZONE_A = "topology.kubernetes.io/zone=zone-a";

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"estimate", "explain", "plan", "drain", "capacity --of=deploy/shop/api"})
    void lostPodsAreInEveryAnswerAndFailTheGate(String command) {
        Vector<Object> arguments = Vector.<Object>of((Object[]) command.split(" ", -1))
                .appendAll(List.of(CLUSTER, "--lose-nodes", "kubernetes.io/hostname=apps-a2"));
        assertThat(texts(Run.of(arguments.append("-ojson").toJavaArray()).json().get("lostPods")))
                .containsExactly("shop/debug");
        assertThat(Run.of(arguments.append("--fail-on-unplaced").toJavaArray()).status())
                .isEqualTo(1);
    }

    @Test
    void aPoolThatIsLostWholeIsBuiltAgainFromItsOldTemplateWithinItsMaxSize() {
        JsonNode plan = Run.of(
                        "plan",
                        CLUSTER,
                        "--lose-nodes",
                        "eks.amazonaws.com/nodegroup=data",
                        "--scale",
                        "sts/shop/db=7",
                        "-ojson")
                .json();
        assertThat(plan.at("/scaleUps/0/group").asString()).isEqualTo("data");
        assertThat(plan.at("/scaleUps/0/nodes").asInt()).isEqualTo(6);
        assertThat(plan.at("/unplaced/0/cause").asString()).isEqualTo("LimitReached");
    }

    @Test
    void aPlanThatALimitStopsDoesNotSayThatNoNodeWouldHelp() {
        assertThat(Run.of("plan", CLUSTER, "--scale=deploy/shop/api=60", "--max-nodes-total=1")
                        .out())
                .startsWith("A limit forbids the nodes that would help.");
    }

    @Test
    void noNodeIsAddedInAZoneThatIsDown() {
        JsonNode plan = Run.of(
                        "plan",
                        CLUSTER,
                        TestFiles.example("platform/instance-types.yaml"),
                        "--lose-nodes",
                        ZONE_A,
                        "--scale",
                        "deploy/shop/api=60",
                        "-ojson")
                .json();
        assertThat(plan.findValuesAsString("zone")).contains("zone-b", "zone-c").doesNotContain("zone-a");
    }

    @Test
    void anOutageShowsEachWorkloadsReplicasAndBudget() {
        assertThat(Run.of("plan", CLUSTER, "--lose-nodes", ZONE_A).out())
                .containsPattern("Deployment shop/web +12 +8 +0 +holds: web needs 6 ready and has 8");
        assertThat(Run.of("plan", CLUSTER, "--lose-nodes", ZONE_A, "--delete-lost-nodes")
                        .out())
                .containsPattern("Deployment shop/web +12 +8 +4 ");
    }

    @Test
    void aLostPodHasUsedItsBudget() {
        JsonNode drain = Run.of("drain", CLUSTER, "--lose-nodes", ZONE_A, "--node", "data-b1", "-ojson")
                .json();
        assertThat(drain.at("/nodes/0/reason").asString()).isEqualTo("NotEnoughPdb");
        assertThat(drain.at("/nodes/0/blockingPod").asString()).isEqualTo("shop/db-1");
    }

    @ParameterizedTest
    @CsvSource({
        "plan, --scale=deploy/shop/web=36, 0",
        "plan, --scale=sts/shop/db=7, 1",
        "drain, --node=gpu-a1, 0",
        "drain, --node=apps-a1, 1",
        "drain, --node=apps-a2, 1",
        "drain, --consolidate, 0",
        "capacity, --of=job/ml/embed, 0",
        "capacity, --of=sts/shop/db, 1"
    })
    void theGateFailsOnlyWhenAPodHasNoNode(String command, String option, int status) {
        assertThat(Run.of(command, CLUSTER, option, "--fail-on-unplaced").status())
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "plan | --expander=least-wast | did you mean \"least-waste\"",
                        "plan | --strategy=scheduler | scheduler is for estimate",
                "plan | --lose-nodes=zone=zone-a | --lose-nodes: no node matches",
                        "drain | --node=apps-a9 | did you mean \"apps-a1\"",
                "drain | --scale-down-utilization-threshold=50 | from 0 to 1",
                        "capacity | --of=deploy/shop/wep | did you mean \"Deployment shop/web\"",
                "capacity | --of=ds/kube-system/logs | one pod for each node", "explain | -opdf | expected one of"
            })
    void aMistakeGetsAClearErrorAndNoAnswer(String command, String option, String message) {
        Run run = Run.of(command, CLUSTER, option);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void aPodToCopyMayBringItsOwnClaimTemplate() {
        Path nodes = TestFiles.containing("""
                {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {pods: "110"}}}
                ---
                {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {}}
                ---
                apiVersion: resource.k8s.io/v1
                kind: ResourceSlice
                metadata: {name: n1}
                spec: {driver: gpu.example.com, nodeName: n1, pool: {name: n1, generation: 1, resourceSliceCount: 1}, devices: [{name: a}, {name: b}, {name: c}]}
                """);
        String pod = """
                apiVersion: resource.k8s.io/v1
                kind: ResourceClaimTemplate
                metadata: {name: one}
                spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: train}
                spec: {containers: [{name: main}], resourceClaims: [{name: gpu, resourceClaimTemplateName: one}]}
                """;
        JsonNode capacity =
                Run.withInput(pod, "capacity", nodes, "--of", "-", "-ojson").json();
        assertThat(capacity.get("copies").asInt()).isEqualTo(3);
        assertThat(capacity.at("/limits/0/plugin").asString()).isEqualTo("DynamicResources");
    }

    @Test
    void aPodThatIsNotEvaluatedHasNoCountOfCopies() {
        String pod =
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {schedulerName: other, containers: [{name: main}]}}";
        JsonNode capacity =
                Run.withInput(pod, "capacity", CLUSTER, "--of", "-", "-ojson").json();
        assertThat(capacity.has("copies")).isFalse();
        assertThat(capacity.get("notEvaluated").size()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"estimate", "explain", "plan", "drain"})
    void aPageKeepsNamesAsTextAndLoadsNothing(String command) {
        String objects = """
                {apiVersion: v1, kind: Pod, metadata: {name: '"><img src=x>'}, spec: {containers: [{name: main, resources: {requests: {cpu: "7"}}}]}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: '"><img src=x>2'}, spec: {nodeName: apps-a1, containers: [{name: main, resources: {requests: {cpu: "1"}}}]}}
                """;
        Run run = Run.withInput(objects, command, CLUSTER, "-", "-ohtml");
        assertThat(run.out())
                .startsWith("<!DOCTYPE html>")
                .contains("&quot;&gt;&lt;img src=x&gt;")
                .doesNotContain("<img", "<script", "<link", "url(", "http:", "https:");
    }

    @Test
    void identicalNodesShareACard() {
        String page = Run.of(
                        "plan",
                        CLUSTER,
                        TestFiles.example("platform/instance-types.yaml"),
                        "--group=compute-4",
                        "--scale=deploy/shop/api=1018",
                        "-ohtml")
                .out();
        assertThat(page).contains("Add 500 nodes", "+ 499 identical").containsOnlyOnce("class=\"card\"");
    }

    @Test
    void aQuotaEndsTheCountOfCopies() {
        String cluster = """
            {apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {allocatable: {cpu: 64, pods: 110}}}
            ---
            {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, uid: q}, spec: {hard: {requests.cpu: 5}}, status: {used: {requests.cpu: 2}}}
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, uid: w}, spec: {template: {spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}}}
            """;

        assertThat(Run.withInput(cluster, "capacity", "-", "--of", "deploy/default/web")
                        .out())
                .startsWith(
                        "Room for 3 more pods of Deployment default/web.\nWhat runs out first: ResourceQuota default/q");
    }
}
