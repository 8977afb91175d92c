package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.stowage.snapshot.internal.read.DumpReader;
import dev.stowage.testdata.TestFiles;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class SchemasTest {
    private static final String FOLDER = "schemas:/";
    private static final Schema ANSWER = schema("answer");

    private static Schema schema(String name) {
        return SchemaRegistry.withDefaultDialect(
                        SpecificationVersion.DRAFT_2020_12, registry -> registry.schemas(SchemasTest::read))
                .getSchema(SchemaLocation.of(FOLDER + name + ".schema.json"));
    }

    /** Closes every object of an answer, so that a field which no schema describes fails here, though it would not for users. */
    private static String read(String location) {
        String file = location.substring(FOLDER.length());
        JsonNode schema = JsonMapper.shared().readTree(TestFiles.root().resolve("schemas/" + file));
        if (file.endsWith("common.schema.json")) {
            schema.forEach(SchemasTest::close);
        } else if (file.startsWith("answers/")) {
            close(schema);
        }
        return schema.toString();
    }

    private static void close(JsonNode node) {
        node.forEach(SchemasTest::close);
        if (node.has("properties")) {
            ((ObjectNode) node).put("unevaluatedProperties", false);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "estimate @shop --max-nodes-per-scaleup 1",
                "estimate @gpu --strategy tight",
                "explain @shop",
                "explain @gpu",
                "optimize @oversized --commands",
                "optimize @gpu",
                "overview @gpu",
                "overview @shop",
                "plan @gpu --strategy tight",
                "plan @shop --lose-nodes topology.kubernetes.io/zone=zone-a",
                "diff @platform/cluster.yaml @platform/release.yaml --lose-nodes topology.kubernetes.io/zone=zone-a",
                "drain @shop --each",
                "drain @gpu --each",
                "upgrade @platform/cluster.yaml --max-surge 0",
                "drain @platform/cluster.yaml --consolidate",
                "capacity @shop --of deployment/shop/web",
                "simulate @shop @shop-day --trace"
            })
    void realAnswersMatchTheSchema(String command) {
        Object[] arguments = Stream.of((command + " -o json").split(" "))
                .map(word -> word.startsWith("@") ? TestFiles.example(word.substring(1)) : word)
                .toArray();

        assertThat(ANSWER.validate(Run.of(arguments).json())).isEmpty();
    }

    @Test
    void gatedAndUnevaluatedPodsMatchTheSchema() {
        String pods = """
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {schedulingGates: [{name: quota}]}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {schedulerName: other}}""";
        JsonNode answer = Run.withInput(pods, "estimate", TestFiles.example("shop"), "-", "-o", "json")
                .json();

        assertThat(List.of(
                        answer.get("gated").size(), answer.get("notEvaluated").size()))
                .containsExactly(1, 1);
        assertThat(ANSWER.validate(answer)).isEmpty();
        assertThat(ANSWER.validate(((ObjectNode) answer.deepCopy()).put("undescribed", 3)))
                .isNotEmpty();
        assertThat(ANSWER.validate(((ObjectNode) answer).put("gated", 3))).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NodeGroup", "Timeline"})
    void ourOwnObjectsInTheExamplesMatchTheirSchema(String kind) {
        Schema schema = schema(kind.toLowerCase(Locale.ROOT));
        List<JsonNode> objects = Collections.synchronizedList(new ArrayList<>());
        DumpReader.read(List.of(TestFiles.example("")), InputStream.nullInputStream(), (object, origin) -> {
            if (object.getKind().equals(kind)) {
                objects.add(JsonMapper.shared().valueToTree(object));
            }
        });

        assertThat(objects)
                .isNotEmpty()
                .allSatisfy(object -> assertThat(schema.validate(object)).isEmpty());
        objects.get(0).withObjectProperty("spec").put("misspelt", 1);
        assertThat(schema.validate(objects.get(0))).isNotEmpty();
    }
}
