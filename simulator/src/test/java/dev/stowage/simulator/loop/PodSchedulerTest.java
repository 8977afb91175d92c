package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.testdata.Pods;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PodSchedulerTest {
    private final LoopRig rig = new LoopRig();
    private PodScheduler scheduler = new PodScheduler(SchedulerConfiguration.defaults(), Siblings.byLabels());

    private String place(Pods pod) {
        return scheduler.schedule(rig.snapshot, LoopRig.info(pod)).node().orElseThrow();
    }

    @Test
    void theDefaultProfileSpreadsAndGkesOtherOnePacks() {
        rig.put(node("n1"), node("n2")).put(pod("filler").cpu("1").memory("4Gi").on("n1"));

        assertThat(place(pod("packed")
                        .cpu("1")
                        .memory("4Gi")
                        .spec(spec -> spec.withSchedulerName("gke.io/optimize-utilization-scheduler"))))
                .isEqualTo("n1");
        assertThat(place(pod("spread").cpu("1").memory("4Gi"))).isEqualTo("n2");
    }

    @Test
    void aNominatedNodeThatFitsWinsWithoutScoring() {
        rig.put(node("n1"), node("n2")).put(pod("filler").cpu("2").on("n2"));

        assertThat(place(pod("web").cpu("1").nominatedTo("n2"))).isEqualTo("n2");
    }

    @Test
    void inALargeClusterEachSearchTakesItsShareOfNodesAndTheNextGoesOn() {
        List<String> scored = new ArrayList<>();
        scheduler = new PodScheduler(
                SchedulerConfiguration.defaults()
                        .withScore(
                                new ScorePlugin() {
                                    @Override
                                    public String name() {
                                        return "Watcher";
                                    }

                                    @Override
                                    public void score(Request request, long[] scores) {
                                        scored.add(request.nodes().size() + " from "
                                                + request.nodes().get(0).name());
                                    }
                                },
                                1),
                Siblings.byLabels());
        IntStream.range(0, 250).forEach(i -> rig.put(node("n" + i)));

        assertThat(Stream.of("a", "b", "c", "d").map(name -> place(pod(name))))
                .containsExactly("n0", "n120", "n240", "n110");
        assertThat(scored).containsExactly("120 from n0", "120 from n120", "120 from n240", "120 from n110");
    }

    @Test
    void aFullNodeIsStillReportedUnderTheFirstPluginThatRejectsIt() {
        rig.put(node("n1").tainted("gpu"), node("n2").cordoned().cpu("64"));

        Placement placement =
                scheduler.schedule(rig.snapshot, LoopRig.info(pod("huge").cpu("9")));

        assertThat(placement.rejectedBy()).containsExactly("NodeUnschedulable", "TaintToleration");
    }

    @Test
    void onlyCandidatesAreConsideredAndAnUnknownSchedulerIsNotEvaluated() {
        rig.put(node("n1"), node("n2"));

        assertThat(scheduler
                        .schedule(
                                rig.snapshot,
                                LoopRig.info(pod("a")),
                                node -> node.name().equals("n2"))
                        .node())
                .contains("n2");
        assertThat(scheduler
                        .schedule(rig.snapshot, LoopRig.info(pod("b").spec(spec -> spec.withSchedulerName("volcano"))))
                        .verdict()
                        .outcome())
                .isEqualTo(Verdict.Outcome.NOT_EVALUATED);
    }

    @Test
    void siblingsAreThoseOfThePodsServicesAndRevision() {
        Cluster cluster = Cluster.of(List.of(
                new ServiceBuilder()
                        .withNewMetadata()
                        .withName("front")
                        .endMetadata()
                        .withNewSpec()
                        .addToSelector("tier", "front")
                        .endSpec()
                        .build(),
                new ServiceBuilder()
                        .withNewMetadata()
                        .withName("back")
                        .endMetadata()
                        .withNewSpec()
                        .addToSelector("tier", "back")
                        .endSpec()
                        .build(),
                new DeploymentBuilder()
                        .withNewMetadata()
                        .withName("web")
                        .endMetadata()
                        .withNewSpec()
                        .withNewSelector()
                        .addToMatchLabels("app", "web")
                        .endSelector()
                        .withNewTemplate()
                        .withNewMetadata()
                        .addToLabels(Map.of("app", "web", "tier", "front", "team", "x"))
                        .endMetadata()
                        .withSpec(pod("web").build().getSpec())
                        .endTemplate()
                        .endSpec()
                        .build()));

        assertThat(Siblings.of(cluster).apply(cluster.pendingPods().get(0)).toString())
                .matches("app=web,pod-template-hash=\\w+,tier=front");
        assertThat(Siblings.of(cluster).apply(LoopRig.info(pod("db-1").label("apps.kubernetes.io/pod-index", "1"))))
                .hasToString("app=db");
    }
}
