package dev.stowage.snapshot.input;

import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Inputs here are long enough to be converted in several batches. */
class ClusterLoaderTest {
    private static final List<Pod> REPLICAS = Pods.replicas("web", 1500, pod -> pod.cpu("1"));

    @Property(seed = "1", tries = 8)
    void podsAreSortedAndTheLaterRecordWinsWhateverTheOrder(@ForAll long seed) {
        Random random = new Random(seed);
        Pod later = pod("web-" + (1 + random.nextInt(REPLICAS.size()))).cpu("2").build();
        later.getMetadata().setResourceVersion("7");
        List<HasMetadata> objects = new ArrayList<>(REPLICAS);
        if (random.nextBoolean()) {
            Collections.shuffle(objects, random);
        }
        objects.add(random.nextInt(objects.size()), later);

        List<PodInfo> pods = Cluster.of(objects).pendingPods();

        assertThat(pods).hasSameSizeAs(REPLICAS).isSortedAccordingTo(Comparator.comparing(PodInfo::key));
        assertThat(pods)
                .filteredOn(pod -> pod.held().milliCpu() == 2000)
                .extracting(PodInfo::name)
                .containsExactly(later.getMetadata().getName());
    }

    @Test
    void theFirstProblemInTheInputIsTheOneReported() {
        List<HasMetadata> objects = new ArrayList<>(REPLICAS);
        objects.add(740, pod("first").cpu("-1").build());
        objects.add(760, pod("second").cpu("-1").build());

        assertThatThrownBy(() -> Cluster.of(objects))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("Pod default/first: spec.containers[0].resources.requests.cpu");
    }

    @Test
    void skippedKindsAreCountedOverAllBatches() {
        List<HasMetadata> objects = new ArrayList<>(REPLICAS);
        Stream.of(0, 700, 1400).forEach(at -> objects.add(at, new ConfigMapBuilder().build()));

        assertThat(Cluster.of(objects).skippedKinds()).isEqualTo(Map.of("ConfigMap", 3));
    }
}
