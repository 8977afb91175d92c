package dev.stowage.estimator.optimize;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.RandomClusters;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class OptimizePropertiesTest {
    private static final SchedulerPluginRunner RUNNER = SchedulerPluginRunner.withDefaultPlugins();

    /** With at most one pending pod, so that there is room, and with cheap groups to buy from, and budgets. */
    private static List<HasMetadata> randomCluster(long seed) {
        List<HasMetadata> objects = new ArrayList<>(RandomClusters.cluster(seed));
        objects.removeIf(object -> object instanceof Pod pod
                && pod.getSpec().getNodeName() == null
                && !pod.getMetadata().getName().equals("app0-9"));
        for (String zone : List.of("a", "b", "c")) {
            objects.add(node("cheap-" + zone)
                    .pool("cheap-" + zone)
                    .zone(zone)
                    .label("disk", "ssd")
                    .group(Map.of("pricePerHour", 0.1, "maxSize", 1)));
        }
        for (String app : List.of("app0", "app1", "app2")) {
            objects.add(Devices.parse(
                    PodDisruptionBudget.class,
                    "{metadata: {name: %s, namespace: default}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: %<s}}}}"
                            .formatted(app)));
        }
        return objects;
    }

    @Property(seed = "17", tries = 80, shrinking = ShrinkingMode.OFF)
    void everyStepReplaysThroughTheFiltersWithinTheBudgets(@ForAll long seed, @ForAll boolean packed) {
        Cluster cluster = Cluster.of(randomCluster(seed));
        NodeGroups groups = NodeGroups.of(cluster);
        Optimization result = new Optimizer(packed ? Settings.defaults().assumePacked() : Settings.defaults())
                .optimize(cluster, groups);

        ClusterSnapshot snapshot = cluster.snapshot();
        Map<String, Integer> nodesBefore = spans(snapshot, NodeInfo::name);
        Map<String, Integer> zonesBefore = spans(snapshot, node -> node.labels().get(Labels.ZONE));
        for (OptimizationStep step : result.steps()) {
            replay(step, snapshot, groups, cluster.budgets());
            assertThat(spans(snapshot, NodeInfo::name))
                    .allSatisfy((app, span) -> assertThat(span).isGreaterThanOrEqualTo(nodesBefore.get(app)));
            assertThat(spans(snapshot, node -> node.labels().get(Labels.ZONE)))
                    .allSatisfy((app, span) -> assertThat(span).isGreaterThanOrEqualTo(zonesBefore.get(app)));
            groups.all()
                    .forEach(group -> assertThat(snapshot.listNodeInfos().stream()
                                    .filter(node -> group.contains(node.spec()))
                                    .count())
                            .isBetween((long) group.minSize(), (long)
                                    group.maxSize().orElse(Integer.MAX_VALUE)));
        }
        double cost = snapshot.listNodeInfos().stream()
                .mapToDouble(node -> groups.priceOf(node.spec()).orElseThrow().doubleValue())
                .sum();
        assertThat(result.costAfter().doubleValue()).isCloseTo(cost, within(1e-9));
        assertThat(result.costLowerBound()).isLessThanOrEqualTo(result.costAfter());
        assertThat(result.kept()).allMatch(kept -> !kept.reasons().isEmpty());
        Statistics.label("buys")
                .collect(result.steps().exists(step -> !step.added().isEmpty()))
                .coverage(seen -> seen.check(true).percentage(share -> share > 10));
        Statistics.label("moves")
                .collect(result.moves() > 0)
                .coverage(seen -> seen.check(true).percentage(share -> share > 40));
    }

    private static void replay(
            OptimizationStep step, ClusterSnapshot snapshot, NodeGroups groups, List<DisruptionBudget> budgets) {
        for (PricedNode added : step.added()) {
            groups.groupOf(added.spec())
                    .orElseThrow()
                    .offeringLike(added.spec())
                    .template()
                    .addTo(snapshot, RUNNER, added.name());
        }
        List<PodInfo> evicted = new ArrayList<>();
        for (PricedNode node : step.removed()) {
            snapshot.nodeInfo(node.name())
                    .pods()
                    .filter(pod ->
                            !pod.isDaemon() && !pod.isMirror() && !pod.state().terminating())
                    .forEach(pod -> evicted.add(RUNNER.unschedulePod(snapshot, pod.key(), node.name())));
        }
        assertThat(step.moves().map(move -> move.pod().key()))
                .containsExactlyInAnyOrderElementsOf(
                        evicted.stream().map(PodInfo::key).toList());
        assertThat(step.rounds().flatMap(round -> round).map(PodInfo::key))
                .containsExactlyInAnyOrderElementsOf(
                        evicted.stream().map(PodInfo::key).toList());
        for (DisruptionBudget budget : budgets) {
            step.rounds()
                    .forEach(round -> assertThat(round.count(pod -> pod.state().ready() && budget.selects(pod)))
                            .isLessThanOrEqualTo(1));
        }
        for (Assignment move : step.moves()) {
            assertThat(step.cordoned()).doesNotContain(move.node());
            assertThat(RUNNER.schedulePod(
                                    snapshot, move.pod().replacement(move.pod().name()), move.node())
                            .fits())
                    .as("%s", move)
                    .isTrue();
        }
        step.removed().forEach(node -> snapshot.removeNodeInfo(node.name()));
    }

    /** For each workload, whether it is in one place or in two or more. */
    private static Map<String, Integer> spans(ClusterSnapshot snapshot, Function<NodeInfo, String> placeOf) {
        Map<String, Set<String>> places = new HashMap<>();
        for (NodeInfo node : snapshot.listNodeInfos()) {
            node.pods()
                    .filter(pod -> !pod.isDaemon() && !pod.state().terminating())
                    .forEach(pod -> {
                        Set<String> own = places.computeIfAbsent(
                                pod.namespace() + "/" + pod.workload(), unused -> new HashSet<>());
                        if (placeOf.apply(node) != null) {
                            own.add(placeOf.apply(node));
                        }
                    });
        }
        Map<String, Integer> spans = new HashMap<>();
        places.forEach((workload, own) -> spans.put(workload, Math.max(1, Math.min(2, own.size()))));
        return spans;
    }

    @Property(seed = "18", tries = 20, shrinking = ShrinkingMode.OFF)
    void theOrderOfTheObjectsChangesNothing(@ForAll long seed) {
        List<HasMetadata> objects = randomCluster(seed);
        String first = stepsOf(objects);
        Collections.shuffle(objects, new Random(seed));

        assertThat(stepsOf(objects)).isEqualTo(first);
    }

    private static String stepsOf(List<HasMetadata> objects) {
        return new Optimizer()
                .optimize(Cluster.of(objects))
                .steps()
                .map(step -> step.added() + " " + step.moves() + " " + step.removed())
                .toString();
    }

    private static final int[] CORES = {2, 4, 8, 16};
    private static final int[] GIB = {8, 8, 32, 64};
    private static final int[] CENTS = {11, 17, 38, 72};

    /** A cluster of up to 4 nodes and 10 pods, and the least that any cluster for its pods costs. */
    private record SmallCluster(Cluster cluster, int optimumInCents) {
        static SmallCluster of(int seed) {
            Random random = new Random(seed);
            List<HasMetadata> objects = new ArrayList<>();
            for (int size = 0; size < CORES.length; size++) {
                objects.add(sized("size-" + size, size).group(Map.of("pricePerHour", CENTS[size] / 100.0)));
            }
            List<int[]> pods = new ArrayList<>();
            for (int n = 2 + random.nextInt(3); n > 0; n--) {
                int size = 1 + random.nextInt(3);
                objects.add(sized("n" + n, size).build());
                int[] free = {2 * CORES[size], GIB[size]};
                for (int tries = 0; tries < 3 && pods.size() < 10; tries++) {
                    int[] wanted = {1 + random.nextInt(7), 1 + random.nextInt(8)};
                    if (wanted[0] <= free[0] && wanted[1] <= free[1]) {
                        free = new int[] {free[0] - wanted[0], free[1] - wanted[1]};
                        Pods pod = pod("app" + pods.size())
                                .cpu(500 * wanted[0] + "m")
                                .memory(wanted[1] + "Gi");
                        objects.add(pod.on("n" + n).build());
                        pods.add(wanted);
                    }
                }
            }
            return new SmallCluster(Cluster.of(objects), cheapest(pods));
        }

        /** By what share the result is dearer than the optimum. */
        double gapWith(Settings settings) {
            Optimization result = new Optimizer(settings).optimize(cluster);
            assertThat(result.costLowerBound().doubleValue()).isLessThanOrEqualTo(optimumInCents / 100.0);
            return (double) result.costAfter().movePointRight(2).intValueExact() / optimumInCents - 1;
        }
    }

    /** docs/optimize.md states this result and the next. */
    @Test
    void packedSmallClustersReachTheOptimumOfABruteForceSearch() {
        for (int seed = 0; seed < 150; seed++) {
            assertThat(SmallCluster.of(seed).gapWith(Settings.defaults().assumePacked()))
                    .as("seed %d", seed)
                    .isZero();
        }
    }

    @Test
    void smallClustersThatTheSchedulerFillsCostAboutATenthMore() {
        DoubleSummaryStatistics gaps = IntStream.range(0, 50)
                .mapToDouble(seed -> SmallCluster.of(seed).gapWith(Settings.defaults()))
                .summaryStatistics();
        assertThat(gaps.getMin()).isZero();
        assertThat(gaps.getAverage()).isLessThan(0.13);
        assertThat(gaps.getMax()).isLessThan(0.7);
    }

    private static Nodes sized(String name, int size) {
        return node(name)
                .pool("size-" + size)
                .cpu(Integer.toString(CORES[size]))
                .has("memory", GIB[size] + "Gi");
    }

    /** Over every way of cutting the pods, in half cores and GiB, into nodes. */
    private static int cheapest(List<int[]> pods) {
        int[] oneNode = new int[1 << pods.size()];
        int[] best = new int[oneNode.length];
        for (int set = 1; set < best.length; set++) {
            int halfCores = 0;
            int gib = 0;
            for (int i = 0; i < pods.size(); i++) {
                halfCores += (set >> i & 1) * pods.get(i)[0];
                gib += (set >> i & 1) * pods.get(i)[1];
            }
            oneNode[set] = 1_000_000;
            for (int size = CORES.length - 1; size >= 0; size--) {
                oneNode[set] = halfCores <= 2 * CORES[size] && gib <= GIB[size] ? CENTS[size] : oneNode[set];
            }
            best[set] = oneNode[set];
            for (int part = set; part > 0; part = (part - 1) & set) {
                best[set] = Math.min(best[set], oneNode[part] + best[set ^ part]);
            }
        }
        return best[best.length - 1];
    }
}
