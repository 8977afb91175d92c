package dev.stowage.simulator.explain;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Comparator;
import java.util.Optional;

/**
 * One pod, judged alone against every node.
 *
 * @param rejected each node under the first plugin that objects to it, in the scheduler's order of plugins
 * @param message the first sentence of the scheduler's FailedScheduling event; empty if the pod fits
 * @param preempts what the scheduler would evict to make room for a pod that fits nowhere
 */
public record PodExplanation(
        PodInfo pod,
        Vector<String> fits,
        Vector<Rejection> rejected,
        Optional<String> message,
        Optional<Displaced> preempts) {
    /** The pods of lower priority that leave a node for this one. */
    public record Displaced(String node, Vector<PodInfo> victims) {}

    /** Whether the scheduler would bind the pod, at once or after preempting. */
    public boolean hasPlace() {
        return !fits.isEmpty() || preempts.isPresent();
    }

    /** A plugin's error, which stops the scheduler; or else the nodes that passed the most plugins and have the fewest reasons. */
    public Optional<Rejection> closest() {
        return rejected.find(Rejection::error)
                .orElse(() -> rejected.filter(
                                each -> each.plugin().equals(rejected.last().plugin()))
                        .minBy(Comparator.<Rejection>comparingInt(
                                        each -> each.reasons().size())
                                .thenComparingInt(each -> -each.nodes().size())))
                .toJavaOptional();
    }

    PodExplanation about(PodInfo classmate) {
        return new PodExplanation(classmate, fits, rejected, message, preempts);
    }

    PodExplanation preempting(Optional<Displaced> displaced) {
        return new PodExplanation(pod, fits, rejected, message, displaced);
    }
}
