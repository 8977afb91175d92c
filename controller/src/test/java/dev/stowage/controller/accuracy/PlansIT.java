package dev.stowage.controller.accuracy;

import static dev.stowage.controller.Eventually.eventually;
import static dev.stowage.controller.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.controller.ControlPlane;
import dev.stowage.controller.Eventually;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.Planner;
import dev.stowage.estimator.plan.Preemption;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Nodes;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Adds exactly the nodes of a plan, wave by wave, and counts the pods that the real scheduler binds. */
class PlansIT {
    @RegisterExtension
    static final ControlPlane PLANE = new ControlPlane();

    private static final String GPU = "nvidia.com/gpu";

    private UnaryOperator<Nodes> machine = node -> node;
    private final Apps apps = new Apps(PLANE);

    @AfterEach
    void emptyTheCluster() {
        apps.emptyTheCluster();
    }

    /** Each cluster is played once. The scheduler first meets its pods together with the first wave. */
    @Test
    void theRealSchedulerBindsWhatPlansPromiseOnFewMoreNodesThanAPacking() {
        int promised = 0;
        int stranded = 0;
        int nodes = 0;
        int packedNodes = 0;
        for (int seed = 1; seed <= 4; seed++) {
            PLANE.stopScheduler();
            if (seed % 2 == 0) {
                addServices(new Random(seed));
            } else {
                addModels(new Random(seed));
            }
            apps.adopt();

            Plan plan = new Planner().plan(Cluster.of(PLANE.listAll()));
            assertThat(plan.unplaced()).isEmpty();
            int left = carryOut(plan);
            System.out.printf(
                    "seed %d: %d nodes in %d waves, %d if packed; %d of %d pods stranded%n",
                    seed,
                    plan.nodes(),
                    plan.waves(),
                    plan.packedNodes().size(),
                    left,
                    plan.placements().size());
            promised += plan.placements().size();
            stranded += left;
            nodes += plan.nodes();
            packedNodes += plan.packedNodes().size();
            emptyTheCluster();
        }

        assertThat(promised).isGreaterThan(700);
        assertThat(1 - (double) stranded / promised).isGreaterThanOrEqualTo(0.997);
        assertThat((double) nodes / packedNodes).isLessThanOrEqualTo(1.16);
    }

    @Test
    void theRealSchedulerPreemptsTheNamedVictimAndItsReplacementGetsTheNewNode() {
        PLANE.kubectl("create", "priorityclass", "urgent", "--value=1000");
        addNode("member", "a");
        apps.addPending("batch", 1, Pods.pod("batch").cpu("3"));
        apps.adopt();
        assertThat(pendingOnceSettled()).isZero();
        PLANE.stopScheduler();
        apps.addPending("urgent", 1, Pods.pod("urgent").cpu("2").spec(spec -> spec.withPriorityClassName("urgent")));
        apps.adopt();

        Plan plan = new Planner().plan(Cluster.of(PLANE.listAll()));
        PLANE.startScheduler();

        PodInfo victim = plan.preemptions().flatMap(Preemption::victims).single();
        eventually(() -> assertThat(PLANE.list(Pod.class))
                .noneMatch(pod -> pod.getMetadata().getName().equals(victim.name())));
        assertThat(pendingOnceSettled()).isOne();
        assertThat(carryOut(plan)).isZero();
        assertThat(plan.nodes()).isOne();
    }

    /** Services of mixed sizes in three zones, some with a spread or anti-affinity. */
    private void addServices(Random random) {
        machine = node -> node.cpu("16").has("memory", "58Gi");
        List.of("a", "b", "c").forEach(zone -> addNode("member-" + zone, zone));
        List<Integer> sizes = List.of(100, 250, 250, 500, 500, 1000, 1000, 2000, 4000);
        for (int app = 0; app < 16; app++) {
            String name = "app-" + (char) ('a' + app);
            int cpu = sizes.get(random.nextInt(sizes.size()));
            Pods pod = Pods.pod(name).cpu(cpu + "m").memory(cpu * (1 + random.nextInt(6)) + "Mi");
            int rule = random.nextInt(8);
            if (rule == 0) {
                pod.spreadOver(Pods.ZONE, 1);
            } else if (rule == 1) {
                pod.apartFrom(name, Pods.HOSTNAME);
            }
            apps.addPending(name, rule == 1 ? 8 : 10 + random.nextInt(20), pod);
        }
    }

    /** Pods with one to eight GPUs, the smallest first, on machines with eight. */
    private void addModels(Random random) {
        machine = node -> node.cpu("96").has("memory", "740Gi").has(GPU, "8");
        addNode("member", "a");
        int app = 0;
        for (int gpus : List.of(1, 1, 1, 1, 2, 2, 2, 4, 4, 8, 8)) {
            String name = "model-" + (char) ('a' + app++);
            Pods pod = Pods.pod(name)
                    .cpu("" + gpus * (2 << random.nextInt(3)))
                    .memory(gpus * (16 << random.nextInt(3)) + "Gi")
                    .requests(GPU, "" + gpus)
                    .spec(spec -> spec.editFirstContainer()
                            .editResources()
                            .addToLimits(GPU, new Quantity("" + gpus))
                            .endResources()
                            .endContainer());
            apps.addPending(name, 2 + 24 / gpus + random.nextInt(4), pod);
        }
    }

    /** The scheduler is off while a wave's nodes are created, so that it meets them all at once. */
    private int carryOut(Plan plan) {
        Vector<NewNode> nodes = plan.scaleUps().flatMap(ScaleUp::newNodes);
        int pending = 0;
        for (int wave : Vector.rangeClosed(1, plan.waves())) {
            PLANE.stopScheduler();
            nodes.filter(node -> node.wave() == wave)
                    .forEach(node -> addNode(node.name(), node.zone().orElseThrow()));
            PLANE.startScheduler();
            pending = pendingOnceSettled();
        }
        return pending;
    }

    private void addNode(String name, String zone) {
        Node node = machine.apply(Nodes.node(name).pool("general").zone(zone)).build();
        PLANE.create(node.edit()
                .editStatus()
                .withNewNodeInfo()
                .withKubeletVersion(PLANE.version())
                .endNodeInfo()
                .endStatus()
                .build());
    }

    private int pendingOnceSettled() {
        return eventuallyGet(() -> {
            int pending = pendingOnceTried();
            Eventually.pause(Duration.ofSeconds(2));
            assertThat(PLANE.schedulerBacklog()).isZero();
            assertThat(pendingOnceTried()).isEqualTo(pending);
            return pending;
        });
    }

    private int pendingOnceTried() {
        List<Pod> pods = PLANE.list(Pod.class);
        assertThat(pods).hasSize(apps.replicas());
        return (int) pods.stream()
                .filter(pod -> Outcome.of(pod).orElseThrow().node().isEmpty())
                .count();
    }
}
