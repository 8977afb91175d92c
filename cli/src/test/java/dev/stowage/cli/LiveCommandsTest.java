package dev.stowage.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.testdata.TestFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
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
                var reply =
                        replies.getOrDefault(exchange.getRequestURI().toString(), Map.entry(200, "{\"items\": []}"));
                exchange.getResponseHeaders().set("Connection", "close");
                exchange.sendResponseHeaders(reply.getKey(), 0);
                exchange.getResponseBody()
                        .write(reply.getValue().replace('\'', '"').getBytes(StandardCharsets.UTF_8));
            }
        });
        server.start();
        replies.put("/apis/resource.k8s.io/v1", Map.entry(404, ""));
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
        assertThat(run.err()).contains("no resource.k8s.io/v1", "with 2 nodes and 0 pods");
        assertThat(Cluster.read(List.of(file)).state().nodes())
                .extracting(NodeInfo::name)
                .containsExactly("n1", "n2");
        assertThat(requests).containsOnly("GET");
        assertThat(Run.of("dump", "--kubeconfig", kubeconfig).json().path("items"))
                .hasSize(2);
    }

    @Test
    void aDumpThatFailsLeavesTheEarlierFileAlone() throws IOException {
        replies.put(
                "/api/v1/pods?limit=500",
                Map.entry(403, "{'kind': 'Status', 'apiVersion': 'v1', 'code': 403, 'message': 'pods is forbidden'}"));
        Path file = Files.writeString(folder.resolve("cluster.json"), "earlier");

        Run run = Run.of("dump", file, "--kubeconfig", kubeconfig);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("cannot list pods", "pods is forbidden");
        assertThat(file).hasContent("earlier");
        assertThat(folder.toFile().list()).containsExactly("cluster.json");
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
            maxSize: 3           | --act                   | spec.template.node: is required unless minSize is at least 1
            TEMPLATE, maxSise: 3 | --act                   | maxSise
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
