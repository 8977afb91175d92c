package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same node and pod, in every form of text. */
class FormsTest {
    private static final String NODE_BODY = "metadata:\n  name: n1\n";
    private static final String POD_BODY = """
            metadata:
              annotations:
                note: "caf\u00e9 \ud83d\ude80 }]"
              name: web
            spec:
              priority: 7
            """;
    private static final String NODE = "apiVersion: v1\nkind: Node\n" + NODE_BODY;
    private static final String POD = "apiVersion: v1\nkind: Pod\n" + POD_BODY;
    private static final String STREAM = NODE + "---\n" + POD;
    private static final String LIST = "apiVersion: v1\nitems:\n" + item(NODE) + item(POD) + "kind: List\n";

    private static final String JSON_NODE_BODY = "\"metadata\": {\"name\": \"n1\"}}";
    private static final String JSON_POD_BODY = """
            "metadata": {"name": "web", "annotations": {"note": "caf\\u00e9 \ud83d\ude80 }]"}}, "spec": {"priority": 7}}""";
    private static final String JSON_NODE = "{\"apiVersion\": \"v1\", \"kind\": \"Node\", " + JSON_NODE_BODY;
    private static final String JSON_POD = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", " + JSON_POD_BODY;
    private static final String JSON_ITEMS = "\"items\": [\n" + JSON_NODE + ",\n" + JSON_POD + "\n]";
    private static final String JSON_LIST = "{\"apiVersion\": \"v1\", " + JSON_ITEMS + ", \"kind\": \"List\"}";
    private static final String JSON_NODES =
            "{\"kind\": \"NodeList\", \"apiVersion\": \"v1\", \"items\": [{" + JSON_NODE_BODY + "]}\n";
    private static final String JSON_PODS =
            "{\"items\": [{" + JSON_POD_BODY + "], \"kind\": \"PodList\", \"apiVersion\": \"v1\"}\n";
    private static final String NODES = "apiVersion: v1\nitems:\n" + item(NODE_BODY) + "kind: NodeList\n";
    private static final String PODS = "apiVersion: v1\nitems:\n" + item(POD_BODY) + "kind: PodList\n";

    private static final String CLOSING_LINE = "Cluster info dumped to standard output\n";
    private static final String LOGS = """
            ==== START logs for container a of pod shop/web ====
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "ghost"}}
            ---
            ==== END logs for container other of pod shop/other ====
            kind: Pod
            "no line feed==== END logs for container a of pod shop/web ====
            ==== START logs for container b of pod shop/web ====
            ==== END logs for container b of pod shop/web ====
            """;

