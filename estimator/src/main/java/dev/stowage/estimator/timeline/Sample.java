package dev.stowage.estimator.timeline;

import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** How many nodes were ready and on their way, and how many pods waited, from one time until the next sample. Immutable. */
public record Sample(Duration at, int nodes, int startingNodes, int waitingPods) {
    /** For any of a run's nodes and pods: one sample at zero, and one for each later time at which a count changed. */
    public static Vector<Sample> series(Vector<NodeHistory> nodes, Vector<PodHistory> pods) {
        SortedMap<Duration, Sample> steps = new TreeMap<>();
        Consumer<Sample> add = step -> steps.merge(step.at, step, Sample::plus);
        add.accept(new Sample(Duration.ZERO, 0, 0, 0));
        for (NodeHistory node : nodes) {
            add.accept(new Sample(node.createdAt(), 0, 1, 0));
            node.readyAt().ifPresent(time -> add.accept(new Sample(time, 1, -1, 0)));
            node.removedAt()
                    .ifPresent(time -> add.accept(
                            node.readyAt().isPresent() ? new Sample(time, -1, 0, 0) : new Sample(time, 0, -1, 0)));
        }
        for (PodHistory pod : pods) {
            add.accept(new Sample(pod.pendingFrom(), 0, 0, 1));
            if (pod.outcome() != PodHistory.Outcome.WAITING) {
                add.accept(new Sample(pod.pendingUntil(), 0, 0, -1));
            }
        }
        return Vector.ofAll(steps.values())
                .filter(step -> step.at.isZero() || !step.equals(new Sample(step.at, 0, 0, 0)))
                .scanLeft(new Sample(Duration.ZERO, 0, 0, 0), Sample::plus)
                .tail();
    }

    private Sample plus(Sample step) {
        return new Sample(
                step.at, nodes + step.nodes, startingNodes + step.startingNodes, waitingPods + step.waitingPods);
    }
}
