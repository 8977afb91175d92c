package dev.stowage.controller.live;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.Clusters;
import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Relay;
import dev.stowage.controller.internal.dump.ClusterDump;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.TestFiles;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClusterWatchIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    @Test
    void itSyncsLateAndCatchesUpOnWhatItMissedAcrossARestart() throws Exception {
        PLANE.create(Nodes.node("stays").build());
        PLANE.create(Nodes.node("goes").build());
        PLANE.create(pod("early", ""));
        int port = PLANE.admin().getMasterUrl().getPort();
        LiveSnapshot live = new LiveSnapshot();
        try (Relay relay = new Relay(port);
                KubernetesClient client = ControlPlane.connect(PLANE.kubeconfigWith(":" + port, ":" + relay.port()))) {
            relay.cut();
            try (ClusterWatch watch = ClusterWatch.start(client, live)) {
                assertThat(watch.awaitSync(Duration.ofSeconds(1))).isFalse();
                relay.mend();
                assertThat(watch.awaitSync(Duration.ofMinutes(3))).isTrue();
                assertThat(nodeNames(live)).containsExactly("goes", "stays");
                assertThat(live.view().cluster().state().objects().unknownKinds())
                        .isEmpty();
                assertThat(watch.uidOf(ObjectKey.parse("early")))
                        .contains(PLANE.admin()
                                .pods()
                                .inNamespace("default")
                                .withName("early")
                                .get()
                                .getMetadata()
                                .getUid());

                // A new API server has no history, so the versions from before the cut have expired.
                relay.cut();
                PLANE.admin().nodes().withName("goes").delete();
                PLANE.admin()
                        .pods()
                        .inNamespace("default")
                        .withName("early")
                        .withGracePeriod(0)
                        .delete();
                PLANE.create(Nodes.node("comes").build());
                PLANE.create(pod("missed", "nodeName: comes"));
                PLANE.restartApiServer();
                assertThat(nodeNames(live)).containsExactly("goes", "stays");
                relay.mend();
                eventually(() -> assertThat(Clusters.contents(live.view().cluster()))
                        .isEqualTo(Clusters.contents(Cluster.of(PLANE.listAll()))));

                PLANE.create(Nodes.node("later").build());
                eventually(() -> assertThat(nodeNames(live)).containsExactlyInAnyOrder("stays", "comes", "later"));
            }
        }
    }

    @Test
    void withoutTheDraApiPodsWithClaimsAreNotEvaluatedUntilItAppears() throws Exception {
        PLANE.create(pod("train", "resourceClaims: [{name: gpu, resourceClaimName: absent}]"));
        PLANE.restartApiServerWithoutDra();
        LiveSnapshot live = new LiveSnapshot();
        Explainer explainer = new Explainer(SchedulerPluginRunner.withDefaultPlugins());
        try (KubernetesClient client = ControlPlane.connect(PLANE.kubeconfig());
                ClusterWatch watch = ClusterWatch.start(client, live)) {
            assertThat(watch.awaitSync(Duration.ofMinutes(3))).isTrue();
            assertThat(explainer
                            .explain(live.view().cluster())
                            .notEvaluated()
                            .map(entry -> entry.pod().name()))
                    .containsExactly("train");
            List<String> notes = new ArrayList<>();
            new ClusterDump(client, notes::add, ProgressListener.NONE).writeTo(new StringWriter());
            assertThat(notes).singleElement().asString().contains("no resource.k8s.io");

            PLANE.restartApiServer();
            eventually(() -> assertThat(explainer
                            .explain(live.view().cluster())
                            .pods()
                            .map(entry -> entry.pod().name()))
                    .contains("train"));
        }
    }

    @Test
    void devicesAreFollowedAndSavedFromAServerThatHasOnlyBetaDra() throws Exception {
        PLANE.create(Nodes.node("gpu").build());
        PLANE.apply("""
                apiVersion: resource.k8s.io/v1
                kind: ResourceSlice
                metadata: {name: gpu}
                spec:
                  driver: gpu.example.com
                  nodeName: gpu
                  pool: {name: gpu, generation: 1, resourceSliceCount: 1}
                  devices: [{name: gpu-0, attributes: {model: {string: a100}}}]
                """);
        Object slices = slicesOf(Cluster.of(PLANE.listAll()));
        PLANE.restartApiServerWithOnlyBetaDra();
        LiveSnapshot live = new LiveSnapshot();
        try (ClusterWatch watch = ClusterWatch.start(PLANE.admin(), live)) {
            StringWriter dump = new StringWriter();
            new ClusterDump(PLANE.admin(), note -> {}, ProgressListener.NONE).writeTo(dump);

            assertThat(watch.awaitSync(Duration.ofMinutes(3))).isTrue();
            assertThat(slicesOf(live.view().cluster())).hasSize(1).isEqualTo(slices);
            assertThat(dump.toString()).contains("resource.k8s.io/v1beta1");
            assertThat(slicesOf(Cluster.read(List.of(TestFiles.containing(dump.toString())))))
                    .isEqualTo(slices);

            PLANE.kubectl("delete", "resourceslices.v1beta1.resource.k8s.io", "gpu");
            eventually(() -> assertThat(slicesOf(live.view().cluster())).isEmpty());
        } finally {
            PLANE.kubectl("delete", "node", "gpu");
            PLANE.restartApiServer();
        }
    }

    private static List<SliceInfo> slicesOf(Cluster cluster) {
        return cluster.snapshot().nodeInfo("gpu").slices();
    }

    private static Pod pod(String name, String fields) {
        return Devices.parse(
                Pod.class,
                "{metadata: {name: %s}, spec: {containers: [{name: main, image: app}], %s}}".formatted(name, fields));
    }

    private static List<String> nodeNames(LiveSnapshot live) {
        return live.view().cluster().state().nodes().stream()
                .map(NodeInfo::name)
                .toList();
    }
}
