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
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places one pod at a time as kube-scheduler would: filters, scores, Reserve. It has no queue and preempts nothing.
 *
 * <p>In a large cluster a search ends once it has enough feasible nodes, and the next one starts where it ended. Of the
 * nodes with the best score, the first that was found wins. So the same calls give the same nodes. It belongs to one thread.
 */
public final class PodScheduler {
    private final SchedulerConfiguration configuration;
    private final Function<PodInfo, Selector> siblings;
    private final @Nullable SplittableRandom ties;
    private final List<NodeInfo> feasible = new ArrayList<>();

    /** Where each feasible node is in the list that was searched. */
    private int[] positions = new int[0];

    /** The positions in {@link #searched} of the nodes that are plainly too full for {@link #fullFor}. They only get fuller. */
    private final BitSet full = new BitSet();

    private List<NodeInfo> searched = List.of();
    private Resources fullFor = Resources.NONE;
    private long[] scores = new long[0];
    private long[] totals = new long[0];
    private int start;

    /**
     * A scheduler that starts at the first node.
     *
     * @param siblings what a pod is spread by when it has no constraints of its own; see {@link Siblings}
     */
    public PodScheduler(SchedulerConfiguration configuration, Function<PodInfo, Selector> siblings) {
        this(configuration, siblings, 0);
    }

    /** With a seed other than 0, the first search starts at a random node and ties are broken at random. */
    PodScheduler(SchedulerConfiguration configuration, Function<PodInfo, Selector> siblings, long seed) {
        this.configuration = configuration;
        this.siblings = siblings;
        ties = seed == 0 ? null : new SplittableRandom(seed);
        start = ties == null ? 0 : ties.nextInt(Integer.MAX_VALUE);
    }

    /** Puts the pod on the best node, with its volumes and devices. If there is none, nothing changes. */
    public Placement schedule(ClusterSnapshot snapshot, PodInfo pod) {
        return schedule(snapshot, pod, node -> true);
    }

    /** The same among the nodes that pass a test. */
    public Placement schedule(ClusterSnapshot snapshot, PodInfo pod, Predicate<NodeInfo> candidates) {
        return schedule(snapshot, pod, snapshot.listNodeInfos(), candidates, new Refusals());
    }

    /** The same among these nodes, which must be as the snapshot has them now. This spares a look at every node. */
    public Placement schedule(ClusterSnapshot snapshot, PodInfo pod, List<NodeInfo> candidates) {
        return schedule(snapshot, pod, new ArrayList<>(candidates), node -> true, new Refusals());
    }

    /** Also replaces the chosen node in {@code nodes}, so that the list serves for the next pod. */
    Placement schedule(
            ClusterSnapshot snapshot,
            PodInfo pod,
            List<NodeInfo> nodes,
            Predicate<NodeInfo> candidates,
            Refusals refusals) {
        String nominated = pod.state().nominatedNode();
        SchedulingCycle cycle = configuration
                .runner()
                .startCycle(
                        snapshot,
                        nominated == null ? pod : pod.withState(pod.state().withNominatedNode(null)));
        if (!cycle.preFilterVerdict().fits()) {
            refusals.add(cycle.preFilterVerdict());
            return refusals.toPlacement();
        }
        feasible.clear();
        for (int i = 0; nominated != null && i < nodes.size(); i++) {
            NodeInfo node = nodes.get(i);
            if (node.name().equals(nominated)
                    && candidates.test(node)
                    && cycle.filter(node).fits()) {
                addFeasible(node, i);
            }
        }
        if (feasible.isEmpty() && !nodes.isEmpty()) {
            search(cycle, nodes, candidates, refusals);
        }
        if (feasible.isEmpty()) {
            return refusals.toPlacement();
        }
        int best = feasible.size() == 1 ? 0 : best(snapshot, pod);
        String name = feasible.get(best).name();
        Verdict verdict = cycle.place(feasible.get(best));
        if (!verdict.fits()) {
            refusals.add(verdict);
            return Placement.refused(verdict);
        }
        snapshot.update(objects -> objects.withoutNomination(pod));
        nodes.set(positions[best], snapshot.nodeInfo(name));
        return Placement.on(name);
    }

