package dev.stowage.estimator.plan;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static dev.stowage.testdata.Pods.replicas;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.Limiter;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Settings;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.machines.StartingNodes;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.simulator.loop.Siblings;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.RandomClusters;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.vavr.collection.Vector;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ScheduledPlanTest {
    private static final SchedulerPluginRunner RUNNER = SchedulerPluginRunner.withDefaultPlugins();
    private static final String GPU = "nvidia.com/gpu";

    private final List<HasMetadata> objects = new ArrayList<>();

    private Plan plan(HasMetadata... more) {
        objects.addAll(List.of(more));
        return new Planner().plan(Cluster.of(objects));
    }

    private static Vector<NewNode> newNodes(Plan plan) {
        return plan.scaleUps().flatMap(ScaleUp::newNodes);
    }

    /** How many pods a scheduler leaves pending when it gets the plan's nodes wave by wave. */
    private static int strandedBy(Plan plan, Cluster cluster, long seed) {
        SchedulerRun scheduler = new SchedulerRun(Settings.defaults().scheduler(), Siblings.of(cluster)).withSeed(seed);
        ClusterSnapshot snapshot = cluster.snapshot();
        List<PodInfo> pending = cluster.pendingPods();
        for (int wave : Vector.rangeClosed(1, plan.waves())) {
            newNodes(plan)
                    .filter(node -> node.wave() == wave)
                    .forEach(node -> node.offering().template().addTo(snapshot, RUNNER, node.name()));
            pending = scheduler.play(snapshot, pending).stranded().stream()
                    .map(SchedulerRun.Stranded::pod)
                    .toList();
        }
        return pending.size();
    }

    @Example
    void theNodesForLargePodsComeOnceTheSmallOnesArePlaced() {
        objects.addAll(replicas("a-small", 24, pod -> pod.cpu("1").requests(GPU, "1")));
        objects.addAll(replicas("z-large", 2, pod -> pod.cpu("8").requests(GPU, "8")));
        Plan plan = plan(node("gpu").cpu("32").has(GPU, "8").group());
        Cluster cluster = Cluster.of(objects);

        assertThat(strandedBy(new Planner().assumePacked().plan(cluster), cluster, 0))
                .isEqualTo(2);
        assertThat(plan.nodes()).isEqualTo(5);
        assertThat(plan.packedNodes()).hasSize(5);
        assertThat(plan.waves()).isEqualTo(2);
        assertThat(LongStream.range(100, 120).map(seed -> strandedBy(plan, cluster, seed)))
                .containsOnly(0L);
    }

    @Example
    void likePodsNeedOneWaveAndNoSpareNode() {
        objects.addAll(replicas("web", 12, pod -> pod.cpu("1")));
        Plan plan = plan(node("apps").group());

        assertThat(newNodes(plan)).extracting(NewNode::wave).containsExactly(1, 1, 1);
    }

    @Example
    void aNodeIsAddedForAPodThatTheSchedulerStrandsOnTheExistingOnes() {
        objects.addAll(replicas("a-small", 2, pod -> pod.cpu("1")));
        Plan plan = plan(
                node("n1").pool("apps").build(),
                node("n2").pool("apps").build(),
                pod("z-large").cpu("4").build());

        assertThat(plan.packedNodes()).isEmpty();
        assertThat(newNodes(plan).flatMap(NewNode::pods).map(PodInfo::name)).containsExactly("z-large");
    }

    @Example
    void podsThatDoNotExistYetMeetTheSchedulerBeforeAnyNewNode() {
        Path example = Path.of("../testdata/examples/platform");
        Cluster cluster = Cluster.loader()
                .read(
                        List.of(example.resolve("cluster.yaml"), example.resolve("release.yaml")),
                        InputStream.nullInputStream());

        assertThat(newNodes(new Planner().plan(cluster)))
                .extracting(NewNode::wave)
                .containsExactly(1, 1);
    }

    @Example
    void aPodThatPreemptsIsPlacedAndItsVictimsReplacementGetsTheNode() {
        Plan plan = plan(
                node("big-1").pool("big").cpu("8").build(),
                node("small").cpu("2").group(),
                pod("batch-1").cpu("7500m").on("big-1").build(),
                pod("urgent").cpu("1").priority(1000).build());

        assertThat(plan.preemptions())
                .extracting(
                        entry -> entry.pod().name(),
                        Preemption::node,
                        entry -> entry.victims().map(PodInfo::name))
                .containsExactly(tuple("urgent", "big-1", Vector.of("batch-1")));
        assertThat(plan.fitOnExisting().map(placement -> placement.pod().name()))
                .containsExactly("urgent");
        assertThat(newNodes(plan))
                .extracting(
                        node -> node.offering().group().name(),
                        node -> node.pods().size())
                .containsExactly(tuple("big", 1));
    }

    @Example
    void underALimitOnlyWhatTheSchedulerBindsIsPromised() {
        objects.addAll(replicas("web", 6, pod -> pod.cpu("1")));
        Plan plan = plan(node("apps").group(Map.of("maxSize", 1)));

        assertThat(plan.placements()).hasSize(4);
        assertThat(plan.unplaced())
                .extracting(Unplaced::cause, entry -> entry.pods().size())
                .containsExactly(tuple(Unplaced.Cause.LIMIT_REACHED, 2));
    }

    @Property(seed = "51", tries = 15)
    void everyPlanReplaysWaveByWaveWithinItsLimits(@ForAll long seed) {
        Cluster cluster = Cluster.of(RandomClusters.cluster(seed));
        int most = 1 + Math.floorMod(seed, 7);
        Plan limited =
                new Planner().withLimiter(Limiter.maxNodesPerScaleUp(most)).plan(cluster);

        replay(cluster, new Planner().plan(cluster));
        replay(cluster, new Planner().allOrNothing().plan(cluster));
        replay(cluster, limited);
        assertThat(limited.nodes()).isLessThanOrEqualTo(most);
    }

    /** Also checks that each pod and each replacement is accounted for once, and each group's size. */
    private static void replay(Cluster cluster, Plan plan) {
        ClusterSnapshot snapshot = cluster.snapshot();
        StartingNodes.complete(snapshot, NodeGroups.of(cluster).all(), cluster.pendingPods(), Settings.defaults());
        Vector<NewNode> absent = newNodes(plan);
        for (Assignment placement : plan.placements()) {
            int wave = absent.find(node -> node.name().equals(placement.node()))
                    .map(NewNode::wave)
                    .getOrElse(0);
            absent.filter(node -> node.wave() <= wave)
                    .forEach(node -> node.offering().template().addTo(snapshot, RUNNER, node.name()));
            absent = absent.filter(node -> node.wave() > wave);
            plan.preemptions()
                    .filter(entry -> entry.pod().equals(placement.pod()))
                    .flatMap(Preemption::victims)
                    .forEach(victim -> snapshot.removePod(victim.key(), placement.node()));
            assertThat(RUNNER.schedulePod(snapshot, placement.pod(), placement.node()))
                    .as("%s", placement)
                    .matches(Verdict::fits);
        }
        Vector<PodInfo> unplaced = plan.unplaced().flatMap(Unplaced::pods);
        assertThat(plan.placements().map(Assignment::pod).appendAll(unplaced).map(PodInfo::key))
                .containsExactlyInAnyOrderElementsOf(Vector.ofAll(cluster.pendingPods())
                        .appendAll(plan.preemptions().flatMap(Preemption::victims))
                        .map(PodInfo::key));
        for (ScaleUp scaleUp : plan.scaleUps()) {
            assertThat(scaleUp.group().members().size() + scaleUp.nodes())
                    .isLessThanOrEqualTo(scaleUp.group().maxSize().orElse(Integer.MAX_VALUE));
        }
    }
}
