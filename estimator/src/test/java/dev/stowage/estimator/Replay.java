package dev.stowage.estimator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.packing.Backlog;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import io.vavr.collection.Seq;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries an answer out on a snapshot of its own, through the plain runner. */
public final class Replay {
    private static final SchedulerPluginRunner RUNNER = SchedulerPluginRunner.withDefaultPlugins();

    private Replay() {}

    /** Asserts that each pod passes the filters, and that each new node has a pod and ends as the answer says. */
    public static ClusterSnapshot of(Cluster cluster, Seq<Assignment> placements, Seq<NewNode> newNodes) {
        ClusterSnapshot snapshot = cluster.snapshot();
        // With no pods to place, this only lets the starting nodes arrive.
        Backlog.afterExistingNodes(snapshot, List.of(), NodeGroups.of(cluster).all(), Settings.defaults());
        Map<String, NewNode> absent = new HashMap<>();
        newNodes.forEach(node -> absent.put(node.name(), node));
        for (Assignment placement : placements) {
            NewNode node = absent.remove(placement.node());
            if (node != null) {
                node.offering().template().addTo(snapshot, RUNNER, node.name());
            }
            assertThat(RUNNER.schedulePod(snapshot, placement.pod(), placement.node()))
                    .as("%s", placement)
                    .matches(Verdict::fits);
        }
        assertThat(absent).as("nodes without a pod").isEmpty();
        newNodes.forEach(node -> assertThat(snapshot.nodeInfo(node.name())).isEqualTo(node.info()));
        return snapshot;
    }
}
