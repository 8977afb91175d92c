package dev.stowage.snapshot.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.model.InputException;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
    private static final String YAML_LIST = """
            apiVersion: v1
            items:
            - apiVersion: v1
              kind: Pod
              metadata:
                name: "web"
            - apiVersion: v1
              kind: Node
              metadata: {name: n1}
            kind: List
            """;
    private static final String JSON_LIST = """
            {"apiVersion": "v1", "items": [
              {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "w\\"b"}},
              {"apiVersion": "v1", "kind": "Node", "spec": {"unschedulable": true}}
            ], "kind": "List"}""";

    @ParameterizedTest
    @ValueSource(strings = {"", "\n \n", "# only a comment", "---\n---\n", "\ufeff"})
    void emptyInputIsRefused(String text) {
        assertThat(Reading.refusal(text)).isEqualTo("in: is empty");
    }

    @Test
    void aYamlListCutAnywhereAmongItsItemsIsRefusedAsCutOff() {
        for (int length = YAML_LIST.indexOf("\n-"); length <= YAML_LIST.indexOf("List"); length++) {
            assertThat(Reading.refusal(YAML_LIST.substring(0, length))).contains("cut off");
        }
    }

    @Test
    void jsonCutAnywhereIsRefusedAsCutOff() {
        for (int length = 1; length < JSON_LIST.length(); length++) {
            assertThat(Reading.refusal(JSON_LIST.substring(0, length))).contains("cut off");
        }
    }

    @Test
    void aLogWithoutItsEndIsCutOff() {
        assertThat(Reading.refusal(JSON_LIST + "\n==== START logs for container a of pod b/c ====\nready\n"))
                .isEqualTo("in:5: the file is cut off: the container log that starts here has no end");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NAME    READY   STATUS    RESTARTS   AGE\nweb-1   1/1     Running   0          5m\n",
                "NAMESPACE   NAME    READY   NOMINATED NODE\r\nshop        web-1   1/1     <none>\r\n",
                "web-1   1/1     Running   0          5m\n",
                "pod/web-1\npod/web-2\n",
                "Name:         web-1\nNamespace:    shop\n"
            })
    void kubectlsOutputForPeopleIsRefusedWithTheFlagToAdd(String text) {
        assertThat(Reading.refusal(text)).startsWith("in:1: ").contains("-o yaml");
    }

    @Test
    void whatIsNotTextIsRefused() {
        assertThat(Reading.refusal(new byte[] {'P', 'K', 3, 4, 0, 0})).startsWith("in: is binary data");
        assertThat(Reading.refusal(Reading.pod("hostname: caf\u00e9").getBytes(StandardCharsets.ISO_8859_1)))
                .isEqualTo("in:5: this is not UTF-8 text; save the file as UTF-8");
        assertThat(Reading.refusal(Reading.pod("hostname: a\033[31m").getBytes(UTF_8)))
                .isEqualTo("in:5: not valid YAML: it holds the control character U+001B");
        assertThat(Reading.refusal(new byte[] {-1, -2, 'a', 0, 'b'})).contains("UTF-16");
    }

    @Test
    void anAnswerOfFailureFromTheApiServerIsRefused() {
        assertThat(Reading.refusal(
                        "{\"kind\": \"Status\", \"status\": \"Failure\", \"message\": \"pods is forbidden\"}"))
                .isEqualTo("in:1: this is the API server's refusal, not a dump: pods is forbidden");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            priority: "3"               | spec.priority: must be a whole number, not the string "3"
            priority: 1.5               | spec.priority: must be a whole number, not 1.5
            priority: 3000000000        | spec.priority: must be from -2147483648 to 2147483647, not 3000000000
            hostNetwork: maybe          | spec.hostNetwork: must be true or false, not maybe
            containers: {name: app}     | spec.containers: must be a list, not a mapping
            nodeSelector: [a]           | spec.nodeSelector: must be a mapping, not a list
            nodeSelector: {a.b/c: {}}   | spec.nodeSelector.a.b/c: must be a string, not a mapping
            overhead: {cpu: [1]}        | spec.overhead.cpu: must be a quantity, not a list
            overhead: {cpu: 1e9999999}  | spec.overhead.cpu: "1e9999999" has an exponent beyond the limit of 100
            """)
    void aValueOfTheWrongTypeIsRefusedWithItsField(String field, String problem) {
        assertThat(Reading.refusal(Reading.pod(field))).isEqualTo("in:5: Pod shop/web: " + problem);
    }

    @Test
    void aBadQuantityIsRefusedAtItsLine() {
        assertThat(Reading.refusal(Reading.pod("""
                containers:
                - name: app
                  resources:
                    requests:
                      memory: 2GB
                """)))
                .isEqualTo("in:9: Pod shop/web: spec.containers[0].resources.requests.memory:"
                        + " \"2GB\" is not a quantity; write 2G or 2Gi");
    }

    @ParameterizedTest
    @CsvSource({
        "spec.overhead.example.com/gpu, 7",
        "spec.tolerations[1].key, 10",
        "spec.tolerations[1].effect, 9",
        "status, 1"
    })
    void theSinksErrorGetsTheObjectAndTheLineOfItsField(String field, int line) {
        String pod = Reading.pod("""
                overhead:
                  example: 1
                  example.com/gpu: 1
                tolerations: [{key: a},
                  {value: b,
                   key: c}]
                """);
        ObjectSink sink = (object, origin) -> {
            throw new InputException("is bad").inField(field);
        };

        assertThatThrownBy(() ->
                        DumpReader.read(List.of(Path.of("-")), new ByteArrayInputStream(pod.getBytes(UTF_8)), sink))
                .hasMessage("standard input:" + line + ": Pod shop/web: " + field + ": is bad");
    }

    @Test
    void brokenSyntaxIsRefusedAtItsLine() {
        assertThat(Reading.refusal(YAML_LIST.replace("  kind: Node", "   kind: Node")))
                .startsWith("in:8: not valid YAML");
        assertThat(Reading.refusal(YAML_LIST.replace("    name", "\tname"))).startsWith("in:6: not valid YAML");
        assertThat(Reading.refusal(JSON_LIST.replace("\"Node\",", "\"Node\""))).startsWith("in:3: not valid JSON");
        assertThat(Reading.refusal(JSON_LIST.replace("}},", "}}"))).startsWith("in:3: not valid JSON");
        assertThat(Reading.refusal(JSON_LIST.replace("\"Node\"", "\"Node"))).startsWith("in:3: not valid JSON");
        assertThat(Reading.refusal(Reading.pod("priority: {{ .Values.priority }}")))
                .startsWith("in:5: ")
                .contains("render");
        assertThat(Reading.refusal(Reading.pod("affinity: *shared"))).startsWith("in:5: the alias *shared has no");
        assertThat(Reading.refusal(Reading.pod("<<: 3"))).startsWith("in:5: the merge key");
    }

    @Test
    void aListMayNotGiveItsItemsTwice() {
        assertThat(Reading.refusal("{\"items\": [], \"items\": []}")).isEqualTo("in:1: \"items\" is given twice");
    }

    @Test
    void anItemOfAPlainListNeedsItsOwnKind() {
        assertThat(Reading.refusal(YAML_LIST.replace("  kind: Node\n", ""))).startsWith("in:7: n1: kind: is missing");
    }

    @Test
    void whatATimelineAppliesIsCheckedWhereItStands() {
        assertThat(Reading.refusal("""
                apiVersion: stowage.dev/v1
                kind: Timeline
                spec:
                  events:
                  - apply:
                    - {apiVersion: v1, kind: Pod, spec: {priority: high}}
                """))
                .isEqualTo("in:6: Timeline: spec.events[0].apply[0].spec.priority: must be a whole number, not high");
    }
}
