package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostCommandsTest {
    private static final Path OVERSIZED = TestFiles.root().resolve("testdata/examples/oversized/cluster.yaml");

    private static final String ODDLY_NAMED = """
            {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: apps}, spec: {pricePerHour: 1, members: {team: a}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: "it's $(two)\\n<b>", uid: n1, labels: {team: a}},
             status: {allocatable: {cpu: 4, pods: 110}}}
            ---
            {apiVersion: stowage.dev/v1, kind: DumpRecord, metadata: {name: dump}, spec: {listed: [Node, Pod]}}
            """;

    @Test
    void aNameStaysTextInCommandsAndOnPages() {
        assertThat(Run.withInput(ODDLY_NAMED, "optimize", "-", "--commands").out())
                .contains("kubectl cordon 'node/it'\\''s $(two)\\n<b>' || exit")
                .doesNotContain("\n<b>");
        assertThat(Run.withInput(ODDLY_NAMED, "optimize", "-", "--commands", "-o", "html")
                        .out())
                .contains("&lt;b&gt;")
                .doesNotContain("n<b>");
    }

    @Test
    void theOverviewsPageDrawsEveryNodeAndTheOptimisationsItsSaving() {
        assertThat(Run.of("overview", OVERSIZED, "-o", "html").out().split("class=\"card\"", -1))
                .hasSize(1 + 10);
        assertThat(Run.of("optimize", OVERSIZED, "-o", "html").out()).contains("Saving against moves", "<svg");
    }

    @Test
    void theMovesAreBounded() {
        assertThat(Run.of("optimize", OVERSIZED, "--max-moves", 5, "-o", "json")
                        .json()
                        .get("moves")
                        .asInt())
                .isBetween(1, 5);
    }

    @ParameterizedTest
    @CsvSource({"--max-moves=-1, --max-moves", "--headroom=100, --headroom", "--instance-types=m5.larg, m5.large"})
    void aBadOptionIsAnError(String option, String named) {
        Run run = Run.of("optimize", OVERSIZED, option);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(named);
    }
}
