package dev.stowage.estimator.internal.packing;

import dev.stowage.estimator.Assignment;
import dev.stowage.simulator.SchedulerPluginRunner;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.PodClass;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.Fork;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Places pending pods on the nodes that a snapshot already has, first-fit, for as long as any more will go. */
public final class ExistingNodes {
    /** Higher priority first; then pods that have only one node to go to; then larger pods, which are harder to place. */
    private static final Comparator<PodClass> ORDER = Comparator.<PodClass>comparingInt(
                    pods -> pods.sample().priority())
            .thenComparing(
                    pods -> pods.sample().isDaemon() || pods.sample().state().nominatedNode() != null)
            .thenComparingLong(pods -> pods.sample().shape().requests().milliCpu())
            .thenComparingLong(pods -> pods.sample().shape().requests().memory())
            .reversed();

    /**
     * The pods of a class that found no place.
     *
     * @param doubt the error or "not evaluated" that a node gave for them, if any
     * @param curable the nodes that have room, and whose refusal more pods or nodes could cure
     */
    public record Leftover(PodClass pods, Optional<Verdict> doubt, List<String> curable) {}

    /** {@code placed} is in the order of placement. */
    public record Outcome(List<Assignment> placed, List<Leftover> left) {}

    private ExistingNodes() {}

    /** Changes the snapshot. */
    public static Outcome fill(
            ClusterSnapshot snapshot, List<PodClass> classes, SchedulerPluginRunner runner, StepBudget budget) {
        List<Assignment> placed = new ArrayList<>();
        List<PodClass> waiting = new ArrayList<>();
        for (PodClass pods : classes.stream().sorted(ORDER).toList()) {
            placeOnNominatedNode(pods.sample(), snapshot, runner).ifPresentOrElse(placed::add, () -> waiting.add(pods));
        }
        if (waiting.isEmpty()) {
            return new Outcome(placed, List.of());
        }
        Packer packer = Packer.onExistingNodes(snapshot, runner, snapshot.listNodeInfos(), waiting, budget);
        for (int before = -1; before < packer.placed(); ) {
            before = packer.placed();
            for (int i = 0; i < waiting.size(); ) {
                i += packer.waiting(i) > 0 && packer.placeOnExisting(i) ? 0 : 1;
            }
        }
        packer.result().assignments().forEach(placed::add);
        List<Leftover> left = IntStream.range(0, waiting.size())
                .filter(i -> packer.waiting(i) > 0)
                .mapToObj(i -> new Leftover(
                        waiting.get(i).withoutFirst(waiting.get(i).size() - packer.waiting(i)),
                        packer.cursorOnExisting(i).doubt(),
                        packer.cursorOnExisting(i).parkedNodes()))
                .toList();
        return new Outcome(placed, left);
    }

    /** A nominated pod, always a class of its own, has preempted others and waits for them to go. It needs no new node. */
    private static Optional<Assignment> placeOnNominatedNode(
            PodInfo pod, ClusterSnapshot snapshot, SchedulerPluginRunner runner) {
        NodeInfo node = Optional.ofNullable(pod.state().nominatedNode())
                .flatMap(snapshot::getNodeInfo)
                .orElse(null);
        if (node == null) {
            return Optional.empty();
        }
        if (!runner.schedulePod(snapshot, pod, node.name()).fits()) {
            try (Fork fork = snapshot.fork()) {
                node.pods()
                        .filter(other -> other.state().terminating() && other.priority() < pod.priority())
                        .forEach(victim -> snapshot.removePod(victim.key(), node.name()));
                if (!runner.schedulePod(snapshot, pod, node.name()).fits()) {
                    return Optional.empty();
                }
                fork.commit();
            }
        }
        return Optional.of(new Assignment(pod, node.name()));
    }
}
