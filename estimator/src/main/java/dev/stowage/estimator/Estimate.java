package dev.stowage.estimator;

import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * The answer to "how many nodes of each group would fit the pending pods?".
 *
 * @param fitOnExisting the pods that need no new node, in the order in which they were placed
 * @param gated the pods that a scheduling gate holds back, which ask for no node
 * @param notEvaluated the pods for which there is no answer in any group
 */
public record Estimate(
        Vector<Assignment> fitOnExisting,
        Vector<GroupEstimate> groups,
        Vector<PodInfo> gated,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {
    public Optional<GroupEstimate> group(String name) {
        return groups.find(estimate -> estimate.group().name().equals(name)).toJavaOptional();
    }
}
