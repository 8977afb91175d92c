package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class SimulateCommandTest {
    private static final Path SHOP = TestFiles.example("shop");
    private static final Path DAY = TestFiles.example("shop-day");
    private static final String ONE_POD = """
            {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: g}, spec: {pricePerHour: 2, template: {node: {status: {allocatable: {cpu: 4, pods: 9}}}}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, resources: {requests: {cpu: 3}}}]}}
            """;

    @Test
    void theAnswerHasTheContractsFields() {
        JsonNode answer = Run.withInput(ONE_POD, "simulate", "-", "-o", "json", "--until", "1h")
                .json();
        assertThat(answer.get("nodesAdded").asInt()).isEqualTo(1);
        assertThat(answer.get("cost").asInt()).isEqualTo(2);
        assertThat(answer.get("pods").toString())
                .startsWith(
                        "[{\"pod\":\"default/a\",\"node\":\"g-new-1\",\"createdAt\":0,\"boundAt\":90,\"attempts\":2,");
        assertThat(answer.has("trace")).isFalse();
    }

    @Test
    void aPodThatStillWaitsHasNullsAndFailsTheGate() {
        JsonNode pod = Run.withInput(ONE_POD, "simulate", "-", "-o", "json", "--until", "1m")
                .json()
                .at("/pods/0");
        assertThat(List.of(pod.get("node"), pod.get("boundAt"))).allMatch(JsonNode::isNull);
        assertThat(Run.withInput(ONE_POD, "simulate", "-", "--until", "1m", "--fail-on-unplaced")
                        .status())
                .isEqualTo(1);
        assertThat(Run.withInput(ONE_POD, "simulate", "-", "--fail-on-unplaced").status())
                .isZero();
    }

    @Test
    void theTraceSaysWhichEventWokeWhichPod() {
        assertThat(Run.withInput(ONE_POD, "simulate", "-", "--trace").out())
                .containsPattern("1m30s +Woken +default/a +by Node g-new-1 added");
    }

    @Test
    void theExampleDayGivesTheSameBytesWhateverTheOrderAndTheStore() {
        Run run = Run.of("simulate", SHOP, DAY, "--trace", "-o", "yaml");
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(Run.of("simulate", DAY, SHOP, "--trace", "-o", "yaml", "--store", "basic"))
                .isEqualTo(run);
    }

    @Test
    void theManualShowsTheExampleDayAsItIsPrinted() throws IOException {
        String printed = Run.of("simulate", SHOP, DAY, "--until", "24h").out();
        String manual = Files.readString(TestFiles.root().resolve("docs/simulation.md"));
        String shown = manual.substring(manual.indexOf("Over 1d"), manual.indexOf("...\n```"));
        assertThat(printed).startsWith(shown);
    }

    @Test
    void aZoneThatIsDownHoldsASpreadInASimulationToo() {
        Path platform = TestFiles.example("platform/cluster.yaml");
        String zone = "--lose-nodes=topology.kubernetes.io/zone=zone-a";

        assertThat(Run.of("simulate", platform, zone, "--until=5m").out()).contains("shop/web (4 pods)");
        assertThat(Run.of("simulate", platform, zone, "--until=5m", "--delete-lost-nodes")
                        .out())
                .contains("1 pod still waiting");
    }

    @Test
    void lostNodesGoAtTheStartAndTheirZoneGetsNoNewOnes() {
        JsonNode answer = Run.of(
                        "simulate",
                        SHOP,
                        "--lose-nodes",
                        "topology.kubernetes.io/zone=zone-a",
                        "--delete-lost-nodes",
                        "-o",
                        "json")
                .json();
        assertThat(answer.get("nodes")
                        .valueStream()
                        .filter(node -> node.get("removedAt").toString().equals("0"))
                        .map(node -> node.get("node").asString()))
                .containsExactly("general-a1", "general-a2", "memory-a1");
        assertThat(answer.get("groups").findValuesAsString("group")).doesNotContain("large");
        assertThat(answer.get("nodesAdded").asInt()).isPositive();
    }

    @Test
    void thePageDrawsNodesAndWaitingPodsAndKeepsNamesAsText() {
        String page = Run.withInput(
                        ONE_POD.replace("name: g", "name: '<b>g'"),
                        "simulate",
                        "-",
                        "--until",
                        "3m",
                        "--trace",
                        "-o",
                        "html")
                .out();
        assertThat(page).contains("1 node added", "&lt;b&gt;g").doesNotContain("<b>g");
        // One node for the whole width, and one pod for the first half of it.
        assertThat(page).contains("M64 210H64V10H1016V210Z", "M64 120H64V10H540V120H1016V120Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "html"})
    void aRunOfNoLengthHasAnAnswerToo(String format) {
        assertThat(Run.withInput(ONE_POD.replace("cpu: 3", "cpu: 9"), "simulate", "-", "-o", format)
                        .out())
                .contains("settles after 0s", "needs 9 cpu");
    }

    @Test
    void aBadTimeIsBadUsage() {
        Run run = Run.of("simulate", SHOP, "--until", "tomorrow");
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("--until", "write one such as 90s");
    }
}
