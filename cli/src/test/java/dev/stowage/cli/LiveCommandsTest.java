package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.DumpRecord;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every run names a kubeconfig for a small server on loopback. The real API server is the controller's {@code *IT} tests' part. */
class LiveCommandsTest {
    private static final String GROUP =
            "{apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: apps}, spec: {%s}}";
    private static final String TEMPLATE = "template: {node: {status: {allocatable: {cpu: 4}}}}";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, Map.Entry<Integer, String>> replies = new ConcurrentHashMap<>();

    /** Sees each request first, and says whether it has answered it. */
    private volatile Special special = exchange -> false;

    private interface Special {
        boolean answers(HttpExchange exchange) throws IOException;
    }

    private HttpServer server;
    private Path kubeconfig;

    @TempDir
    Path folder;

    @BeforeEach
    void serveEmptyLists() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestMethod());
                if (special.answers(exchange)) {
                    return;
                }
                var reply = replies.getOrDefault(
                        exchange.getRequestURI().toString(),
                        Map.entry(200, "{'metadata': {'resourceVersion': '1'}, 'items': []}"));
                exchange.getResponseHeaders().set("Connection", "close");
                exchange.sendResponseHeaders(reply.getKey(), 0);
                exchange.getResponseBody()
                        .write(reply.getValue().replace('\'', '"').getBytes(StandardCharsets.UTF_8));
            }
        });
        server.start();
        kubeconfig = TestFiles.containing("""
                clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
                users: [{name: test, user: {token: none}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                current-context: test
                """.formatted(server.getAddress().getPort()));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private static String page(String node, String next) {
        return "{'metadata': {'continue': '%s'}, 'items': [{'metadata': {'name': '%s', 'uid': 'u'}}]}"
                .formatted(next, node);
    }

    @Test
    void aDumpFollowsPagesEvenWhenATokenExpiresAndOnlyReads() {
        replies.put("/api/v1/nodes?limit=500", Map.entry(200, page("n1", "old")));
        replies.put(
                "/api/v1/nodes?limit=500&continue=old",
                Map.entry(
                        410, "{'kind': 'Status', 'apiVersion': 'v1', 'code': 410, 'metadata': {'continue': 'fresh'}}"));
        replies.put("/api/v1/nodes?limit=500&continue=fresh", Map.entry(200, page("n2", "")));
        Path file = folder.resolve("cluster.json.gz");

        Run run = Run.of("dump", file, "--kubeconfig", kubeconfig);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("no resource.k8s.io", "with 2 nodes and 0 pods");
        assertThat(Cluster.read(List.of(file)).state().nodes())
                .extracting(NodeInfo::name)
                .containsExactly("n1", "n2");
        assertThat(requests).containsOnly("GET");
        assertThat(Run.of("dump", "--kubeconfig", kubeconfig).json().path("items"))
                .extracting(item -> item.path("kind").asString())
                .containsExactly("Node", "Node", "DumpRecord");
    }

    @Test
    void aDumpThatFailsLeavesTheEarlierFileAlone() throws IOException {
        replies.put(
                "/api/v1/pods?limit=500",
                Map.entry(500, "{'kind': 'Status', 'apiVersion': 'v1', 'code': 500, 'message': 'etcd is away'}"));
        Path file = Files.writeString(folder.resolve("cluster.json"), "earlier");

        Run run = Run.of("dump", file, "--kubeconfig", kubeconfig);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("cannot list pods", "etcd is away");
        assertThat(file).hasContent("earlier");
        assertThat(folder.toFile().list()).containsExactly("cluster.json");
    }

    private void forbid(String path) {
        special = exchange -> {
            boolean isForbidden = exchange.getRequestURI().getPath().matches(path);
            if (isForbidden) {
                exchange.sendResponseHeaders(403, 0);
                exchange.getResponseBody()
                        .write(
                                "{\"kind\": \"Status\", \"apiVersion\": \"v1\", \"code\": 403, \"message\": \"forbidden to ann\"}"
                                        .getBytes(StandardCharsets.UTF_8));
            }
            return isForbidden;
        };
    }

    @Test
    void aForbiddenKindIsNamedAndRecordedAndTheRestIsSaved() {
        replies.put("/api/v1/nodes?limit=500", Map.entry(200, page("n1", "")));
        forbid("/api/v1/pods");

        Run run = Run.of("dump", "--kubeconfig", kubeconfig);

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err()).contains("the dump has no Pod objects", "forbidden to ann", "with 1 node");
        assertThat(run.out()).doesNotContain("forbidden to ann");
        DumpRecord record = DumpRecord.of(Cluster.read(List.of(TestFiles.containing(run.out()))));
        assertThat(record.missing()).containsExactly("Pod");
        assertThat(record.listed("PodDisruptionBudget")).isTrue();
        Run gate = Run.withInput(run.out(), "plan", "-", "--fail-on-unplaced");
        assertThat(gate.out().lines().findFirst().orElseThrow()).containsIgnoringCase("incomplete");
        assertThat(gate.out()).contains("the dump could not list these kinds");
        assertThat(gate.status()).isEqualTo(1);
    }

    @Test
    void aUserWhoMayListNothingGetsNoDump() {
        forbid("/apis?/.*");

        Run run = Run.of("dump", "--kubeconfig", kubeconfig);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("cannot list anything", "forbidden to ann");
    }

    @Test
    void aDumpWaitsForASlowPageAndSaysSo() {
        special = exchange -> {
            if (exchange.getRequestURI().getPath().equals("/api/v1/nodes")) {
                Instant end = Instant.now().plusSeconds(12);
                while (Instant.now().isBefore(end)) {
                    LockSupport.parkUntil(end.toEpochMilli());
                }
            }
            return false;
        };
        replies.put("/api/v1/nodes?limit=500", Map.entry(200, page("n1", "")));

        assertThat(Run.of("dump", "--kubeconfig", kubeconfig).err())
                .contains("still waiting for /api/v1/nodes after 10s", "with 1 node");
    }

    @Test
    void aDumpWaitsForABusyServerForAsLongAsThatAsks() {
        List<Instant> asked = new CopyOnWriteArrayList<>();
        special = exchange -> {
            if (!exchange.getRequestURI().getPath().equals("/api/v1/nodes")
                    || (asked.add(Instant.now()) && asked.size() > 5)) {
                return false;
            }
            exchange.getResponseHeaders().set("Retry-After", asked.size() == 1 ? "2" : "1");
            exchange.sendResponseHeaders(429, -1);
            return true;
        };
        replies.put("/api/v1/nodes?limit=500", Map.entry(200, page("n1", "")));

        assertThat(Run.of("dump", "--kubeconfig", kubeconfig).err())
                .contains("the server is busy; asking for /api/v1/nodes again in 2s", "with 1 node");
        assertThat(Duration.between(asked.get(0), asked.get(5))).isGreaterThan(Duration.ofMillis(5900));
    }

    @Test
    void eachKindIsSavedInTheNewestVersionThatIsServedEvenIfAnAddOnIsDown() {
        String slices = "{'resources': [{'name': 'resourceslices', 'kind': 'ResourceSlice'}]}";
        replies.put("/apis", Map.entry(200, """
                {'groups': [{'name': 'resource.k8s.io', 'versions': [{'version': 'v1alpha3'}, {'version': 'v1beta1'}]},
                            {'name': 'metrics.k8s.io', 'versions': [{'version': 'v1beta1'}]}]}"""));
        replies.put("/apis/resource.k8s.io/v1alpha3", Map.entry(200, slices));
        replies.put("/apis/resource.k8s.io/v1beta1", Map.entry(200, slices));
        replies.put("/apis/metrics.k8s.io/v1beta1", Map.entry(503, "service unavailable"));
        replies.put("/api/v1/nodes?limit=500", Map.entry(200, page("n1", "")));
        replies.put("/apis/resource.k8s.io/v1beta1/resourceslices?limit=500", Map.entry(200, """
                {'items': [{'metadata': {'name': 's', 'uid': 'u'}, 'spec': {'driver': 'gpu.example.com', 'nodeName': 'n1',
                  'pool': {'name': 'n1', 'resourceSliceCount': 1}, 'devices': [{'name': 'gpu-0', 'basic': {}}]}}]}"""));

        Run run = Run.of("dump", "--kubeconfig", kubeconfig);

        assertThat(run.err()).contains("the dump has no PodMetrics objects");
        assertThat(Cluster.read(List.of(TestFiles.containing(run.out())))
                        .state()
                        .nodes()
                        .get(0)
                        .slices())
                .singleElement()
                .satisfies(slice -> assertThat(slice.deviceCount()).isEqualTo(1));
    }

    /** For what only a process of its own shows: what reaches its real standard error. */
    private Process start(Path log, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--kubeconfig", kubeconfig.toString()));
        return new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(log.toFile())
                .start();
    }

    @Test
    void aPluginsPromptsAreShownAndItsTokenIsSent() throws Exception {
        Path plugin = Files.writeString(folder.resolve("login"), """
                echo 'Open this page to log in' >&2
                echo '{"status": {"token": "issued"}}'
                """);
        Files.writeString(
                kubeconfig,
                Files.readString(kubeconfig).replace("token: none", "exec: {command: sh, args: ['" + plugin + "']}"));
        Set<String> tokens = ConcurrentHashMap.newKeySet();
        special = exchange -> {
            tokens.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            return false;
        };
        Path log = folder.resolve("log");

        assertThat(start(log, "dump").waitFor()).isZero();
        assertThat(log).content().containsOnlyOnce("Open this page to log in");
        assertThat(tokens).containsExactly("Bearer issued");
    }

    @Test
    @Timeout(180)
    void theAutoscalerSaysInOneLineWhichPermissionItLacks() throws Exception {
        forbid("/api/v1/pods");
        Special refusing = special;
        CountDownLatch refusals = new CountDownLatch(3);
        special = exchange -> {
            if (refusing.answers(exchange)) {
                refusals.countDown();
                return true;
            }
            return false;
        };
        Path log = folder.resolve("log");
        Process autoscaler = start(
                log,
                "autoscale",
                TestFiles.containing("---\n" + GROUP.formatted(TEMPLATE)).toString());
        try {
            refusals.await();
            while (Files.size(log) == 0) {
                Thread.sleep(100);
            }
        } finally {
            autoscaler.destroyForcibly().waitFor();
        }

        assertThat(Files.readAllLines(log).stream().filter(line -> !line.contains(" INFO ")))
                .singleElement()
                .asString()
                .endsWith("waiting for permission to list and watch pods");
    }

    @Test
    void aMisspeltContextIsNotTakenForTheCurrentOne() {
        Run run = Run.of("dump", "--kubeconfig", kubeconfig, "--context", "tset");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("there is no context \"tset\"");
        assertThat(requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxSize: 3           | --provider=node-objects | spec.template.node: is required unless minSize is at least 1
            TEMPLATE, maxSise: 3 | --provider=node-objects | maxSise
            TEMPLATE             | --act                   | --act needs a --provider
            TEMPLATE             | --provider=aws          | --provider: "aws" is not one of
            TEMPLATE             | --cluster-name=prod     | need --provider cluster-api
            TEMPLATE             | --scan-interval=0s      | --scan-interval: "0s" is not a time
            TEMPLATE             | --listen=8085           | --listen: "8085" is not HOST:PORT
            TEMPLATE             | --lease=stowage         | --lease: "stowage" is not NAMESPACE/NAME
            """)
    void theAutoscalerRefusesBadInputBeforeItAsksTheClusterAnything(String spec, String option, String message) {
        Run run = Run.of(
                "autoscale",
                TestFiles.containing("---\n" + GROUP.formatted(spec.replace("TEMPLATE", TEMPLATE))),
                option,
                "--kubeconfig",
                kubeconfig);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message);
        assertThat(requests).isEmpty();
    }
}
