package dev.stowage.simulator.loop;

import static dev.stowage.testdata.Nodes.node;
import static dev.stowage.testdata.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.dra.AssumeCache;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.queue.QueueSettings;
import dev.stowage.simulator.queue.SchedulingQueue;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.ClaimInfo;
import dev.stowage.snapshot.devices.DraSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A claim is allocated and freed so fast that its informer goes from one unallocated version to the next. */
class ClaimRaceTest {
    private record Versioned(ClaimInfo claim, long version) {}

    private final SchedulerPluginRunner runner = SchedulerPluginRunner.withDefaultPlugins();
    private final SchedulingQueue queue =
            new SchedulingQueue(runner.filters(), () -> Instant.EPOCH, QueueSettings.DEFAULT.withoutFlush());
    private final AssumeCache<ObjectKey, Versioned> cache =
            new AssumeCache<>(one -> one.claim().key(), Versioned::version);
    private final ClaimInfo free = LoopRig.gpuClaim("contested");
    private final PodInfo second = LoopRig.withOwnGpu(LoopRig.info(pod("second")));

    /** The first pod takes the only device, and the second is refused it. */
    private void race() {
        ClusterSnapshot snapshot = new ClusterSnapshot();
        snapshot.setClusterState(
                List.of(NodeInfo.of(LoopRig.spec(node("n1")))),
                ClusterObjects.EMPTY.withDra(
                        DraSnapshot.of(List.of(free), List.of(LoopRig.gpus("n1", 1)), List.of(LoopRig.GPU_CLASS))));
        cache.inform(new Versioned(free, 1));
        assertThat(runner.schedulePod(snapshot, LoopRig.using(LoopRig.info(pod("first")), "contested"), "n1")
                        .fits())
                .isTrue();
        cache.assume(new Versioned(snapshot.objects().dra().claim(free.key()), 2));
        queue.add(second);
        queue.park(
                queue.poll().orElseThrow(),
                List.of(runner.runFiltersOnNode(snapshot, second, "n1").plugin()));
        assertThat(queue.pods(SchedulingQueue.Stage.UNSCHEDULABLE)).containsExactly(second);
    }

    @Test
    void theInformersOwnEventWouldLeaveThePodParked() {
        race();

        assertThat(queue.onEvent(ClusterChange.of(EventResource.RESOURCE_CLAIM, free, free)))
                .isEmpty();
    }

    @Test
    void theSameEventThroughTheAssumeCacheWakesIt() {
        cache.addHandler((before, after) -> queue.onEvent(ClusterChange.of(
                EventResource.RESOURCE_CLAIM,
                before == null ? null : before.claim(),
                after == null ? null : after.claim())));
        race();

        cache.inform(new Versioned(free, 3));

        assertThat(queue.pods(SchedulingQueue.Stage.BACKOFF)).containsExactly(second);
    }
}
