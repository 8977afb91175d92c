package dev.stowage.controller.autoscaler;

import static dev.stowage.controller.Eventually.eventually;
import static dev.stowage.controller.autoscaler.StatusPages.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.controller.provider.NodeProvider;
import dev.stowage.controller.provider.TemplateNodeProvider;
import dev.stowage.estimator.Settings;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.TestFiles;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.storage.CSINode;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One cluster's story, in order. The autoscaler always runs as the service account of {@code deploy/}. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AutoscalerIT {
    static final ObjectKey LEASE = new ObjectKey("stowage", "stowage");

    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final Settings QUICK = Settings.defaults().withScanInterval(Duration.ofMillis(300));
    private static final Path GROUPS = TestFiles.root().resolve("controller/src/test/resources/groups.yaml");
    private static Path kubeconfig;
    private static KubernetesClient client;
    private static List<Declaration> groups;
    private static Kubelets kubelets;
    private static Node foreign;

    @BeforeAll
    static void startWithPendingPodsAndOneNodeOfAnotherOwner() throws IOException {
        apply("deploy/rbac.yaml");
        kubeconfig = PLANE.kubeconfigOf("stowage", "stowage");
        client = ControlPlane.connect(kubeconfig);
        groups = Cluster.read(List.of(GROUPS)).declarations("NodeGroup");
        kubelets = new Kubelets(PLANE.admin());
        foreign = PLANE.create(
                Nodes.node("foreign").pool("other").tainted("reserved").build());
        apply("controller/src/test/resources/workloads.yaml");
        eventually(() -> assertThat(PLANE.list(Pod.class)).hasSize(16));
    }

    @AfterAll
    static void stop() throws InterruptedException {
        kubelets.close();
        client.close();
    }

    @Test
    @Order(1)
    void unlessToldToActItOnlyReports() throws IOException {
        PLANE.kubectl(
                "apply",
                "--dry-run=server",
                "-f",
                TestFiles.root().resolve("deploy/autoscaler.yaml").toString());
        try (Autoscaler autoscaler = builder(provider()).start()) {
            eventually(() -> assertThat(get(autoscaler, "/metrics"))
                    .contains("stowage_planned_nodes{group=\"gpu\"} 2.0", "stowage_unplaced_pods 1.0"));

            assertThat(get(autoscaler, "/metrics"))
                    .contains("stowage_loop_errors_total 0.0")
                    .doesNotContain("stowage_group_failures_total{");
            assertThat(get(autoscaler, "/healthz") + get(autoscaler, "/readyz")).isEqualTo("ok\nok\n");
            assertThat(PLANE.list(Node.class)).containsExactly(foreign);
            assertThat(PLANE.admin()
                            .resources(Lease.class)
                            .inNamespace("stowage")
                            .list()
                            .getItems())
                    .isEmpty();
        }
    }

    @Test
    @Order(2)
    void itAddsNodesUntilAllPodsAreBoundAndRemovesThemWithinTheBudget() throws IOException {
        apply("deploy/rbac-act.yaml");
        apply("deploy/rbac-node-objects.yaml");
        try (Autoscaler autoscaler = builder(provider()).acting(LEASE).start()) {
            eventually(() -> assertThat(List.of(ready("web"), ready("cache"), ready("train"), ready("agent")))
                    .containsExactly(8L, 4L, 3L, (long) nodes("").size()));
            assertThat(nodes("gpu")).hasSize(2);
            assertThat(nodes("apps")).hasSizeBetween(4, 6);
            assertThat(PLANE.list(CSINode.class))
                    .anyMatch(node -> !node.getSpec().getDrivers().isEmpty());
            eventually(() -> assertThat(events()).contains("train TriggeredScaleUp", "huge NotTriggerScaleUp"));
            scale("api", 4);
            eventually(() -> assertThat(ready("api")).isEqualTo(4));
        }

        AtomicLong fewestReady = new AtomicLong(4);
        kubelets.observe(pods -> fewestReady.accumulateAndGet(Kubelets.ready("api", pods), Math::min));
        try (Autoscaler autoscaler = builder(provider())
                .acting(LEASE)
                .settings(QUICK.withUnneededTime(Duration.ofSeconds(1)).withUtilisationThreshold(1))
                .start()) {
            Stream.of("web", "cache", "train").forEach(name -> scale(name, 0));
            eventually(
                    () -> assertThat(List.of(nodes("gpu").size(), nodes("apps").size()))
                            .containsExactly(0, 4));
            assertThat(get(autoscaler, "/metrics")).contains("stowage_nodes_removed_total{group=\"gpu\"}");
            assertThat(fewestReady).as("while the budget allows no disruption").hasValue(4);

            PLANE.kubectl("patch", "pdb", "api", "--type=merge", "-p", "{\"spec\": {\"minAvailable\": 3}}");
            eventually(() -> assertThat(
                            List.of(nodes("apps-a").size(), nodes("apps-b").size(), (int) ready("api")))
                    .containsExactly(1, 1, 4));
        }

        assertThat(fewestReady).hasValue(3);
        assertThat(events()).contains("api ScaleDown");
        assertThat(PLANE.list(ResourceSlice.class)).isEmpty();
        assertThat(PLANE.list(CSINode.class)).hasSize(2);
        assertThat(PLANE.list(Node.class)).contains(foreign);
    }

    @Test
    @Order(3)
    void aKilledLeaderAndARestartOfTheApiServerLoseNothingAndDuplicateNoNode() throws Exception {
        PLANE.apply("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: batch}
                spec:
                  replicas: 10
                  selector: {matchLabels: {app: batch}}
                  template:
                    metadata: {labels: {app: batch}}
                    spec:
                      nodeSelector: {role: batch}
                      tolerations: [{key: batch, operator: Exists}]
                      containers: [{name: main, image: app, resources: {requests: {cpu: 3}}}]
                """);
        Process leader = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        InterruptedProvider.class.getName(),
                        kubeconfig.toString(),
                        GROUPS.toString())
                .redirectErrorStream(true)
                .redirectOutput(PLANE.folder().resolve("killed-leader.log").toFile())
                .start();
        CompletableFuture<Void> midway = new CompletableFuture<>();
        CompletableFuture<Void> restart = midway.thenRunAsync(PLANE::restartApiServer);
        NodeProvider provider = new InterruptedProvider(provider(), created -> {
            if (created == 3) {
                midway.complete(null);
                eventually(
                        () -> assertThat(restart.isDone() || isApiServerAway()).isTrue());
            }
        });
        try {
            eventually(() -> assertThat(nodes("batch")).hasSize(3));
            try (Autoscaler successor = builder(provider).acting(LEASE).start()) {
                eventually(() -> get(successor, "/readyz"));
                Eventually.pause(Duration.ofSeconds(2));
                assertThat(nodes("batch")).as("while another holds the Lease").hasSize(3);
                // What a kill between two writes for one node leaves behind.
                PLANE.create(Devices.parse(
                        CSINode.class,
                        "{metadata: {name: batch-half, labels: {stowage.dev/machine: batch-half}}, spec: {}}"));

                leader.destroyForcibly().waitFor();
                eventually(() -> assertThat(restart).isCompleted());
                eventually(() -> assertThat(ready("batch")).isEqualTo(10));
                eventually(() -> assertThat(get(successor, "/metrics"))
                        .contains("stowage_pending_pods 1.0", "stowage_leader 1.0"));
            }
        } finally {
            leader.destroyForcibly();
        }

        assertThat(nodes("batch")).hasSize(10);
        assertThat(PLANE.list(CSINode.class))
                .extracting(node -> node.getMetadata().getName())
                .containsExactlyInAnyOrderElementsOf(nodes(""));
    }

    private static boolean isApiServerAway() {
        try {
            new Socket(InetAddress.getLoopbackAddress(), client.getMasterUrl().getPort()).close();
            return false;
        } catch (IOException refused) {
            return true;
        }
    }

    private static NodeProvider provider() {
        return new TemplateNodeProvider(client, groups);
    }

    private static Autoscaler.Builder builder(NodeProvider provider) {
        return Autoscaler.builder(client, groups, provider)
                .settings(QUICK)
                .listeningOn(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    private static void apply(String file) {
        PLANE.kubectl("apply", "-f", TestFiles.root().resolve(file).toString());
    }

    private static void scale(String deployment, int replicas) {
        PLANE.kubectl("scale", "deployment", deployment, "--replicas=" + replicas);
    }

    /** The nodes that the autoscaler has made, by the start of their groups' names. */
    private static List<String> nodes(String prefix) {
        return PLANE.list(Node.class).stream()
                .map(node -> node.getMetadata().getName())
                .filter(name -> name.startsWith(prefix) && !name.equals("foreign"))
                .toList();
    }

    private static long ready(String app) {
        return Kubelets.ready(app, PLANE.list(Pod.class));
    }

    /** Each as its pod's app and its reason. */
    private static List<String> events() {
        return PLANE.list(Event.class).stream()
                .map(event -> event.getInvolvedObject().getName().replaceFirst("-.*", "") + " " + event.getReason())
                .toList();
    }
}
