package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.autoscaler.Kubelets;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Drain;
import dev.stowage.estimator.drain.Drainer;
import dev.stowage.estimator.drain.NodeDrain;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.upgrade.NodeUpgrade;
import dev.stowage.estimator.upgrade.Upgrade;
import dev.stowage.estimator.upgrade.Upgrader;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Carries out consolidations and upgrades with real evictions, and lets the real controllers and scheduler bring the pods back. */
class DrainsIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final int NODE_MILLI_CPU = 16_000;
    private static final int APPS = 20;

    private final Apps apps = new Apps(PLANE);
    private int nodes;
    private int podsPlaced;

    @AfterEach
    void emptyTheCluster() {
        apps.emptyTheCluster();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void everyPodOfAConsolidationIsBoundAgain(int seed) {
        populate(seed, 24, 0.5);
        addBudget("app0", "50%");
        awaitAllReady();
        Cluster cluster = Cluster.of(PLANE.listAll());

        Drain drain = new Drainer().consolidate(cluster, NodeGroups.of(cluster));
        Drain packed = new Drainer(Settings.defaults().assumePacked()).consolidate(cluster, NodeGroups.of(cluster));

        System.out.printf(
                "seed %d: %d nodes go, %d if packed; %d pods move%n",
                seed,
                drain.removable().size(),
                packed.removable().size(),
                drain.removable().flatMap(NodeDrain::moves).size());
        assertThat(packed.removable()).hasSizeGreaterThanOrEqualTo(8);
        assertThat(5 * drain.removable().size())
                .isGreaterThanOrEqualTo(4 * packed.removable().size());
        drain.removable().forEach(node -> PLANE.kubectl("cordon", node.name()));
        for (NodeDrain node : drain.removable()) {
            assertThat(podsOn(node.name())).allMatch(DrainsIT::evict);
            awaitAllReady();
        }
        drain.removable().forEach(node -> assertThat(podsOn(node.name())).isEmpty());
    }

    @Test
    void anUpgradeFinishesThroughItsBudgets() {
        populate(4, 9, 0.75);
        addApp("strict", 20, Pods.pod("strict").cpu("100m"));
        addBudget("strict", "1");
        awaitAllReady();

        Upgrade upgrade = upgradeAll();

        assertThat(upgrade.finishes()).isTrue();
        assertThat(upgrade.leftPending()).isEmpty();
        assertThat(upgrade.nodes().head().rounds()).hasSizeGreaterThan(1);
        for (NodeUpgrade node : upgrade.nodes()) {
            Node old = PLANE.admin().nodes().withName(node.name()).get();
            addNode(node.replacement(), old.getMetadata().getLabels().get(Pods.ZONE));
            int rounds = drainInRounds(node.name());
            // Later nodes have pods that the scheduler moved there by chance.
            if (node.equals(upgrade.nodes().head())) {
                assertThat(rounds).isEqualTo(node.rounds().size());
            }
            assertThat(podsOn(node.name())).isEmpty();
            PLANE.admin().resource(old).delete();
        }
        assertThat(PLANE.list(Node.class))
                .hasSize(9)
                .allMatch(node -> node.getMetadata().getName().contains("-new-"));
    }

    @Test
    void anUpgradeHangsOnThePodThatItNames() {
        populate(5, 3, 0.3);
        addApp("single", 1, Pods.pod("single"));
        addBudget("single", "0");
        awaitAllReady();

        NodeUpgrade hung =
                upgradeAll().nodes().filter(node -> !node.blockers().isEmpty()).single();

        Obstacle blocker = hung.blockers().single();
        drainInRounds(hung.name());
        assertThat(podsOn(hung.name()))
                .extracting(pod -> pod.getMetadata().getName())
                .containsExactly(blocker.pod().orElseThrow().name());
    }

    private static Upgrade upgradeAll() {
        Cluster cluster = Cluster.of(PLANE.listAll());
        NodeGroups groups = NodeGroups.of(cluster);
        return new Upgrader()
                .upgrade(cluster, groups, groups.all().single().members().toJavaList());
    }

    /** No kubelet runs during a round, so no budget recovers in it. */
    private int drainInRounds(String node) {
        PLANE.kubectl("cordon", node);
        int rounds = 0;
        while (!podsOn(node).stream().filter(DrainsIT::evict).toList().isEmpty()) {
            rounds++;
            awaitAllReady();
        }
        return rounds;
    }

    private static boolean evict(Pod pod) {
        return PLANE.admin().pods().resource(pod).evict();
    }

    private static List<Pod> podsOn(String node) {
        return PLANE.admin()
                .pods()
                .inNamespace("default")
                .withField("spec.nodeName", node)
                .list()
                .getItems();
    }

    /** Apps of mixed sizes that request this share of the nodes' CPU.  The largest come first, so that the nodes fill evenly. */
    private void populate(int seed, int nodeCount, double share) {
        nodes = nodeCount;
        IntStream.range(0, nodes).forEach(i -> addNode("node-" + i, "zone-" + i % 3));
        Random random = new Random(seed);
        List<Integer> sizes = List.of(4000, 2000, 2000, 1000, 1000, 500, 500, 250, 100);
        List<Integer> cpus =
                random.ints(APPS, 0, sizes.size()).sorted().mapToObj(sizes::get).toList();
        int each = (int) Math.max(
                1,
                Math.round(share
                        * nodes
                        * NODE_MILLI_CPU
                        / cpus.stream().mapToInt(cpu -> cpu).sum()));
        for (int app = 0; app < APPS; app++) {
            String name = "app" + app;
            Pods pod = Pods.pod(name).cpu(cpus.get(app) + "m").memory(cpus.get(app) * (1 + random.nextInt(4)) + "Mi");
            switch (random.nextInt(8)) {
                case 0 -> pod.spreadOver(Pods.ZONE, 1);
                case 1 -> pod.apartFrom(name, Pods.HOSTNAME);
                default -> {}
            }
            addApp(name, Math.min(each, nodes), pod);
        }
    }

    private static void addNode(String name, String zone) {
        PLANE.create(Nodes.node(name)
                .pool("general")
                .zone(zone)
                .cpu(NODE_MILLI_CPU + "m")
                .has("memory", "64Gi")
                .build());
    }

    /** The pods go round the nodes, which keeps every spread and anti-affinity. */
    private void addApp(String name, int count, Pods template) {
        apps.add(name, count, template, replica -> Optional.of("node-" + podsPlaced++ % nodes));
    }

    private static void addBudget(String app, String maxUnavailable) {
        PLANE.kubectl(
                "create", "poddisruptionbudget", app, "--selector=app=" + app, "--max-unavailable=" + maxUnavailable);
    }

    /** Also waits for the budgets to allow all that they should again. */
    private void awaitAllReady() {
        apps.adopt();
        Kubelets kubelets = new Kubelets(PLANE.admin());
        try (kubelets) {
            eventually(() -> {
                assertThat(PLANE.list(Pod.class)).hasSize(apps.replicas()).allMatch(Kubelets::isReady);
                assertThat(PLANE.list(PodDisruptionBudget.class))
                        .extracting(PodDisruptionBudget::getStatus)
                        .allMatch(status -> status.getExpectedPods() > 0
                                && status.getCurrentHealthy().equals(status.getExpectedPods())
                                && status.getDisruptionsAllowed()
                                        == status.getCurrentHealthy() - status.getDesiredHealthy());
            });
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