    private void addFeasible(NodeInfo node, int position) {
        if (positions.length == feasible.size()) {
            positions = Arrays.copyOf(positions, 2 * positions.length + 16);
        }
        positions[feasible.size()] = position;
        feasible.add(node);
    }

    /** A node that is plainly full cannot pass, so it meets the filters only if the pod fails and needs its reasons. */
    private void search(
            SchedulingCycle cycle, List<NodeInfo> nodes, Predicate<NodeInfo> candidates, Refusals refusals) {
        PodInfo pod = cycle.pod();
        Resources needed = configuration.runner().enforces(pod, Resources.CPU)
                ? pod.shape().requests()
                : Resources.NONE;
        int wanted = configuration.profileFor(pod).nodesToFind(nodes.size());
        forgetFullNodesUnlessStillSo(nodes, needed);
        BitSet barred = refusals.barred();
        int barredBefore = barred.nextSetBit(0);
        start %= nodes.size();
        for (int seen = 0; seen < nodes.size() && feasible.size() < wanted; ) {
            int position = start;
            int passed = fullNodesFrom(position, Math.min(nodes.size(), position + nodes.size() - seen));
            seen += Math.max(1, passed);
            start = (position + Math.max(1, passed)) % nodes.size();
            NodeInfo node = nodes.get(position);
            if (passed == 0 && !barred.get(position) && candidates.test(node)) {
                Verdict verdict = cycle.filter(node);
                if (verdict.fits()) {
                    addFeasible(node, position);
                } else if (verdict.outcome() == Verdict.Outcome.ERROR) {
                    // A plugin's error on any node ends the whole attempt.
                    feasible.clear();
                    refusals.add(verdict);
                    return;
                } else {
                    barred.set(position, verdict.isLasting() && verdict.outcome() == Verdict.Outcome.REJECTED);
                    if (feasible.isEmpty()) {
                        refusals.add(verdict);
                    }
                }
            }
        }
        if (feasible.isEmpty()) {
            IntStream.concat(full.stream(), IntStream.of(barredBefore).filter(position -> position >= 0))
                    .mapToObj(nodes::get)
                    .filter(candidates)
                    .limit(refusals.fullNodesToAsk())
                    .forEach(node -> refusals.add(cycle.filter(node)));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Whoever takes a pod off a node makes a new list.
    private void forgetFullNodesUnlessStillSo(List<NodeInfo> nodes, Resources needed) {
        if (nodes != searched
                || needed.milliCpu() < fullFor.milliCpu()
                || needed.memory() < fullFor.memory()
                || needed.pods() < fullFor.pods()) {
            full.clear();
        }
        searched = nodes;
        fullFor = needed;
    }

    /** How many nodes in a row are plainly full, from one position up to another. */
    private int fullNodesFrom(int from, int to) {
        long pods = fullFor.pods();
        long milliCpu = fullFor.milliCpu();
        long memory = fullFor.memory();
        int end = Math.min(to, full.nextClearBit(from));
        for (; end < to; end++) {
            NodeInfo node = searched.get(end);
            if (!exceeds(milliCpu, node.freeMilliCpu())
                    && !exceeds(memory, node.freeMemory())
                    && !exceeds(pods, node.freePods())) {
                break;
            }
        }
        full.set(from, end);
        return end - from;
    }

    private static boolean exceeds(long needed, long free) {
        return needed > 0 && needed > free;
    }

    /** The index of the best feasible node. */
    private int best(ClusterSnapshot snapshot, PodInfo pod) {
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
        int equals = 1;
        for (int i = 1; i < count; i++) {
            if (totals[i] > totals[best]) {
                best = i;
                equals = 1;
            } else if (ties != null && totals[i] == totals[best] && ties.nextInt(++equals) == 0) {
                best = i;
            }
        }
        return best;
    }
}
