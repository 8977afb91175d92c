package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.internal.kinds.Kind;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.Pluralize;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class CommandLineTest {
    private static final Path SHOP = TestFiles.example("shop/cluster.yaml");

    @Test
    void theHelpsKubectlCommandSavesEveryKindThatAllClustersHave() {
        String command = Run.of("--help")
                .out()
                .replace("\\\n", "")
                .lines()
                .filter(line -> line.contains("kubectl get"))
                .findFirst()
                .orElseThrow();
        List<String> saved = List.of(command.split("[ ,]+", -1));
        assertThat(Kinds.all())
                .filteredOn(kind -> !kind.is(Kind.Trait.OPTIONAL) && !kind.is(Kind.Trait.FILE_ONLY))
                .extracting(kind -> Pluralize.toPlural(kind.name().toLowerCase(Locale.ROOT)))
                .isNotEmpty()
                .isSubsetOf(saved);
    }

    @Test
    void theTableGivesTheFiguresAtFault() {
        assertThat(Run.of("estimate", SHOP).out()).contains("needs 6 cpu; a new node has 3700m left after DaemonSets");
    }

    @Test
    void ofManyGroupsTheCheapestAreShownUnlessAllAreAskedFor() {
        String groups = IntStream.rangeClosed(1, 12)
                .mapToObj(price -> "---\n{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: costs-" + price
                        + "x}, spec: {pricePerHour: " + price
                        + ", template: {node: {status: {allocatable: {cpu: 4}}}}}}\n")
                .collect(Collectors.joining());
        String input =
                groups + "---\n{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a}]}}";

        assertThat(Run.withInput(input, "estimate", "-").out())
                .contains("best 8 of 12", "costs-8x")
                .doesNotContain("costs-10x");
        assertThat(Run.withInput(input, "estimate", "-", "--all-groups").out()).contains("costs-12x");
    }

    @Test
    void yamlAndJsonSayTheSame() {
        assertThat(YAMLMapper.shared()
                        .readTree(Run.of("estimate", SHOP, "-o", "yaml").out()))
                .isEqualTo(Run.of("estimate", SHOP, "-o", "json").json());
    }

    @Test
    void theStoreAndTheDraSwitchChangeNoByte() {
        assertThat(Run.of("estimate", SHOP, "-o", "json", "--store", "basic", "--no-dra"))
                .isEqualTo(Run.of("estimate", SHOP, "-o", "json"));
    }

    @Test
    void withoutDraAWarningSaysThatClaimsAreIgnored() {
        assertThat(Run.of("estimate", TestFiles.example("gpu/cluster.yaml"), "--no-dra")
                        .out())
                .contains("DRA is off");
    }

    @Test
    void failOnUnplacedHoldsOnlyIfNoGroupTakesAPod() {
        assertThat(Run.of("estimate", SHOP, "--fail-on-unplaced").status()).isZero();
        assertThat(Run.of("estimate", SHOP, "--fail-on-unplaced", "--group", "general")
                        .status())
                .isEqualTo(1);
    }

    @Test
    void brokenInputNamesItsLineObjectAndField() {
        Run run = Run.withInput("""
                apiVersion: v1
                kind: Pod
                metadata: {namespace: shop, name: web-1}
                spec:
                  containers:
                  - name: main
                    resources:
                      requests:
                        memory: 2GB
                """, "estimate", "-");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err())
                .hasLineCount(1)
                .contains(
                        ":9: Pod shop/web-1: spec.containers[0].resources.requests.memory: \"2GB\" is not a quantity; write 2G or 2Gi");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "estimate|--group|genral|did you mean \"general\"",
                "estimate|--scale|deploy/shop/wbe=3|did you mean \"Deployment/shop/web\"",
                "estimate|--scale|web|is not KIND/NAMESPACE/NAME=REPLICAS",
                "estimate|--strategy|best|is not one of first-fit",
                "estimate|--cores-total|many|is not MAX or MIN:MAX",
                "explain|--pod|shop/cahce-2|did you mean \"shop/cache-2\"",
                "explain|--pod|shop/cache-0|it is on the node memory-a1"
            })
    void aBadFlagIsRefusedWithARemedy(String command, String flag, String value, String message) {
        Run run = Run.of(command, SHOP, flag, value);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message).doesNotContain("Exception");
    }

    @Test
    void aPartialDumpIsNotAnEmptyCluster() {
        String pod =
                "{apiVersion: v1, kind: Pod, metadata: {name: db}, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}";

        JsonNode answer = Run.withInput("---\n" + pod, "estimate", SHOP, "-", "-o", "json")
                .json();

        assertThat(answer.at("/notEvaluated/0/pod").asString()).isEqualTo("default/db");
        assertThat(answer.get("warnings").toString()).contains("kubectl get");
        assertThat(answer.get("groups").toString() + answer.get("fitOnExisting"))
                .doesNotContain("default/db");
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "json", "yaml", "markdown", "html"})
    void namesCannotDriveTheTerminal(String format) {
        String pod =
                "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"a\\u001b[2J\\u009b\\u202eb\"}, \"spec\": {}}";

        assertThat(Run.withInput(pod, "explain", SHOP, "-", "-o", format).out())
                .contains("[2J")
                .doesNotContain("\u001b", "\u009b", "\u202e");
    }

    @Test
    void anEstimateAddsNoNodeInAZoneThatIsDown() {
        JsonNode answer = Run.of("estimate", SHOP, "--lose-nodes", "topology.kubernetes.io/zone=zone-a", "-o", "json")
                .json();

        assertThat(answer.findValuesAsString("zone")).isNotEmpty().doesNotContain("zone-a");
    }

    @Test
    void aCommandsHelpHasItsOwnOptionsBeforeTheSharedOnes() {
        assertThat(Run.of("diff", "--help").out())
                .containsSubsequence(
                        "Options:",
                        "--max-added-nodes",
                        "Input, and changes",
                        "--scale",
                        "Limits",
                        "--cores-total",
                        "--output");
    }

    @Test
    void itTellsItsVersionAndHowToCompleteIt() {
        assertThat(Run.of("--version").out()).matches("stowage \\d+\\.\\d+\\.\\d+\\R");
        assertThat(Run.of("completion").out()).contains("complete -F", "--consolidate");
    }

    @ParameterizedTest
    @CsvSource({"Broken pipe, 0, ''", "No space left on device, 2, cannot write the answer: No space left on device"})
    void aClosedPipeIsQuietButAFullDiskIsNot(String failure, int status, String message) {
        StringWriter err = new StringWriter();
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(failure);
            }
        };

        assertThat(Main.run(
                        Console.writingTo(failing, InputStream.nullInputStream(), new PrintWriter(err)),
                        "estimate",
                        SHOP.toString()))
                .isEqualTo(status);
        assertThat(err.toString().replace("stowage: ", "").strip()).isEqualTo(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r"})
    void anyLineEndGivesTheSameAnswer(String lineEnd) throws IOException {
        assertThat(Run.withInput(Files.readString(SHOP).replace("\n", lineEnd), "estimate", "-"))
                .isEqualTo(Run.of("estimate", SHOP));
    }
}
