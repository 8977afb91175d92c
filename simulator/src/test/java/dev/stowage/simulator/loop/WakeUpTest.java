package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.kinds.Kinds;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.testdata.Pods;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WakeUpTest {
    private final LoopRig rig = new LoopRig();

    @Test
    void aPodShortOfCpuSleepsThroughAllButADeletion() {
        rig.put(node("n1"))
                .put(
                        pod("filler").cpu("2100m").on("n1"),
                        pod("web-1").cpu("3"),
                        pod("huge").cpu("99"));
        rig.at(20).put(node("small").cpu("2"));
        rig.at(30).put(pod("api-1").cpu("100m").on("small")).delete("huge");
        rig.at(40).put(pod("filler").cpu("2100m").on("n1").terminating());
        rig.at(60).delete("filler").settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s web-1 rejected by [NodeResourcesFit]",
                        "0s huge rejected by [NodeResourcesFit]",
                        "60s web-1 woken: Pod default/filler deleted",
                        "60s web-1 bound to n1 at attempt 2");
    }

    @Test
    void aNodeWithoutTheExtendedResourceWakesNobody() {
        rig.put(node("n1")).put(pod("train").requests("example.com/gpu", "1"));
        rig.at(10).put(node("n2"));
        rig.at(20).put(node("n2").has("example.com/gpu", "1")).settle();

        assertThat(rig.trace).endsWith("20s train woken: Node n2 updated", "20s train bound to n2 at attempt 2");
    }

    @Test
    void aPodResizedDownwardWakesThoseShortOfWhatItGaveUp() {
        rig.put(node("n1"))
                .put(pod("filler").cpu("3").memory("2Gi").on("n1"), pod("web-1").cpu("2"));
        rig.at(10).put(pod("filler").cpu("3").memory("1Gi").on("n1"));
        rig.at(20).put(pod("filler").cpu("1").memory("1Gi").on("n1")).settle();

        assertThat(rig.trace)
                .endsWith("20s web-1 woken: Pod default/filler updated", "20s web-1 bound to n1 at attempt 2");
    }

    @Test
    void spreadIsWokenByAMatchingPodInItsNamespaceWhateverItsAffinity() {
        rig.put(node("a").zone("a"), node("b").zone("b").tainted("dedicated"));
        rig.put(
                pod("web-1").on("a"),
                pod("db-1").on("a"),
                pod("web-2").spreadOver(Pods.ZONE, 1).near("db", Pods.ZONE));
        rig.at(20).put(pod("web-8").in("other").on("b"));
        rig.at(40).put(pod("api-1").on("b"));
        rig.at(60).put(pod("web-3").on("b")).settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s web-2 rejected by [PodTopologySpread, TaintToleration]",
                        "60s web-2 woken: Pod default/web-3 added",
                        "60s web-2 bound to a at attempt 2");
    }

    @Test
    void aDeviceWakesItsWaiterWhenTheClaimIsFreedAndNotBefore() {
        rig.put(node("n1")).put(LoopRig.GPU_CLASS);
        rig.put(LoopRig.gpus("n1", 1));
        rig.cluster.putPod(LoopRig.withOwnGpu(LoopRig.info(pod("first"))));
        rig.at(5).cluster.putPod(LoopRig.withOwnGpu(LoopRig.info(pod("second"))));
        rig.at(20).put(LoopRig.gpuClaim("unrelated"));
        rig.at(25).delete(Kinds.RESOURCE_CLAIM, "unrelated");
        rig.at(30)
                .put(pod("api-1").on("n1"))
                .delete("api-1")
                .put(pod("first")
                        .label("tier", "x")
                        .on("n1")
                        .spec(spec -> spec.addNewResourceClaim()
                                .withName("gpu")
                                .withResourceClaimTemplateName("gpus")
                                .endResourceClaim()));
        rig.at(60).delete("first").settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s first bound to n1 at attempt 1",
                        "5s second rejected by [DynamicResources]",
                        "60s second woken: ResourceClaim default/first-gpu deleted",
                        "60s second bound to n1 at attempt 2");
    }

    @Test
    void aUsersOwnPluginHearsOfBoundPodsThatNoAffinityConcerns() {
        FilterPlugin needsAnAgent = new FilterPlugin() {
            @Override
            public String name() {
                return "Agent";
            }

            @Override
            public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
                return (NodeFilter)
                        node -> node.pods().exists(other -> other.labels().has("ready"))
                                ? Verdict.FITS
                                : Verdict.rejected("no agent");
            }

            @Override
            public List<Subscription<?>> events() {
                return List.of(EventResource.BOUND_POD.on(Action.UPDATE_LABEL).wakesAll());
            }
        };
        SchedulerConfiguration defaults = SchedulerConfiguration.defaults();
        LoopRig own = new LoopRig(
                loop -> loop.configuration(defaults.withRunner(defaults.runner().with(needsAnAgent))));
        own.put(node("n1")).put(pod("web-1"));
        own.at(10).put(pod("agent").on("n1"));
        own.at(20).put(pod("agent").label("ready", "yes").on("n1")).settle();

        assertThat(own.trace)
                .endsWith("20s web-1 woken: Pod default/agent updated", "20s web-1 bound to n1 at attempt 2");
    }

    @Test
    void theEndOfANominationFreesTheRoomThatItHeld() {
        rig.put(node("n1"))
                .put(
                        pod("held")
                                .cpu("3")
                                .near("absent", Pods.HOSTNAME)
                                .nominatedTo("n1")
                                .spec(spec -> spec.withPreemptionPolicy("Never")),
                        pod("web-1").cpu("3"));
        rig.at(10).delete("held").settle();

        assertThat(rig.trace)
                .endsWith("10s web-1 woken: Pod default/held deleted", "10s web-1 bound to n1 at attempt 2");
    }

    @Test
    void withNoNodesAPodWaitsForAnyEventAndTheFlushDoesNotKeepTheLoopBusy() {
        rig.put(pod("web-1")).settle();
        assertThat(rig.loop.nextTimer()).contains(Instant.ofEpochSecond(300));
        rig.at(300).at(390).put(node("n1")).settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s web-1 rejected by []",
                        "300s web-1 flushed",
                        "300s web-1 rejected by []",
                        "390s web-1 woken: Node n1 added",
                        "390s web-1 bound to n1 at attempt 3");
    }

    @Test
    void aPodForAnAbsentNodeIsRefusedAndNothingChanges() {
        rig.put(pod("web-1"));

        assertThatThrownBy(() -> rig.put(pod("web-1").on("nowhere"))).hasMessageContaining("no node named nowhere");
        assertThat(rig.loop.pendingPods()).hasSize(1);
    }
}
