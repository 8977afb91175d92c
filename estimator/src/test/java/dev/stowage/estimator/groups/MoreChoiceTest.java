package dev.stowage.estimator.groups;

import static dev.stowage.estimator.groups.Inputs.cluster;
import static dev.stowage.estimator.groups.Inputs.group;
import static dev.stowage.estimator.groups.Inputs.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceCatalogue;
import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoreChoiceTest {
    private static final String SPREAD = """
            topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone,
              whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: %s}}}]""";

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void moreGroupsInEmptyZonesAddAtMostThreePercent(int seed) {
        Random random = new Random(seed);
        List<InstanceType> types = InstanceCatalogue.builtIn()
                .typesOf(Cloud.AWS)
                .filter(type -> type.name().matches("[cmr].*"))
                .toJavaList();
        Collections.shuffle(types, random);
        List<String> groups = IntStream.range(0, 60)
                .mapToObj(i -> group(
                        "g" + i,
                        "instanceType: %s, template: {node: {metadata: {labels: {topology.kubernetes.io/zone: z%d}}}}"
                                .formatted(types.get(i), i % 3)))
                .toList();
        List<String> pods = pods(random);

        assertThat(cost(groups, pods)).isLessThan(1.03 * cost(groups.subList(0, 30), pods));
    }

    private static List<String> pods(Random random) {
        List<String> pods = new ArrayList<>();
        for (int number = 0; number < 12; number++) {
            String app = "app" + number;
            int milliCpu = 125 << random.nextInt(6);
            String size = "cpu: %dm, memory: %dMi".formatted(milliCpu, milliCpu << random.nextInt(4));
            for (int replica = random.nextInt(2, 9); replica > 0; replica--) {
                pods.add(pod(app + "-" + replica, size, number % 3 == 0 ? SPREAD.formatted(app) : "")
                        .replace("metadata: {", "metadata: {labels: {app: " + app + "}, "));
            }
        }
        return pods;
    }

    private static double cost(List<String> groups, List<String> pods) {
        Plan plan = new Planner()
                .assumePacked()
                .plan(cluster(Stream.concat(groups.stream(), pods.stream()).toArray(String[]::new)));
        assertThat(plan.unplaced()).isEmpty();
        return plan.costPerHour().orElseThrow().doubleValue();
    }
}
