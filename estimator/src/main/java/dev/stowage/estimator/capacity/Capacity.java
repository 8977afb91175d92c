package dev.stowage.estimator.capacity;

import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * How many more pods like one fit the nodes that exist.
 *
 * @param next the first pod that found no node
 * @param podsPerCopy how many pods one copy of the workload runs at once
 * @param nodes the nodes that take any, by name
 * @param limits what the nodes say to the next pod; first what stops the most nodes that took some. If a quota or
 *     another rule of admission refuses the pod, only that, with no nodes
 * @param notEvaluated present if there is no answer for the next pod, so that the count is only a minimum
 */
public record Capacity(
        PodInfo next,
        int podsPerCopy,
        Vector<Share> nodes,
        Vector<Rejection> limits,
        Optional<NotEvaluated> notEvaluated,
        Vector<String> warnings) {
    /** How many of the pods one node takes. */
    public record Share(String node, int pods) {}

    public int pods() {
        return nodes.map(Share::pods).sum().intValue();
    }

    /** Whole copies of the workload. */
    public int copies() {
        return pods() / podsPerCopy;
    }
}
