package dev.stowage.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.RandomClusters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SchedulingCyclePropertiesTest {
    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();

    /** The classes take turns, so that other pods arrive between two cycles of one class. */
    @Property(seed = "4", tries = 150)
    void theNextCycleOfAClassJudgesEveryNodeAsAFreshOneDoes(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        ClusterSnapshot snapshot = cluster.snapshot();
        List<PodClass> classes = PodClass.of(cluster.pendingPods(), List.of(), snapshot, runner);
        Map<PodClass, SchedulingCycle> last = new HashMap<>();
        for (int turn = 0; turn < 6; turn++) {
            for (PodClass alike : classes) {
                if (turn < alike.size()) {
                    PodInfo pod = alike.pods().get(turn);
                    SchedulingCycle cycle = last.compute(
                            alike,
                            (unused, before) ->
                                    before == null ? runner.startCycle(snapshot, pod) : before.nextInClass(pod));

                    assertThat(verdicts(cycle, snapshot))
                            .isEqualTo(verdicts(runner.startCycle(snapshot, pod), snapshot));
                    snapshot.listNodeInfos().stream()
                            .filter(node -> cycle.filter(node).fits())
                            .findFirst()
                            .ifPresent(cycle::place);
                }
            }
        }
    }

    private static List<String> verdicts(SchedulingCycle cycle, ClusterSnapshot snapshot) {
        return snapshot.listNodeInfos().stream()
                .map(node -> cycle.filter(node).toString())
                .toList();
    }
}
