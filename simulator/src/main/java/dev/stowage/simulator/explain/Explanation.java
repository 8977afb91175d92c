package dev.stowage.simulator.explain;

import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/**
 * The answer to "why is each pod pending?".
 *
 * @param suspendedJobs they wait too, but have no pod to judge
 */
public record Explanation(
        Vector<PodExplanation> pods,
        Vector<PodInfo> gated,
        Vector<ObjectKey> suspendedJobs,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {}
