package dev.stowage.estimator;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.replicas;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TightStrategyTest {
    private static final int CPU = 12;
    private static final int MEMORY = 16;

    private static GroupEstimate estimate(Strategy strategy, List<HasMetadata> objects) {
        return new BinpackingNodeEstimator()
                .withStrategy(strategy)
                .estimate(Cluster.of(objects))
                .groups()
                .head();
    }

    /** Decreasing first-fit's classic worst case: it needs 11 nodes for each 9 of the optimum. */
    private static List<HasMetadata> hardForFirstFit(Map<String, ?> group) {
        List<HasMetadata> objects = new ArrayList<>(List.of(node("g").cpu("100").group(group)));
        objects.addAll(replicas("a", 6, pod -> pod.cpu("51")));
        objects.addAll(replicas("b", 6, pod -> pod.cpu("27")));
        objects.addAll(replicas("c", 6, pod -> pod.cpu("26")));
        objects.addAll(replicas("d", 12, pod -> pod.cpu("23")));
        return objects;
    }

    @Test
    void itFindsThePackingThatFirstFitMissesAndProvesIt() {
        GroupEstimate tight = estimate(Strategy.TIGHT, hardForFirstFit(Map.of()));

        assertThat(estimate(Strategy.FIRST_FIT, hardForFirstFit(Map.of())).nodes())
                .isEqualTo(11);
        assertThat(List.of(tight.nodes(), tight.lowerBound())).containsExactly(9, 9);
    }

    @Test
    void underALimitItPlacesPodsThatFirstFitLeavesOut() {
        assertThat(estimate(Strategy.FIRST_FIT, hardForFirstFit(Map.of("maxSize", 9)))
                        .placed())
                .isLessThan(30);
        assertThat(estimate(Strategy.TIGHT, hardForFirstFit(Map.of("maxSize", 9)))
                        .placed())
                .isEqualTo(30);
    }

    @Test
    void aTightPlanReportsAProvenMinimumOfItsCost() {
        Plan plan = new Planner()
                .assumePacked()
                .withStrategy(Strategy.TIGHT)
                .plan(Cluster.of(hardForFirstFit(Map.of("pricePerHour", 2))));

        assertThat(plan.costPerHour().orElseThrow()).isEqualByComparingTo("18");
        assertThat(plan.costLowerBound().orElseThrow()).isBetween(new BigDecimal("17.99"), new BigDecimal("18"));
    }

    @Test
    void theSchedulerNeedsMoreNodesWhenSmallPodsComeFirst() {
        List<HasMetadata> objects = new ArrayList<>(List.of(node("g").group()));
        objects.addAll(replicas("a", 4, pod -> pod.cpu("1")));
        objects.addAll(replicas("b", 2, pod -> pod.cpu("4")));

        assertThat(estimate(Strategy.TIGHT, objects).nodes()).isEqualTo(3);
        assertThat(estimate(Strategy.SCHEDULER, objects).nodes()).isEqualTo(6);
    }

    @Property(seed = "8", tries = 60)
    void theOptimumLiesBetweenTheBoundAndTheAnswer(@ForAll long seed) {
        Random random = new Random(seed);
        List<HasMetadata> objects = new ArrayList<>(
                List.of(node("g").cpu("" + CPU).has("memory", "" + MEMORY).group()));
        List<int[]> pods = new ArrayList<>();
        for (int app = 0; app < 4; app++) {
            String name = "app" + app;
            int[] size = {2 + random.nextInt(6), 1 + random.nextInt(9), random.nextInt(4) == 0 ? 1 << app : 0};
            int count = 1 + random.nextInt(3);
            pods.addAll(Collections.nCopies(count, size));
            objects.addAll(replicas(
                    name,
                    count,
                    pod -> (size[2] == 0 ? pod : pod.apartFrom(name, Pods.HOSTNAME))
                            .cpu("" + size[0])
                            .memory("" + size[1])));
        }

        GroupEstimate tight = estimate(Strategy.TIGHT, objects);

        assertThat(fewestNodes(pods)).isBetween(tight.lowerBound(), tight.nodes());
        assertThat(tight.nodes())
                .isLessThanOrEqualTo(estimate(Strategy.FIRST_FIT, objects).nodes());
    }

    /** By trying every way to split the pods. Each is its CPU, its memory, and a bit that no two pods of a node may share. */
    private static int fewestNodes(List<int[]> pods) {
        int[] fewest = new int[1 << pods.size()];
        boolean[] fits = new boolean[fewest.length];
        for (int set = 1; set < fewest.length; set++) {
            List<int[]> members = BitSet.valueOf(new long[] {set}).stream()
                    .mapToObj(pods::get)
                    .toList();
            fits[set] = members.stream().mapToInt(pod -> pod[0]).sum() <= CPU
                    && members.stream().mapToInt(pod -> pod[1]).sum() <= MEMORY
                    && members.stream().mapToInt(pod -> pod[2]).sum()
                            == members.stream().mapToInt(pod -> pod[2]).reduce(0, (a, b) -> a | b);
            fewest[set] = pods.size();
            for (int node = set; node > 0; node = (node - 1) & set) {
                fewest[set] = fits[node] ? Math.min(fewest[set], fewest[set ^ node] + 1) : fewest[set];
            }
        }
        return fewest[fewest.length - 1];
    }
}
