package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.internal.FreeRoom;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodRules;
import dev.stowage.snapshot.model.PodShape;
import dev.stowage.snapshot.model.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that may take pods: first those that stay, then those that might yet go. A search starts where the last
 * like pod went, and passes full nodes by arithmetic, so a move costs about the same in a cluster of any size.
 */
final class Destinations {

    /** Pods that are likely to fit the same nodes. Their zone stands for their volumes. */
    private record Likeness(
            Resources requests,
            NodeRules nodeRules,
            PodRules podRules,
            @Nullable String zone) {}

    private static final class Target {
        final String name;
        final long[] free;

        Target(NodeInfo node) {
            name = node.name();
            free = FreeRoom.on(node);
        }

        boolean mayHold(long[] demand) {
            for (int i = 0; i < free.length; i++) {
                if (demand[i] > free[i]) {
                    return false;
                }
            }
            return true;
        }

        void add(long[] demand, int sign) {
            Arrays.setAll(free, i -> free[i] + sign * demand[i]);
        }
    }

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final List<Target> staying = new ArrayList<>();
    private final Map<String, Target> undecided = new LinkedHashMap<>();
    private final Map<Likeness, Integer> starts = new HashMap<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();

    Destinations(ClusterSnapshot snapshot, SchedulerPluginRunner runner, List<NodeInfo> stay, List<NodeInfo> mightGo) {
        this.snapshot = snapshot;
        this.runner = runner;
        stay.stream().filter(Cordon::isOpen).forEach(node -> staying.add(new Target(node)));
        mightGo.stream().filter(Cordon::isOpen).forEach(node -> undecided.put(node.name(), new Target(node)));
    }

    /** Puts the pod on a node other than its own, and returns that node's name. */
    Optional<String> place(PodInfo pod, NodeInfo from) {
        SchedulingCycle cycle = runner.startCycle(snapshot, pod);
        if (!cycle.preFilterVerdict().fits()) {
            return Optional.empty();
        }
        long[] demand = FreeRoom.neededBy(pod, runner);
        PodShape shape = pod.shape();
        Likeness likeness = new Likeness(
                shape.requests(),
                shape.nodeRules(),
                shape.podRules(),
                pod.volumes().isEmpty() ? null : from.labels().get(Labels.ZONE));
        int start = starts.getOrDefault(likeness, 0);
        for (int i = 0; i < staying.size(); i++) {
            int position = (start + i) % staying.size();
            if (takes(staying.get(position), cycle, demand, from)) {
                starts.put(likeness, position);
                return Optional.of(staying.get(position).name);
            }
        }
        for (Target target : undecided.values()) {
            if (takes(target, cycle, demand, from)) {
                return Optional.of(target.name);
            }
        }
        return Optional.empty();
    }

    private boolean takes(Target target, SchedulingCycle cycle, long[] demand, NodeInfo from) {
        if (!target.mayHold(demand) || target.name.equals(from.name())) {
            return false;
        }
        NodeInfo node = snapshot.nodeInfo(target.name);
        if (!Cordon.isOpen(node)
                || !cycle.filter(node).fits()
                || !cycle.place(node).fits()) {
            return false;
        }
        target.add(demand, -1);
        undo.push(() -> target.add(demand, 1));
        return true;
    }

    /** Gives back the room that was taken since the last {@link #commit}. */
    void revert() {
        undo.forEach(Runnable::run);
        undo.clear();
    }

    void commit() {
        undo.clear();
    }

    /** A node that might have gone will stay. */
    void keep(String name) {
        Optional.ofNullable(undecided.remove(name)).ifPresent(staying::add);
    }

    /** A node that might have gone has. */
    void drop(String name) {
        undecided.remove(name);
    }

    void placeAt(dev.stowage.estimator.Assignment move) {
        runner.schedulePod(snapshot, move.pod(), move.node());
    }
}
