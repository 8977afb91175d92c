package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.autoscaler.Kubelets;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.optimize.Optimization;
import dev.stowage.estimator.optimize.OptimizationStep;
import dev.stowage.estimator.optimize.Optimizer;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.estimator.overview.Overview;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Takes every step of an optimisation with real evictions, and lets the real controllers and scheduler bring the pods back. */
class OptimizeIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final int NODES = 24;
    private static final int APPS = 30;
    private static final List<Integer> MILLI_CPUS = List.of(100, 250, 250, 500, 500, 1000, 1000, 2000);

    /** The scheduler breaks ties at random, so a run without any headroom may fail, if rarely. */
    private static final double HEADROOM = Integer.getInteger("accuracy.headroom", 5) / 100.0;

    private final Apps apps = new Apps(PLANE);
    private final Map<String, Integer> fewestAllowed = new ConcurrentHashMap<>();
    private final Map<String, Integer> fewestSeen = new ConcurrentHashMap<>();
    private int podsPlaced;

    @Test
    void everyStepLeavesNoPodPendingAndNoBudgetBroken() throws InterruptedException {
        populate();
        try (Kubelets kubelets = new Kubelets(PLANE.admin())) {
            awaitAllReady();
            Optimization result =
                    new Optimizer(Settings.defaults().withHeadroom(HEADROOM)).optimize(Cluster.of(PLANE.listAll()));
            System.out.printf(
                    "%d pods: %s to %s an hour in %d steps with %d moves%n",
                    apps.replicas(),
                    result.costBefore(),
                    result.costAfter(),
                    result.steps().size(),
                    result.moves());
            assertThat(result.costAfter().doubleValue())
                    .isLessThan(0.7 * result.costBefore().doubleValue());
            assertThat(result.steps()).anyMatch(step -> !step.added().isEmpty());

            kubelets.observe(this::countReady);
            result.steps().forEach(this::take);

            Cluster after = Cluster.of(PLANE.listAll());
            assertThat(after.pendingPods()).isEmpty();
            assertThat(Overview.of(after).total().knownCostPerHour()).isEqualByComparingTo(result.costAfter());
            fewestAllowed.forEach(
                    (app, fewest) -> assertThat(fewestSeen.get(app)).as(app).isGreaterThanOrEqualTo(fewest));
        }
    }

    /** As the step's commands do. */
    private void take(OptimizationStep step) {
        step.added().map(PricedNode::spec).forEach(OptimizeIT::addNodeLike);
        PLANE.kubectl(step.cordoned().prepend("cordon").toJavaArray(String[]::new));
        for (PricedNode node : step.removed()) {
            eventually(() -> {
                List<Pod> pods = PLANE.admin()
                        .pods()
                        .inNamespace("default")
                        .withField("spec.nodeName", node.name())
                        .list()
                        .getItems();
                pods.forEach(pod -> PLANE.admin().pods().resource(pod).evict());
                assertThat(pods).as("the pods on " + node).isEmpty();
            });
        }
        awaitAllReady();
        step.removed()
                .forEach(node -> PLANE.admin().nodes().withName(node.name()).delete());
    }

    private void countReady(List<Pod> pods) {
        for (String app : fewestAllowed.keySet()) {
            long ready = pods.stream()
                    .filter(pod -> app.equals(pod.getMetadata().getLabels().get("app")) && Kubelets.isReady(pod))
                    .count();
            fewestSeen.merge(app, (int) ready, Math::min);
        }
    }

    /** Half-empty nodes in three zones. Some apps have a spread or anti-affinity, and every fifth has a budget. */
    private void populate() {
        for (int i = 0; i < NODES; i++) {
            PLANE.create(Nodes.node("node-" + i).pool("general").onAws(i).build());
        }
        Random random = new Random(17);
        for (int app = 0; app < APPS; app++) {
            String name = "app" + app;
            int cpu = MILLI_CPUS.get(app % MILLI_CPUS.size());
            int replicas = app % 7 == 1 ? 3 : 4 + random.nextInt(12);
            Pods pod = Pods.pod(name).cpu(cpu + "m").memory(cpu * (1 + random.nextInt(4)) + "Mi");
            switch (app % 7) {
                case 0 -> pod.spreadOver(Pods.ZONE, 1);
                case 1 -> pod.apartFrom(name, Pods.HOSTNAME);
                default -> {}
            }
            apps.add(name, replicas, pod, replica -> Optional.of("node-" + podsPlaced++ % NODES));
            if (app % 5 == 0) {
                PLANE.kubectl("create", "poddisruptionbudget", name, "--selector=app=" + name, "--max-unavailable=1");
                fewestAllowed.put(name, replicas - 1);
            }
        }
        apps.adopt();
    }

    private static void addNodeLike(NodeSpec spec) {
        Nodes node = Nodes.node(spec.name())
                .cpu(spec.allocatable().milliCpu() + "m")
                .has(Resources.MEMORY, Long.toString(spec.allocatable().memory()))
                .has(Resources.PODS, Long.toString(spec.allocatable().get(Resources.PODS)));
        spec.labels().toMap().forEach(node::label);
        PLANE.create(node.build());
    }

    /** Also waits until each budget allows its one disruption again. */
    private void awaitAllReady() {
        eventually(() -> {
            assertThat(PLANE.list(Pod.class)).hasSize(apps.replicas()).allMatch(Kubelets::isReady);
            assertThat(PLANE.list(PodDisruptionBudget.class))
                    .allMatch(budget -> budget.getStatus().getDisruptionsAllowed() == 1);
        });
    }
}
