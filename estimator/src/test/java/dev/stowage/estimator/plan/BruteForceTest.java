package dev.stowage.estimator.plan;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.snapshot.input.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares plans with the cheapest way to split the pods among nodes, found by trying every subset. */
class BruteForceTest {
    private record Machine(int milliCpu, int gib, int cents) {}

    @Test
    void tenPodsOrFewerGetTheCheapestPlan() {
        assertThat(gaps(100, 3, 10).getMax()).isZero();
    }

    /** The figures in docs/what-if.md come from here. */
    @Test
    void elevenToFourteenPodsComeCloseToIt() {
        DoubleSummaryStatistics gaps = gaps(100, 11, 14);
        assertThat(gaps.getMin()).isZero();
        assertThat(gaps.getAverage()).isLessThan(0.0025);
        assertThat(gaps.getMax()).isLessThan(0.046);
    }

    private static DoubleSummaryStatistics gaps(int cases, int fewest, int most) {
        Random random = new Random(4);
        return IntStream.range(0, cases)
                .mapToDouble(unused -> gap(random, random.nextInt(fewest, most + 1)))
                .summaryStatistics();
    }

    private static double gap(Random random, int pods) {
        List<HasMetadata> objects = new ArrayList<>();
        List<Machine> machines = new ArrayList<>();
        for (int cores : new int[] {2, 4, 8, 16}) {
            int gib = cores << random.nextInt(1, 4);
            Machine machine =
                    new Machine(1000 * cores, gib, (int) ((3 * cores + 0.4 * gib) * random.nextDouble(0.8, 1.2)));
            machines.add(machine);
            objects.add(node("g" + cores)
                    .cpu("" + cores)
                    .has("memory", gib + "Gi")
                    .group(Map.of("pricePerHour", machine.cents())));
        }
        int[] cpu = random.ints(pods, 200, 5000).toArray();
        int[] gib = random.ints(pods, 1, 14).toArray();
        for (int i = 0; i < pods; i++) {
            objects.add(pod("p" + i).cpu(cpu[i] + "m").memory(gib[i] + "Gi").build());
        }
        Plan plan = new Planner().assumePacked().plan(Cluster.of(objects));
        assertThat(plan.placements().size()).isEqualTo(pods);
        return plan.costPerHour().orElseThrow().doubleValue() / cheapest(machines, cpu, gib) - 1;
    }

    private static int cheapest(List<Machine> machines, int[] cpu, int[] gib) {
        int[] cost = new int[1 << cpu.length];
        int[] cpuOf = new int[cost.length];
        int[] gibOf = new int[cost.length];
        for (int set = 1; set < cost.length; set++) {
            int first = Integer.numberOfTrailingZeros(set);
            cpuOf[set] = cpuOf[set & (set - 1)] + cpu[first];
            gibOf[set] = gibOf[set & (set - 1)] + gib[first];
            cost[set] = 1_000_000;
            for (Machine machine : machines) {
                if (cpuOf[set] <= machine.milliCpu() && gibOf[set] <= machine.gib()) {
                    cost[set] = Math.min(cost[set], machine.cents());
                }
            }
            for (int part = (set - 1) & set; part > set / 2; part = (part - 1) & set) {
                cost[set] = Math.min(cost[set], cost[part] + cost[set ^ part]);
            }
        }
        return cost[cost.length - 1];
    }
}
