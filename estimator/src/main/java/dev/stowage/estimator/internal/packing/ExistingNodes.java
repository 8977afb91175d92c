package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.SchedulingCycle;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Places pending pods on the nodes that a snapshot already has, first-fit, for as long as any more will go. */
public final class ExistingNodes {
    private static final List<String> DIMENSIONS = List.of(Resources.CPU, Resources.MEMORY, Resources.PODS);

    /** Higher priority first; then pods that have only one node to go to; then larger pods, which are harder to place. */
    private static final Comparator<PodClass> ORDER = Comparator.<PodClass>comparingInt(
                    pods -> pods.sample().priority())
            .thenComparing(
                    pods -> pods.sample().isDaemon() || pods.sample().state().nominatedNode() != null)
            .thenComparingLong(pods -> pods.sample().shape().requests().milliCpu())
            .thenComparingLong(pods -> pods.sample().shape().requests().memory())
            .reversed();

    /** The pods of a class that found no place, and the error or "not evaluated" that a node gave for them, if any. */
    public record Leftover(PodClass pods, Optional<Verdict> doubt) {}

    /** {@code placed} is in the order of placement. */
    public record Outcome(List<Assignment> placed, List<Leftover> left) {}

    private final ClusterSnapshot snapshot;
    private final SchedulerPluginRunner runner;
    private final StepBudget budget;
    private final Bins bins = new Bins(DIMENSIONS.size());
    private final List<Assignment> placed = new ArrayList<>();

    private ExistingNodes(ClusterSnapshot snapshot, SchedulerPluginRunner runner, StepBudget budget) {
        this.snapshot = snapshot;
        this.runner = runner;
        this.budget = budget;
    }

    /** Changes the snapshot. */
    public static Outcome fill(
            ClusterSnapshot snapshot, List<PodClass> classes, SchedulerPluginRunner runner, StepBudget budget) {
        return new ExistingNodes(snapshot, runner, budget)
                .fill(classes.stream().sorted(ORDER).toList());
    }

    private Outcome fill(List<PodClass> classes) {
        int[] done = classes.stream()
                .mapToInt(pods -> placeOnNominatedNode(pods.sample()) ? 1 : 0)
                .toArray();
        for (NodeInfo node : snapshot.listNodeInfos()) {
            bins.add(
                    node.name(),
                    DIMENSIONS.stream()
                            .mapToLong(resource -> Math.max(0, node.free(resource)))
                            .toArray());
        }
        List<Cursor> cursors = classes.stream()
                .map(pods -> new Cursor(snapshot, bins, demandOf(pods.sample()), budget))
                .toList();
        Cycles cycles = new Cycles(snapshot, runner, classes.size());
        for (int before = -1; before < placed.size(); ) {
            before = placed.size();
            for (int i = 0; i < classes.size(); i++) {
                while (done[i] < classes.get(i).size()
                        && place(cycles.start(i, classes.get(i).pods().get(done[i])), cursors.get(i))) {
                    done[i]++;
                }
            }
        }
        List<Leftover> left = IntStream.range(0, classes.size())
                .filter(i -> done[i] < classes.get(i).size())
                .mapToObj(i -> new Leftover(
                        classes.get(i).withoutFirst(done[i]), cursors.get(i).doubt()))
                .toList();
        return new Outcome(placed, left);
    }

    private long[] demandOf(PodInfo pod) {
        return DIMENSIONS.stream()
                .mapToLong(resource ->
                        runner.enforces(pod, resource) ? pod.shape().requests().get(resource) : 0)
                .toArray();
    }

    private boolean place(SchedulingCycle cycle, Cursor cursor) {
        OptionalInt bin = cursor.place(cycle);
        bin.ifPresent(found -> placed.add(new Assignment(cycle.pod(), bins.name(found))));
        return bin.isPresent();
    }

    /** A nominated pod, always a class of its own, has preempted others and waits for them to go. It needs no new node. */
    private boolean placeOnNominatedNode(PodInfo pod) {
        NodeInfo node = Optional.ofNullable(pod.state().nominatedNode())
                .flatMap(snapshot::getNodeInfo)
                .orElse(null);
        if (node == null) {
            return false;
        }
        boolean fits = runner.schedulePod(snapshot, pod, node.name()).fits();
        if (!fits) {
            try (Fork fork = snapshot.fork()) {
                node.pods()
                        .filter(other -> other.state().terminating() && other.priority() < pod.priority())
                        .forEach(victim -> snapshot.removePod(victim.key(), node.name()));
                fits = runner.schedulePod(snapshot, pod, node.name()).fits();
                if (fits) {
                    fork.commit();
                }
            }
        }
        return fits && placed.add(new Assignment(pod, node.name()));
    }
}
