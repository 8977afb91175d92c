package dev.stowage.simulator.loop;

import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.config.Profile;
import dev.stowage.simulator.config.SchedulerConfiguration;
import dev.stowage.simulator.framework.ScorePlugin;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Places one pod at a time as kube-scheduler would: filters, scores, Reserve. It has no queue and preempts nothing.
 *
 * <p>In a large cluster a search ends once it has enough feasible nodes, and the next one starts where it ended. Of the
 * nodes with the best score, the first that was found wins. So the same calls give the same nodes. It belongs to one thread.
 */
public final class PodScheduler {
    /** Pods, CPU, memory and ephemeral storage, which come first in {@link Resources}. */
    private static final int BASIC_RESOURCES = Resources.NONE.size();

    private final SchedulerConfiguration configuration;
    private final Function<PodInfo, Selector> siblings;
    private final List<NodeInfo> feasible = new ArrayList<>();
    private long[] scores = new long[0];
    private long[] totals = new long[0];
    private int start;

    /**
     * A scheduler that starts at the first node.
     *
     * @param siblings what a pod is spread by when it has no constraints of its own; see {@link Siblings}
     */
    public PodScheduler(SchedulerConfiguration configuration, Function<PodInfo, Selector> siblings) {
        this.configuration = configuration;
        this.siblings = siblings;
    }

    /** Puts the pod on the best node, with its volumes and devices. If there is none, nothing changes. */
    public Placement schedule(ClusterSnapshot snapshot, PodInfo pod) {
        return schedule(snapshot, pod, snapshot.listNodeInfos());
    }

    /** The same among the nodes that pass a test. */
    public Placement schedule(ClusterSnapshot snapshot, PodInfo pod, Predicate<NodeInfo> candidates) {
        return schedule(
                snapshot,
                pod,
                snapshot.listNodeInfos().stream().filter(candidates).toList());
    }

    /** The same among these nodes, which must be as the snapshot has them now. This spares a look at every node. */
    public Placement schedule(ClusterSnapshot snapshot, PodInfo pod, List<NodeInfo> candidates) {
        String nominated = pod.state().nominatedNode();
        SchedulingCycle cycle = configuration
                .runner()
                .startCycle(
                        snapshot,
                        nominated == null ? pod : pod.withState(pod.state().withNominatedNode(null)));
        if (!cycle.preFilterVerdict().fits()) {
            return Placement.refused(cycle.preFilterVerdict());
        }
        feasible.clear();
        if (nominated != null) {
            candidates.stream()
                    .filter(node ->
                            node.name().equals(nominated) && cycle.filter(node).fits())
                    .forEach(feasible::add);
        }
        Refusals refusals = new Refusals();
        if (feasible.isEmpty() && !candidates.isEmpty()) {
            search(cycle, candidates, refusals);
        }
        if (feasible.isEmpty()) {
            return refusals.toPlacement();
        }
        NodeInfo best = feasible.size() == 1 ? feasible.get(0) : best(snapshot, pod);
        Verdict verdict = cycle.place(best);
        if (!verdict.fits()) {
            return Placement.refused(verdict);
        }
        snapshot.update(objects -> objects.withoutNomination(pod));
        return Placement.on(best.name());
    }

    /** A node that is plainly full cannot pass, so it meets the filters only if the pod fails and needs its reasons. */
    private void search(SchedulingCycle cycle, List<NodeInfo> nodes, Refusals refusals) {
        PodInfo pod = cycle.pod();
        Resources needed = configuration.runner().enforces(pod, Resources.CPU)
                ? pod.shape().requests()
                : Resources.NONE;
        int wanted = configuration.profileFor(pod).nodesToFind(nodes.size());
        start %= nodes.size();
        for (int seen = 0; seen < nodes.size() && feasible.size() < wanted; seen++) {
            NodeInfo node = nodes.get(start);
            start = start + 1 == nodes.size() ? 0 : start + 1;
            if (!isFull(node, needed)) {
                Verdict verdict = cycle.filter(node);
                if (verdict.fits()) {
                    feasible.add(node);
                } else if (feasible.isEmpty()) {
                    refusals.add(verdict);
                }
            }
        }
        for (int i = 0; feasible.isEmpty() && i < nodes.size(); i++) {
            if (isFull(nodes.get(i), needed)) {
                refusals.add(cycle.filter(nodes.get(i)));
            }
        }
    }

    private static boolean isFull(NodeInfo node, Resources needed) {
        for (int i = 0; i < BASIC_RESOURCES; i++) {
            long amount = needed.amountAt(i);
            if (amount > 0
                    && amount
                            > node.spec().allocatable().amountAt(i)
                                    - node.requested().amountAt(i)) {
                return true;
            }
        }
        return false;
    }

    private NodeInfo best(ClusterSnapshot snapshot, PodInfo pod) {
        int count = feasible.size();
        if (scores.length < count) {
            scores = new long[2 * count];
            totals = new long[2 * count];
        }
        Arrays.fill(totals, 0, count, 0);
        ScorePlugin.Request request = new ScorePlugin.Request(pod, feasible, snapshot, siblings.apply(pod));
        for (Profile.Score score : configuration.profileFor(pod).scores()) {
            Arrays.fill(scores, 0, count, 0);
            score.plugin().score(request, scores);
            for (int i = 0; i < count; i++) {
                totals[i] += score.weight() * scores[i];
            }
        }
        int best = 0;
        for (int i = 1; i < count; i++) {
            best = totals[i] > totals[best] ? i : best;
        }
        return feasible.get(best);
    }
}
