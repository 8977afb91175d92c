package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupOptionsTest {
    private static final Path CLUSTER = TestFiles.example("karpenter/cluster.yaml");
    private static final Path RELEASE = TestFiles.example("karpenter/release.yaml");
    private static final String BOOTING = """
            {apiVersion: v1, kind: Node, metadata: {name: n1, uid: n1, labels: {nodepool: p}, creationTimestamp: '2026-03-20T12:00:00Z'},
             spec: {taints: [{key: warming, effect: NoSchedule}]}, status: {allocatable: {cpu: 4, pods: 9}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c}]}}""";

    private static Run run(String input, String words, Object... more) {
        return Run.withInput(
                input,
                Stream.concat(Stream.of(words.split(" ", -1)), Stream.of(more)).toArray());
    }

    @Test
    void aCatalogueChangesWhatIsCheapest() {
        assertThat(run("", "plan --group gpu", CLUSTER, RELEASE).out())
                .contains("g6.xlarge")
                .doesNotContain("g5.xlarge");
        assertThat(run(
                                "",
                                "plan --group gpu",
                                CLUSTER,
                                RELEASE,
                                "--catalogue",
                                TestFiles.example("karpenter/prices.csv"))
                        .out())
                .contains("g5.xlarge");
    }

    @ParameterizedTest
    @CsvSource({
        "--startup-taint warming, 0",
        "--status-taint warming, 1",
        "--startup-taint warming --now 2026-03-20T13:20:00+01:00, 1",
        "--startup-taint warming --now 2026-03-20T12:20:00Z --max-node-provision-time 30m, 0"
    })
    void theUserNamesLifeCycleTaintsAndTheTime(String flags, int scaleUps) {
        var answer = run("---\n" + BOOTING, "plan - -o json " + flags).json();

        assertThat(answer.get("scaleUps")).hasSize(scaleUps);
        assertThat(answer.get("unplaced")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "plan --gpu-total nvidai.com/gpu:1|no node or group has GPUs of the type \"nvidai.com/gpu\"; did you mean \"nvidia.com/gpu\"?",
                "estimate --gpu-total h100:0:1|no node or group has GPUs of the type \"h100\"",
                "simulate --gpu-total h100:0:1|no node or group has GPUs of the type \"h100\"",
                "plan --gpu-total nvidia.com/gpu:4:2|the minimum is above the maximum",
                "plan --cores-total 10:1|the minimum is above the maximum",
                "plan --now noon|--now: \"noon\" is not a time",
                "plan --cloud ibm|but was 'ibm'",
                "plan --catalogue absent.csv|absent.csv: there is no such file"
            })
    void aFlagThatCanMeanNothingIsRefused(String command, String message) {
        Run run = run("", command, CLUSTER);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }
}