    static Stream<Arguments> forms() {
        return Stream.of(
                Arguments.of("a List with its kind last", LIST),
                Arguments.of(
                        "a List with its kind first", "kind: List\napiVersion: v1\nitems:\n" + item(NODE) + item(POD)),
                Arguments.of(
                        "indented items",
                        "kind: List\nitems: # all\n\n" + (item(NODE) + "# c\n" + item(POD)).indent(4)),
                Arguments.of("an indented document", LIST.indent(3)),
                Arguments.of("no last line feed", LIST.strip()),
                Arguments.of("a nested List", "items:\n" + item(LIST) + "kind: List\n"),
                Arguments.of("nested typed lists", "items:\n" + item(NODES) + item(PODS) + "kind: List\n"),
                Arguments.of("typed lists with their kind last", NODES + "---\n" + PODS),
                Arguments.of("lists joined by cat", NODES + PODS),
                Arguments.of("empty lists", "items: []\nkind: List\n---\nitems: null\nkind: PodList\n---\n" + STREAM),
                Arguments.of(
                        "helm's comments and empty documents",
                        "---\n# Source: a\n---\n\n--- # b\n" + STREAM + "---\nnull\n---"),
                Arguments.of("a directive and end markers", "%YAML 1.1\n---\n" + NODE + "...\n---\n" + POD + "...\n"),
                Arguments.of("CRLF", LIST.replace("\n", "\r\n")),
                Arguments.of("CRLF in a stream", STREAM.replace("\n", "\r\n")),
                Arguments.of("lone carriage returns", STREAM.replace("\n", "\r")),
                Arguments.of("lone carriage returns after a comment", ("# c\n" + LIST).replace("\n", "\r")),
                Arguments.of("JSON with a key that has no quotes", JSON_NODE + JSON_POD.replace("\"spec\"", "spec")),
                Arguments.of("kubectl's closing line", JSON_NODES + JSON_PODS + LOGS + CLOSING_LINE),
                Arguments.of("kubectl's closing line after YAML", NODES + "---\n" + PODS + CLOSING_LINE),
                Arguments.of("byte order marks", "\ufeff" + NODE + "\ufeff---\n" + POD),
                Arguments.of("flow YAML", "--- " + JSON_LIST.replaceAll("\"(\\w+)\":", "$1:")),
                Arguments.of("JSON as items of YAML", "kind: List\nitems:\n- " + JSON_NODE + "\n- " + JSON_POD),
                Arguments.of("a JSON List", JSON_LIST),
                Arguments.of("JSON with tabs, CRLF and a mark", "\ufeff" + JSON_LIST.replace("\n", "\r\n\t")),
                Arguments.of("a nested JSON List", "{\"kind\": \"List\", \"items\": [null, " + JSON_LIST + "]}"),
                Arguments.of("typed JSON lists", JSON_NODES + JSON_PODS),
                Arguments.of("concatenated JSON", JSON_NODE + JSON_POD),
                Arguments.of("JSON Lines", JSON_NODE + "\n" + JSON_POD + "\n"),
                Arguments.of("a JSON array", "[" + JSON_NODE + ", " + JSON_POD + "]"),
                Arguments.of("JSON and YAML in one stream", JSON_NODE + "\n---\n" + POD),
                Arguments.of(
                        "JSON with a comment and a last comma", JSON_NODE + JSON_POD.replace("7}", "7, # \"it}\n}")),
                Arguments.of("cluster-info dump", JSON_NODES + LOGS + JSON_PODS + LOGS),
                Arguments.of("cluster-info dump -o yaml", NODES + LOGS + "---\n" + PODS + LOGS),
                Arguments.of("cluster-info dump with CRLF", (NODES + LOGS + "---\n" + PODS).replace("\n", "\r\n")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void everyFormGivesTheSameObjects(String form, String text) {
        Reading reading = Reading.of(text);

        assertThat(reading.objects()).isEqualTo(expected());
        assertThat(reading.report()).isEqualTo(new ReadReport(new TreeMap<>(), List.of()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void itDoesNotMatterHowAPipeDividesTheBytes(String form, String text) throws IOException {
        byte[] packed = Reading.gzip(text.getBytes(UTF_8));

        assertThat(Reading.of(trickle(text.getBytes(UTF_8)), Path.of("-")).objects())
                .isEqualTo(expected());
        assertThat(Reading.of(trickle(packed), Path.of("-")).objects()).isEqualTo(expected());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16IsReadWithItsMarkAndRefusedByNameWithout(String charset) throws IOException {
        for (String text : List.of(LIST, LIST.replace("\n", "\r\n"), "# saved\n" + STREAM, JSON_LIST)) {
            assertThat(Reading.of(("\ufeff" + text).getBytes(charset)).objects())
                    .isEqualTo(expected());
            assertThat(Reading.refusal(text.getBytes(charset))).contains("UTF-16 without a byte order mark");
        }
    }

    @Test
    void anEmojiSurvivesEveryBufferBoundary() {
        String rockets = "a\ud83d\ude80".repeat(30_000);
        String text = Reading.pod("hostname: " + rockets);

        for (byte[] bytes : List.of(text.getBytes(UTF_8), text.getBytes(StandardCharsets.UTF_16))) {
            assertThat(Reading.of(bytes).only(Pod.class).getSpec().getHostname())
                    .isEqualTo(rockets);
        }
    }

    @Test
    void allMembersOfAConcatenatedGzipAreRead() throws IOException {
        InputStream both = new java.io.SequenceInputStream(
                trickle(Reading.gzip(JSON_NODE.getBytes(UTF_8))), trickle(Reading.gzip(JSON_POD.getBytes(UTF_8))));

        assertThat(Reading.of(both, Path.of("-")).objects()).isEqualTo(expected());
    }

    @Test
    void anOriginIsTheLineWhereTheObjectStarts() {
        assertThat(Reading.of(LIST).origins()).extracting(Origin::line).containsExactly(3, 7);
        assertThat(Reading.of("# c\n" + STREAM).origins())
                .extracting(Origin::line)
                .containsExactly(2, 7);
        assertThat(Reading.of(JSON_LIST).origins()).extracting(Origin::line).containsExactly(2, 3);
        assertThat(Reading.of(JSON_NODES + LOGS + JSON_PODS).origins().get(1)).hasToString("standard input:10");
    }

    private static List<HasMetadata> expected() {
        Node node = new Node();
        node.setMetadata(new ObjectMetaBuilder().withName("n1").build());
        Pod pod = new Pod();
        pod.setMetadata(new ObjectMetaBuilder()
                .withName("web")
                .addToAnnotations("note", "caf\u00e9 \ud83d\ude80 }]")
                .build());
        pod.setSpec(new PodSpecBuilder().withPriority(7).build());
        return List.of(node, pod);
    }

    private static String item(String object) {
        return "- " + object.indent(2).substring(2);
    }

    /** One byte at a time, with none ever available, as a slow pipe gives them. */
    private static InputStream trickle(byte[] bytes) {
        InputStream in = new ByteArrayInputStream(bytes);
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return in.read();
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return in.read(target, offset, Math.min(length, 1));
            }
        };
    }
}
