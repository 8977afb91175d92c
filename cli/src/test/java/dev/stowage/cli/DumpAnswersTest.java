package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.internal.dump.KeptFields;
import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Guards {@link KeptFields}: when this fails, the engine reads a field or an annotation that is not listed there. */
class DumpAnswersTest {
    private static final List<String> QUESTIONS = List.of("explain", "plan", "drain --each", "overview", "optimize");

    /** The project's clusters, and the reported ones where the reference material lies beside the project. */
    static List<Path> clusters() throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : List.of("testdata/examples", "testdata/cases", "../shared/reported")) {
            Path folder = TestFiles.root().resolve(name);
            if (Files.isDirectory(folder)) {
                try (Stream<Path> found = Files.walk(folder)) {
                    found.filter(file -> file.toString().matches(".*(\\.yaml|-1\\.json\\.gz)"))
                            .sorted()
                            .forEach(files::add);
                }
            }
        }
        return files;
    }

    @ParameterizedTest
    @MethodSource("clusters")
    void aDumpGivesTheAnswersOfTheWholeObjects(Path file) throws IOException {
        List<ObjectNode> whole = objectsIn(file);
        boolean hasRecords = whole.stream().anyMatch(DumpAnswersTest::isRecord);
        List<ObjectNode> saved = whole.stream()
                .map(object -> isOurs(object) || (hasRecords && !isRecord(object)) ? object : KeptFields.of(object))
                .toList();

        for (String question : QUESTIONS) {
            assertThat(ask(question, saved)).as(question).isEqualTo(ask(question, whole));
        }
    }

    private static boolean isRecord(JsonNode object) {
        return object.path("metadata").has("uid");
    }

    private static boolean isOurs(JsonNode object) {
        return object.path("apiVersion").asString("").startsWith("stowage.dev/");
    }

    private static Run ask(String question, List<ObjectNode> objects) {
        StringBuilder input = new StringBuilder();
        objects.forEach(object -> input.append(object).append('\n'));
        return Run.withInput(input.toString(), (Object[]) (question + " - -o json").split(" "));
    }

    private static List<ObjectNode> objectsIn(Path file) throws IOException {
        boolean zipped = file.toString().endsWith(".gz");
        ObjectMapper mapper = zipped ? JsonMapper.shared() : new YAMLMapper(new YAMLAnchorReplayingFactory());
        try (InputStream in = Files.newInputStream(file)) {
            return mapper
                    .readerFor(JsonNode.class)
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .<JsonNode>readValues(zipped ? new GZIPInputStream(in) : in)
                    .readAll()
                    .stream()
                    .flatMap(document ->
                            document.has("items") ? document.get("items").valueStream() : Stream.of(document))
                    .filter(JsonNode::isObject)
                    .map(ObjectNode.class::cast)
                    .toList();
        }
    }
}
