package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Permit;
import dev.stowage.simulator.framework.PermitPlugin;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.WaitingPods;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PermitTest {
    /** Holds the pods of the app {@code gang} until there are two, for 30 seconds. New nodes may help it. */
    private record Gang() implements PermitPlugin {
        @Override
        public String name() {
            return "Gang";
        }

        @Override
        public Permit permit(PodInfo pod, String nodeName, WaitingPods waiting) {
            if (pod.name().equals("banned")) {
                return new Permit.Reject("not this one");
            } else if (!pod.name().startsWith("gang")) {
                return Permit.ALLOW;
            } else if (waiting.list().isEmpty()) {
                return new Permit.Wait(Duration.ofSeconds(30));
            }
            waiting.list().forEach(other -> waiting.allow(other.key(), name()));
            return Permit.ALLOW;
        }

        @Override
        public List<Subscription<?>> events() {
            return List.of(EventResource.NODE.on(Action.ADD).wakesAll());
        }
    }

    private final LoopRig rig = new LoopRig(loop -> loop.permit(new Gang())).put(node("n1"));

    @Test
    void aWaitingPodIsBoundWhenItsPluginAllowsIt() {
        rig.put(pod("gang-1")).at(10).put(pod("gang-2")).settle();

        assertThat(rig.trace)
                .containsExactly("10s gang-1 bound to n1 at attempt 1", "10s gang-2 bound to n1 at attempt 1");
    }

    @Test
    void aWaitingPodHoldsItsRoomUntilTheTimeout() {
        rig.put(pod("gang-1").cpu("3"), pod("web-1").cpu("3")).settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s web-1 rejected by [NodeResourcesFit]",
                        "30s web-1 woken: Pod default/gang-1 deleted",
                        "30s gang-1 rejected by [Gang]",
                        "30s web-1 bound to n1 at attempt 2");
    }

    @Test
    void aPodRejectedAtPermitWaitsForThatPluginsEventsAlone() {
        rig.put(pod("banned"), pod("other").on("n1"))
                .at(10)
                .delete("other")
                .at(20)
                .put(node("n2"))
                .settle();

        assertThat(rig.trace)
                .containsExactly(
                        "0s banned rejected by [Gang]",
                        "20s banned woken: Node n2 added",
                        "20s banned rejected by [Gang]");
        assertThat(rig.snapshot.listNodeInfos()).allMatch(node -> node.pods().isEmpty());
    }

    @Test
    void aWaitingPodWhoseNodeGoesIsQueuedAgain() {
        rig.put(pod("gang-1")).at(5);

        assertThat(rig.cluster.deleteNode("n1")).isEmpty();
        rig.put(node("n2")).put(pod("gang-2")).settle();

        assertThat(rig.nodeOf("gang-1")).isEqualTo("n2");
    }

    /** The claim is as it was in the end, and no informer would ever have shown it allocated. */
    @Test
    void aDeviceThatWasOnlyEverAssumedStillWakesThePodThatWasRefusedIt() {
        rig.put(LoopRig.GPU_CLASS);
        rig.put(LoopRig.gpus("n1", 1));
        rig.put(LoopRig.gpuClaim("shared"));
        rig.cluster.putPod(LoopRig.using(LoopRig.info(pod("gang-1")), "shared"));
        rig.cluster.putPod(LoopRig.withOwnGpu(LoopRig.info(pod("second"))));

        rig.at(2).loop.waitingPods().reject(ObjectKey.parse("gang-1"), "Gang", "called off");
        rig.settle();

        assertThat(rig.snapshot.objects().dra().claim(ObjectKey.parse("shared")))
                .isEqualTo(LoopRig.gpuClaim("shared"));
        assertThat(rig.trace)
                .containsExactly(
                        "0s second rejected by [DynamicResources]",
                        "2s second woken: ResourceClaim default/shared updated",
                        "2s gang-1 rejected by [Gang]",
                        "2s second bound to n1 at attempt 2");
    }
}
