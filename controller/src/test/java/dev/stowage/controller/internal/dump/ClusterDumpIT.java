package dev.stowage.controller.internal.dump;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import dev.stowage.controller.ControlPlane;
import dev.stowage.estimator.BinpackingNodeEstimator;
import dev.stowage.estimator.timeline.ClusterSimulator;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.explain.Explainer;
import dev.stowage.snapshot.ProgressListener;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.ClusterLoader;
import dev.stowage.snapshot.input.DumpRecord;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.TestFiles;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClusterDumpIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final Path SHOP = TestFiles.root().resolve("controller/src/test/resources/shop.yaml");
    private static final List<String> NOTES = new ArrayList<>();
    private static Path saved;
    private static Path full;

    @BeforeAll
    static void dumpASettledClusterBothWays() throws IOException {
        PLANE.create(Nodes.node("n1").pool("apps").zone("a").build());
        PLANE.create(Nodes.node("n2").pool("apps").zone("b").build());
        PLANE.kubectl(
                "apply",
                "-f",
                SHOP.toString(),
                "-f",
                TestFiles.root().resolve("deploy/rbac.yaml").toString());
        eventually(() -> assertThat(PLANE.list(Pod.class))
                .hasSize(13)
                .allMatch(pod -> !pod.getStatus().getConditions().isEmpty()));

        saved = PLANE.folder().resolve("saved.json");
        try (KubernetesClient reader = ControlPlane.connect(PLANE.kubeconfigOf("stowage", "stowage"));
                Writer out = Files.newBufferedWriter(saved)) {
            assertThat(new ClusterDump(reader, NOTES::add, ProgressListener.NONE, 2).writeTo(out))
                    .containsEntry("Pod", 13);
        }
        String kinds = ControlPlane.builtInKinds().stream()
                .map(HasMetadata::getFullResourceName)
                .collect(Collectors.joining(","));
        // Only a dump's record tells a kind that the cluster has no object of from one that was not listed.
        String record = Files.readAllLines(saved).stream()
                .filter(line -> line.contains(DumpRecord.KIND))
                .collect(Collectors.joining());
        full = Files.writeString(
                PLANE.folder().resolve("full.yaml"),
                PLANE.kubectl("get", kinds, "-A", "-o", "yaml") + "---\n" + record);
    }

    @Test
    void itLeavesOutWhatMayBeSecret() {
        assertThat(full).content().contains("hunter2", "last-applied-configuration");
        assertThat(saved)
                .content()
                .doesNotContain("hunter2", "last-applied-configuration", "managedFields")
                .contains("safe-to-evict");
    }

    @Test
    void itsAnswersEqualThoseForAFullDump() {
        Cluster cluster = Cluster.read(List.of(saved));

        assertThat(answers(cluster)).isEqualTo(answers(Cluster.read(List.of(full))));
        assertThat(cluster.pendingPods()).hasSizeGreaterThan(3);
        assertThat(new BinpackingNodeEstimator().estimate(cluster).notEvaluated())
                .isEmpty();
    }

    @Test
    void soDoThoseForMoreReplicasAndForAManifestLaidOverIt() {
        ClusterLoader scaled = Cluster.loader().scaling("Deployment", ObjectKey.parse("web"), 20);
        Path manifest = TestFiles.containing(Stream.of(readShop().split("---\n"))
                .filter(object -> object.contains("kind: Deployment"))
                .findFirst()
                .orElseThrow()
                .replace("replicas: 8", "replicas: 11"));

        assertThat(answers(scaled.read(List.of(saved), System.in)))
                .isEqualTo(answers(scaled.read(List.of(full), System.in)));
        assertThat(answers(Cluster.read(List.of(saved, manifest))))
                .isEqualTo(answers(Cluster.read(List.of(full, manifest))));
        assertThat(new ClusterSimulator().playRollouts(Cluster.read(List.of(saved, manifest))))
                .as("a rollout for what the API server filled in")
                .isEmpty();
    }

    @Test
    void theShippedRoleListsEveryKindAndAStrangerGetsAnError() throws IOException {
        assertThat(NOTES).isEmpty();
        try (KubernetesClient stranger = ControlPlane.connect(PLANE.kubeconfigOf("default", "default"))) {
            assertThatThrownBy(() ->
                            new ClusterDump(stranger, note -> {}, ProgressListener.NONE).writeTo(new StringWriter()))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("cannot list anything")
                    .hasMessageContaining("forbidden");
        }
    }

    private static String readShop() {
        return contentOf(SHOP.toFile(), StandardCharsets.UTF_8);
    }

    /** As text, in which a pod is its name: the pods themselves differ in their annotations. */
    private static List<String> answers(Cluster cluster) {
        return List.of(
                new Explainer(SchedulerPluginRunner.withDefaultPlugins())
                        .explain(cluster)
                        .toString(),
                new BinpackingNodeEstimator().estimate(cluster).toString());
    }
}
