package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SizingTest {
    /** One node with room for four of the twelve pods. */
    private static List<HasMetadata> objects() {
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(new NodeBuilder()
                .withNewMetadata()
                .withName("n1")
                .addToLabels("eks.amazonaws.com/nodegroup", "apps")
                .endMetadata()
                .withNewStatus()
                .addToAllocatable("cpu", new Quantity("4"))
                .addToAllocatable("pods", new Quantity("110"))
                .endStatus()
                .build());
        for (int i = 0; i < 12; i++) {
            objects.add(new PodBuilder()
                    .withNewMetadata()
                    .withName("cad-" + i)
                    .addToLabels("licensed", "true")
                    .endMetadata()
                    .withNewSpec()
                    .addNewContainer()
                    .withName("main")
                    .withNewResources()
                    .addToRequests("cpu", new Quantity("1"))
                    .endResources()
                    .endContainer()
                    .endSpec()
                    .build());
        }
        return objects;
    }

    @Test
    void eightPodsNeedTwoMoreNodes() {
        assertThat(Sizing.nodesByGroup(objects())).isEqualTo(Map.of("apps", 2));
    }

    @Test
    void twoSeatsANodeMakeThatFive() {
        assertThat(Sizing.planWithLicences(objects()).nodes()).isEqualTo(5);
    }

    @Test
    void aForkThatIsNotCommittedLeavesNothing() {
        Cluster cluster = Cluster.of(objects());
        ClusterSnapshot snapshot = cluster.snapshot();

        assertThat(Sizing.placeAllOrNone(snapshot, cluster.pendingPods(), "n1")).isFalse();
        assertThat(Sizing.placeAllOrNone(snapshot, cluster.pendingPods().subList(0, 4), "n1"))
                .isTrue();
        assertThat(snapshot.nodeInfo("n1").pods()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "picocli.CommandLine",
                "io.fabric8.kubernetes.client.KubernetesClient",
                "org.slf4j.simple.SimpleLogger",
                "ch.qos.logback.classic.Logger"
            })
    void theEstimatorBringsNoCommandLineClientOrLoggingBackend(String className) {
        assertThatThrownBy(() -> Class.forName(className)).isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void theManualsExamplesAreThisCode() throws IOException {
        String source = Files.readString(Path.of("src/main/java/example/Sizing.java"))
                + Files.readString(Path.of("src/main/java/example/LicenceSeats.java"));

        List<String> examples = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../docs/library.md")))
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(example -> assertThat(source).containsIgnoringWhitespaces(example));
    }
}
