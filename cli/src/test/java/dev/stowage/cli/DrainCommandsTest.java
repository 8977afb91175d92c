package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DrainCommandsTest {
    private static final Path PLATFORM = TestFiles.root().resolve("testdata/examples/platform/cluster.yaml");

    private static final String NODES = """
            {apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1}, status: {allocatable: {cpu: 4, pods: 110}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: cp, uid: cp, labels: {node-role.kubernetes.io/control-plane: ''}},
             status: {allocatable: {cpu: 4, pods: 110}}}
            """;
    private static final String POD = """
            ---
            {apiVersion: v1, kind: Pod, spec: {nodeName: n1, containers: [{name: main}]},
             metadata: {name: web-1, uid: web-1, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]}}
            """;
    private static final String RECORD = """
            ---
            {apiVersion: stowage.dev/v1, kind: DumpRecord, metadata: {name: dump}, spec: {listed: [Node, Pod, PodDisruptionBudget]}}
            """;

    private static String firstLine(String input, String command) {
        return Run.withInput(input, command, "-").out().lines().findFirst().orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"drain", "upgrade"})
    void theFirstLineAssumesNoBudgetUnlessADumpListedThem(String command) {
        assertThat(firstLine(NODES + POD, command)).contains("assumes that the cluster has no disruption budget");
        assertThat(firstLine(NODES + POD + RECORD, command)).doesNotContain("assumes");
    }

    @ParameterizedTest
    @CsvSource({"drain, --node=n1", "drain, --consolidate", "upgrade, --node=n1"})
    void nodesWithoutTheirPodsFailTheGateUnlessADumpListedThePods(String command, String option) {
        Run partial = Run.withInput(NODES, command, "-", option, "--fail-on-unplaced");
        assertThat(partial.status()).isEqualTo(1);
        assertThat(partial.out().lines().findFirst().orElseThrow()).contains("no answer");
        assertThat(Run.withInput(NODES + RECORD, command, "-", option, "--fail-on-unplaced")
                        .status())
                .isZero();
    }

    @Test
    void assumingAPackingLetsGoANodeThatTheSchedulerWouldNotEmpty() {
        assertThat(Run.of("drain", PLATFORM, "--node=apps-a1").out()).contains("0 of 1 node can go", "--assume-packed");
        assertThat(Run.of("drain", PLATFORM, "--node=apps-a1", "--assume-packed")
                        .out())
                .contains("1 of 1 node can go");
    }

    @Test
    void anUpgradeLeavesOutTheControlPlaneUnlessItIsNamed() {
        JsonNode all = Run.withInput(NODES + POD, "upgrade", "-", "-o", "json").json();
        assertThat(all.get("nodes"))
                .extracting(node -> node.get("node").asString())
                .containsExactly("n1");
        assertThat(Run.withInput(NODES + POD, "upgrade", "-", "--node=cp", "-o", "json")
                        .json()
                        .get("finishes")
                        .asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"--group=gpu, 0", "--group=apps, 1", "--max-surge=-1, 2", "--node=nowhere, 2"})
    void anUpgradesStatusTellsAHangFromBadUsage(String option, int status) {
        assertThat(Run.of("upgrade", PLATFORM, option, "--fail-on-unplaced").status())
                .isEqualTo(status);
    }

    @Test
    void theNodesOfALostZoneAreNotOfferedForADrain() {
        JsonNode drain = Run.of("drain", PLATFORM, "--lose-nodes=topology.kubernetes.io/zone=zone-a", "-o", "json")
                .json();
        assertThat(drain.get("nodes"))
                .extracting(node -> node.get("node").asString())
                .contains("apps-b1")
                .doesNotContain("apps-a1");
    }
}
