package dev.stowage.estimator.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import dev.stowage.testdata.devices.Devices;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Half-empty clusters of 18 nodes, which are large enough for chance and for NodePool budgets to matter. */
class MidSizedClustersTest {
    private static final int NODES = 18;
    private static final List<Integer> MILLI_CPUS = List.of(4000, 2000, 1000, 1000, 500, 500, 250, 100);

    private static final String POOL = """
            {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: pool, uid: pool}, spec: {template: {spec: {requirements: [
              {key: karpenter.k8s.aws/instance-family, operator: In, values: [c6a, m5a, r5a]},
              {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]},
              {key: topology.kubernetes.io/zone, operator: In, values: [us-east-1a, us-east-1b, us-east-1c]}]}}}}
            """;

    /** The pods go round the nodes, which keeps every spread. */
    private static List<HasMetadata> objects(UnaryOperator<Nodes> member) {
        List<HasMetadata> objects = new ArrayList<>();
        for (int i = 0; i < NODES; i++) {
            objects.add(member.apply(Nodes.node("n" + i)).onAws(i).build());
        }
        Random random = new Random(1);
        int placed = 0;
        for (int app = 0; app < 2 * MILLI_CPUS.size(); app++) {
            int cpu = MILLI_CPUS.get(app / 2);
            String memory = cpu * (1 + random.nextInt(6)) + "Mi";
            for (int replica = 4 + random.nextInt(9); replica > 0; replica--) {
                Pods pod = Pods.pod("app" + app + "-" + replica).cpu(cpu + "m").memory(memory);
                objects.add((app % 3 == 1 ? pod.spreadOver(Pods.ZONE, 1) : pod)
                        .on("n" + placed++ % NODES)
                        .build());
            }
        }
        return objects;
    }

    private static Cluster ofANodePool() {
        List<HasMetadata> objects = objects(node -> node.label("karpenter.sh/nodepool", "pool")
                .label("karpenter.sh/capacity-type", "on-demand")
                .label("karpenter.sh/initialized", "true"));
        objects.add(Devices.parse(GenericKubernetesResource.class, POOL));
        return Cluster.of(objects);
    }

    @Test
    void theStepsHoldWhenTheSchedulerChoosesOtherwiseFromTheFirstOn() {
        Cluster cluster = Cluster.of(objects(node -> node.pool("apps")));
        Optimization result = new Optimizer().optimize(cluster);
        EvictionRules rules = new EvictionRules(cluster, Settings.defaults());
        SchedulerRun scheduler = new SchedulerRun(Settings.defaults().scheduler(), Siblings.of(cluster));

        assertThat(result.costAfter().doubleValue())
                .isLessThan(0.7 * result.costBefore().doubleValue());
        Random random = new Random(2);
        for (int replay = 0; replay < 30; replay++) {
            ClusterSnapshot snapshot = cluster.snapshot();
            for (OptimizationStep step : result.steps()) {
                step.added().forEach(node -> snapshot.addNodeInfo(NodeInfo.of(node.spec())));
                step.cordoned().forEach(name -> Cordon.put(snapshot, name));
                for (PricedNode node : step.removed()) {
                    List<PodInfo> pods = new ArrayList<>(rules.evictAll(snapshot, node.name()));
                    Collections.shuffle(pods, random);
                    assertThat(scheduler
                                    .withSeed(random.nextLong())
                                    .play(snapshot, pods, Cordon::isOpen)
                                    .stranded())
                            .as("replay %d, node %s", replay, node)
                            .isEmpty();
                    snapshot.removeNodeInfo(node.name());
                }
            }
        }
    }

    @Test
    void aPackingComesCloseToTheBoundThoughABudgetCutsItUp() {
        Optimization result = new Optimizer(Settings.defaults().assumePacked()).optimize(ofANodePool());

        assertThat(result.costAfter().doubleValue())
                .isLessThan(1.03 * result.costLowerBound().doubleValue());
        int size = NODES;
        for (OptimizationStep step : result.steps()) {
            assertThat(step.removed()).hasSizeLessThanOrEqualTo((size + 9) / 10);
            size += step.added().size() - step.removed().size();
        }
    }

    @Test
    void halfTheMovesSaveMostOfTheMoney() {
        Optimization all = new Optimizer(Settings.defaults().assumePacked()).optimize(ofANodePool());
        Optimization half =
                new Optimizer(Settings.defaults().assumePacked().withMaxMoves(all.moves() / 2)).optimize(ofANodePool());

        assertThat(half.moves()).isLessThanOrEqualTo(all.moves() / 2);
        assertThat(half.savingPerHour().doubleValue())
                .isGreaterThan(0.8 * all.savingPerHour().doubleValue());
    }
}
