package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs the cases in {@code testdata/cases}, whose README says where their answers come from. */
class RecordedCasesTest {
    private static final String RECORDED_WITH = "1.36.2";

    static List<Path> cases() throws IOException {
        try (Stream<Path> files = Files.walk(TestFiles.root().resolve("testdata/cases"))) {
            return files.filter(file -> file.toString().contains(".expected.json"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theAnswerIsTheRecordedOne(Path file) throws IOException {
        JsonNode expected;
        try (InputStream in = Files.newInputStream(file)) {
            expected = JsonMapper.shared().readTree(file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in);
        }
        String command = expected.at("/command/0").asString();

        JsonNode answer = Run.of(
                        command,
                        file.resolveSibling(expected.get("input").asString()),
                        "--kubernetes-version",
                        RECORDED_WITH,
                        "-o",
                        "json")
                .json();

        if (command.equals("explain")) {
            assertThat(expected.get("pods"))
                    .isNotEmpty()
                    .allSatisfy(pod -> checkPod(
                            pod, find(answer.get("pods"), "pod", pod.get("pod").asString())));
        } else {
            assertThat(expected.get("groups").properties())
                    .isNotEmpty()
                    .allSatisfy(
                            group -> checkGroup(group.getValue(), find(answer.get("groups"), "group", group.getKey())));
        }
    }

    private static void checkPod(JsonNode expected, JsonNode answer) {
        assertThat(texts(answer.get("fits"))).isEqualTo(texts(expected.get("fits")));
        for (JsonNode rejection : expected.get("rejected")) {
            for (String node : texts(rejection.get("nodes"))) {
                JsonNode ours = answer.get("rejected")
                        .valueStream()
                        .filter(each -> texts(each.get("nodes")).contains(node))
                        .findFirst()
                        .orElseThrow();
                assertThat(ours.get("plugin")).isEqualTo(rejection.get("plugin"));
                if (rejection.has("reasons")) {
                    assertThat(texts(ours.get("reasons"))).isEqualTo(texts(rejection.get("reasons")));
                }
            }
        }
    }

    private static void checkGroup(JsonNode expected, JsonNode answer) {
        if (expected.has("nodes")) {
            assertThat(List.of(answer.get("nodes"), answer.get("placed")))
                    .containsExactly(expected.get("nodes"), expected.get("placed"));
            return;
        }
        int morePods =
                answer.get("placed").asInt() - expected.at("/reference/0/1").asInt();
        assertThat(morePods).isNotNegative();
        assertThat(answer.get("nodes").asInt())
                .isLessThanOrEqualTo(expected.at("/reference/0/0").asInt() + 1 + morePods);
    }

    private static JsonNode find(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(entry -> entry.get(field).asString().equals(value))
                .findFirst()
                .orElseThrow();
    }

    private static Set<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).collect(Collectors.toSet());
    }
}
