package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Assignment;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves evicted pods as kube-scheduler would, under one order of their return and one way of breaking ties. No pod
 * preempts: that would only strand another. Immutable.
 */
public final class ScheduledMoves {
    private final SchedulerRun run;
    private final SchedulerPluginRunner runner;
    private final EvictionRules rules;
    private final ReturnOrder order;
    private final int seed;

    ScheduledMoves(SchedulerRun run, SchedulerPluginRunner runner, EvictionRules rules, ReturnOrder order, int seed) {
        this.run = run;
        this.runner = runner;
        this.rules = rules;
        this.order = order;
        this.seed = seed;
    }

    /** Drains the node if all its pods find another, and otherwise changes nothing. */
    Moves drain(ClusterSnapshot snapshot, String name) {
        try (Fork fork = snapshot.fork()) {
            NodeInfo node = snapshot.nodeInfo(name);
            Moves moves = place(snapshot, rules.evictAll(snapshot, name), node);
            if (moves.hold()) {
                fork.commit();
            }
            return moves;
        }
    }

    /** Evicts the pods of all the nodes before any returns. Nothing changes. */
    Moves drainAtOnce(ClusterSnapshot snapshot, List<String> names) {
        return snapshot.tryOut(() -> {
            List<PodInfo> pods = new ArrayList<>();
            names.forEach(name -> pods.addAll(rules.evictAll(snapshot, name)));
            return place(snapshot, pods, snapshot.nodeInfo(names.get(0)));
        });
    }

    /** Binds what it can of the pods that have left a node, and leaves them in the snapshot. */
    public Moves place(ClusterSnapshot snapshot, List<PodInfo> pods, NodeInfo left) {
        if (pods.isEmpty()) {
            return Moves.NONE;
        }
        // In a large cluster the seed also says where the search starts, which must differ from one node's pods to the
        // next.
        long own = (long) seed * left.name().hashCode();
        SchedulerRun.Settled settled =
                run.withSeed(own).play(snapshot, order.queue(pods, left.spec().allocatable(), own), Cordon::isOpen);
        return Objections.explain(
                        snapshot,
                        runner,
                        settled.bound().stream()
                                .map(bound -> new Assignment(bound.pod(), bound.node()))
                                .toList(),
                        settled.stranded().stream()
                                .map(SchedulerRun.Stranded::pod)
                                .toList())
                .inOrder(order);
    }
}
