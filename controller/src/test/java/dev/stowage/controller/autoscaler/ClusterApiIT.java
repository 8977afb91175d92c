package dev.stowage.controller.autoscaler;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.internal.dump.ClusterDump;
import dev.stowage.controller.provider.ClusterApiProvider;
import dev.stowage.controller.provider.Machine;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One cluster's story with Cluster API, in order. The autoscaler always runs as the service account of {@code deploy/}. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterApiIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final ObjectKey LEASE = new ObjectKey("stowage", "stowage");
    private static final Settings QUICK = Settings.defaults().withScanInterval(Duration.ofMillis(300));

    private static Path kubeconfig;
    private static Kubelets kubelets;
    private static MachineController controller;

    private final List<String> writes = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void installClusterApiWithAnEmptyGroup() throws IOException {
        PLANE.kubectl("create", "-f", TestFiles.containing(definitions()).toString());
        PLANE.kubectl("wait", "--for=condition=established", "crd", "--all");
        Stream.of("rbac", "rbac-act", "rbac-cluster-api", "rbac-cluster-api-act")
                .forEach(file -> PLANE.kubectl(
                        "apply",
                        "-f",
                        TestFiles.root().resolve("deploy/" + file + ".yaml").toString()));
        kubeconfig = PLANE.kubeconfigOf("stowage", "stowage");
        PLANE.kubectl("create", "namespace", "fleet");
        PLANE.apply("""
                apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
                kind: DockerMachineTemplate
                metadata: {name: small, namespace: fleet}
                status: {capacity: {cpu: "4", memory: 16Gi}}
                """);
        addGroup("workers", "prod");
        kubelets = new Kubelets(PLANE.admin());
        controller = new MachineController(PLANE.admin());
    }

    /** Cluster API's own where the reference material lies beside the project, and else ones with any fields. */
    private static String definitions() throws IOException {
        String template = definition("infrastructure.cluster.x-k8s.io", "DockerMachineTemplate", "");
        Path real = TestFiles.root().resolve("../shared/cluster-api/crds.yaml.gz");
        if (Files.exists(real)) {
            try (InputStream in = new GZIPInputStream(Files.newInputStream(real))) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8) + template;
            }
        }
        String scale = "scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}";
        return definition("cluster.x-k8s.io", "MachineDeployment", scale)
                + definition("cluster.x-k8s.io", "Machine", "status: {}")
                + template;
    }

    private static String definition(String group, String kind, String subresources) {
        return """

                ---
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %3$ss.%1$s}
                spec:
                  group: %1$s
                  scope: Namespaced
                  names: {kind: %2$s, plural: %3$ss}
                  versions:
                  - {name: v1beta2, served: true, storage: true, subresources: {%4$s},
                     schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                """.formatted(group, kind, kind.toLowerCase(Locale.ROOT), subresources);
    }

    private static void addGroup(String name, String cluster) {
        PLANE.apply("""
                apiVersion: cluster.x-k8s.io/v1beta2
                kind: MachineDeployment
                metadata:
                  name: %s
                  namespace: fleet
                  annotations:
                    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
                    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "9"
                spec:
                  clusterName: %2$s
                  replicas: 0
                  selector: {matchLabels: {cluster.x-k8s.io/deployment-name: %1$s}}
                  template:
                    spec:
                      clusterName: %2$s
                      bootstrap: {dataSecretName: hunter2}
                      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: small}
                """.formatted(name, cluster));
    }

    @AfterEach
    void noMachineWasDeletedUnderItsPods() {
        assertThat(controller.deletedWithPods).isEmpty();
    }

    @AfterAll
    static void stop() throws InterruptedException {
        kubelets.close();
        controller.close();
    }

    @Test
    @Order(1)
    void killedAfterEachWriteItGrowsAGroupFromZeroAndBuysNothingTwice() {
        deploy("big", 3, 3);

        runKilledAfterEachWriteUntil(() -> ready("big") == 3, QUICK);

        assertThat(writes).containsExactly("PUT scale", "PUT scale", "PUT scale");
        assertThat(controller.created).hasSize(3);
    }

    @Test
    @Order(2)
    void aDumpHasTheGroupWithItsNodesAndLimits() throws IOException {
        eventually(() -> assertThat(controller.machinesOf("workers"))
                .allMatch(machine -> machine.get("status", "nodeRef") != null));
        StringWriter dump = new StringWriter();
        try (KubernetesClient client = ControlPlane.connect(kubeconfig)) {
            new ClusterDump(client, note -> {}, ProgressListener.NONE).writeTo(dump);
        }

        NodeGroup group = NodeGroups.of(Cluster.read(List.of(TestFiles.containing(dump.toString()))))
                .all()
                .single();
        assertThat(group.members()).containsExactly("ip-workers-0", "ip-workers-1", "ip-workers-2");
        assertThat(group.maxSize()).contains(9);
        assertThat(dump.toString()).contains("DockerMachineTemplate").doesNotContain("hunter2");
    }

    @Test
    @Order(3)
    void killedAfterEachWriteItShrinksWithinTheBudgetAndRemovesOnlyWhatItDrained() {
        deploy("api", 3, 1);
        PLANE.kubectl("create", "pdb", "api", "--selector=app=api", "--min-available=2");
        eventually(() -> assertThat(ready("api")).isEqualTo(3));
        AtomicLong fewestReady = new AtomicLong(3);
        kubelets.observe(pods -> fewestReady.accumulateAndGet(Kubelets.ready("api", pods), Math::min));
        deploy("big", 0, 3);

        runKilledAfterEachWriteUntil(
                () -> PLANE.list(Node.class).size() == 1 && ready("api") == 3, QUICK.withUnneededTime(Duration.ZERO));

        assertThat(fewestReady).hasValue(2);
        assertThat(writes)
                .contains("PATCH nodes", "POST eviction", "PATCH machines")
                .filteredOn("PUT scale"::equals)
                .hasSize(2);
        assertThat(controller.created).hasSize(3);
    }

    @Test
    @Order(4)
    void aGroupThatComesLaterAndFailsIsBackedOffForAnother() throws IOException {
        List<Declaration> prices =
                Cluster.read(List.of(TestFiles.containing("""
                        ---
                        {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: broken}, spec: {pricePerHour: 1}}
                        ---
                        {apiVersion: stowage.dev/v1, kind: NodeGroup, metadata: {name: workers}, spec: {pricePerHour: 2}}
                        """))).declarations("NodeGroup");
        try (KubernetesClient client = ControlPlane.connect(kubeconfig);
                Autoscaler autoscaler = Autoscaler.builder(client, prices, new ClusterApiProvider(client))
                        .settings(QUICK)
                        .listeningOn(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .acting(LEASE)
                        .start()) {
            eventually(() ->
                    assertThat(StatusPages.get(autoscaler, "/metrics")).contains("planned_nodes{group=\"workers\"}"));
            addGroup("broken", "prod");
            eventually(() ->
                    assertThat(StatusPages.get(autoscaler, "/metrics")).contains("planned_nodes{group=\"broken\"}"));
            deploy("big", 1, 3);

            eventually(() -> assertThat(ready("big")).isEqualTo(1));
            eventually(() -> assertThat(controller.machinesOf("broken")).isEmpty());
            assertThat(controller.created).endsWith("broken-3", "workers-4");

            controller.objects("MachineDeployment").withName("broken").delete();
            eventually(() -> assertThat(StatusPages.get(autoscaler, "/metrics"))
                    .doesNotContain("planned_nodes{group=\"broken\"}"));
            assertThat(StatusPages.get(autoscaler, "/metrics")).contains("stowage_loop_errors_total 0.0");
        }
    }

    @Test
    @Order(5)
    void aWriteWhoseAnswerWasLostIsNotMadeTwiceAndAnOrderCanBeTakenBack() {
        eventually(() -> assertThat(controller.machinesOf("workers"))
                .allMatch(machine -> machine.get("status", "nodeRef") != null));
        controller.setPaused(true);
        AtomicBoolean isFirst = new AtomicBoolean(true);
        try (KubernetesClient client = connect(write -> {
            if (isFirst.getAndSet(false)) {
                PLANE.admin().raw(write.uri().getPath(), write.method(), write.bodyString());
            }
        })) {
            ClusterApiProvider provider = new ClusterApiProvider(client);
            provider.machines();
            NodeGroup group = NodeGroups.of(Cluster.of(provider.groupObjects().stream()
                            .filter(object -> !object.getKind().equals("Machine"))
                            .toList()))
                    .all()
                    .single();

            Machine order = provider.create(group, group.offerings().head().template());
            assertThat(replicas()).isEqualTo(3);
            assertThat(provider.machines()).hasSize(3).contains(order);

            provider.delete(order);
            assertThat(replicas()).isEqualTo(2);
        }
    }

    @Test
    @Order(6)
    void aMarkThatACrashLeftIsTakenOffAndAPersonsMarkStopsADeletion() {
        deploy("big", 0, 3);
        eventually(() -> assertThat(PLANE.list(Pod.class)).hasSize(3));
        String busy = controller.machinesOf("workers").get(0).getMetadata().getName();
        try (KubernetesClient client = ControlPlane.connect(kubeconfig)) {
            ClusterApiProvider provider = new ClusterApiProvider(client);
            Machine empty = provider.machines().get(1);

            mark(busy, "yes");
            assertThatThrownBy(() -> provider.delete(empty)).hasMessageContaining(busy + " has the annotation");
            mark(busy, "stowage");
            provider.delete(empty);
            provider.delete(empty);
            assertThat(replicas()).isEqualTo(1);
        }
        controller.setPaused(false);

        eventually(() -> assertThat(PLANE.list(Node.class))
                .extracting(node -> node.getMetadata().getName())
                .containsExactly("ip-" + busy));
    }

    @Test
    @Order(7)
    void theGroupShrinksToZero() {
        deploy("api", 0, 1);

        runKilledAfterEachWriteUntil(
                () -> controller.machinesOf("workers").isEmpty(), QUICK.withUnneededTime(Duration.ZERO));

        assertThat(replicas()).isZero();
    }

    @Test
    @Order(8)
    void ofAManagementClustersGroupsOnlyThoseOfTheNamedClusterAreManaged() {
        addGroup("theirs", "staging");
        try (KubernetesClient workload = ControlPlane.connect(kubeconfig);
                KubernetesClient management = ControlPlane.connect(kubeconfig)) {
            assertThatThrownBy(new ClusterApiProvider(management)::machines)
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("fleet/prod, fleet/staging");

            ClusterApiProvider provider = new ClusterApiProvider(workload, management, "fleet", "prod");
            provider.machines();
            assertThat(provider.groupObjects())
                    .extracting(object -> object.getMetadata().getName())
                    .containsExactly("workers", "small");
        }
    }

    /** Starts one autoscaler after another. Each is cut off as soon as it has made one write, and leaves the next no memory. */
    private void runKilledAfterEachWriteUntil(BooleanSupplier isDone, Settings settings) {
        while (!isDone.getAsBoolean()) {
            assertThat(writes).as("the writes so far").hasSizeLessThan(40);
            AtomicBoolean isDead = new AtomicBoolean();
            try (KubernetesClient client = connect(write -> {
                        if (isDead.getAndSet(true)) {
                            throw new IllegalStateException("killed");
                        }
                        String path = write.uri().getPath();
                        writes.add(write.method() + " "
                                + path.replaceFirst(".*/(scale|eviction|nodes|machines)(/[^/]+)?$", "$1"));
                    });
                    Autoscaler unused = Autoscaler.builder(client, List.of(), new ClusterApiProvider(client))
                            .settings(settings)
                            .acting(LEASE)
                            .start()) {
                eventually(
                        () -> assertThat(isDead.get() || isDone.getAsBoolean()).isTrue());
            }
        }
    }

    /** A client that shows each write before it is sent, but for those of Leases and Events, on which no machine depends. */
    private static KubernetesClient connect(Consumer<HttpRequest> beforeWrite) {
        return new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("writes", new Interceptor() {
                    @Override
                    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                        if (!request.method().equals("GET")
                                && !request.uri().getPath().matches(".*/(leases|events)\\b.*")) {
                            beforeWrite.accept(request);
                        }
                    }
                }))
                .build();
    }

    private static void mark(String machine, String value) {
        PLANE.kubectl(
                "annotate",
                "-n",
                "fleet",
                "--overwrite",
                "machine",
                machine,
                "cluster.x-k8s.io/delete-machine=" + value);
    }

    private static int replicas() {
        return controller.objects("MachineDeployment").withName("workers").get().get("spec", "replicas");
    }

    private static void deploy(String app, int replicas, int cores) {
        PLANE.apply("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: %s}
                spec:
                  replicas: %d
                  selector: {matchLabels: {app: %1$s}}
                  template:
                    metadata: {labels: {app: %1$s}}
                    spec: {containers: [{name: main, image: app, resources: {requests: {cpu: %d}}}]}
                """.formatted(app, replicas, cores));
    }

    private static long ready(String app) {
        return Kubelets.ready(app, PLANE.list(Pod.class));
    }
}
