package dev.stowage.snapshot.input;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An input that is large enough to be shared between threads, in every step of loading. */
class LargeInputTest {
    private static final int PODS = 15_000;
    private static final List<Pod> ALL_PODS =
            IntStream.range(0, PODS).mapToObj(LargeInputTest::numbered).toList();

    /** A third are pending, and the others are on two nodes. */
    private static Pod numbered(int number) {
        var pod = pod("pod-" + number).cpu("1m").label("five", "is-" + number % 5);
        return (number % 3 == 0 ? pod : pod.on("n" + number % 3)).build();
    }

    private static List<HasMetadata> shuffledWith(List<Pod> more) {
        List<HasMetadata> objects = new ArrayList<>(ALL_PODS);
        objects.addAll(List.of(node("n1").build(), node("n2").build()));
        objects.addAll(more);
        Collections.shuffle(objects, new Random(1));
        return objects;
    }

    private static List<String> namesOf(int remainder) {
        return IntStream.range(0, PODS)
                .filter(i -> i % 3 == remainder)
                .mapToObj(i -> "pod-" + i)
                .sorted()
                .toList();
    }

    @Test
    void everyPodIsInItsPlaceOnceAndInOrder() {
        Cluster cluster = Cluster.of(shuffledWith(ALL_PODS.subList(0, 5000)));

        assertThat(cluster.pendingPods().stream().map(PodInfo::name).toList()).isEqualTo(namesOf(0));
        assertThat(cluster.snapshot().nodeInfo("n2").pods().map(PodInfo::name).toJavaList())
                .isEqualTo(namesOf(2));
        assertThat(cluster.snapshot().nodeInfo("n1").requested().milliCpu()).isEqualTo(PODS / 3);
        assertThat(cluster.warnings()).isEmpty();
    }

    @Test
    void oneContradictionIsFound() {
        List<HasMetadata> objects =
                shuffledWith(List.of(pod("pod-7001").cpu("2").on("n2").build()));

        assertThatThrownBy(() -> Cluster.of(objects))
                .hasMessageContaining("pod-7001")
                .hasMessageContaining("twice");
    }

    @Test
    void onePodOnAnUnknownNodeIsNamed() {
        assertThat(Cluster.of(shuffledWith(List.of(pod("lost").on("gone").build())))
                        .warnings())
                .singleElement()
                .asString()
                .contains("lost", "gone");
    }

    private record Shown(List<String> names) implements PodIndex {
        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            names.add(pod.name());
        }
    }

    private record ByFive(int remainder) implements PodIndex.Key<Shown> {
        @Override
        public Shown create() {
            return new Shown(new ArrayList<>());
        }

        @Override
        public PodScope scope() {
            return PodScope.selectedBy(Selector.of(Labels.of(Map.of("five", "is-" + remainder))));
        }
    }

    @Test
    void anIndexIsShownEachPodOfItsScopeOnce() {
        Shown shown = Cluster.of(shuffledWith(List.of())).snapshot().index(new ByFive(2));

        assertThat(shown.names().stream().sorted().toList())
                .isEqualTo(IntStream.range(0, PODS)
                        .filter(i -> i % 3 != 0 && i % 5 == 2)
                        .mapToObj(i -> "pod-" + i)
                        .sorted()
                        .toList());
    }
}
