package dev.stowage.simulator.explain;

import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** The answer to "why is each pod pending?". */
public record Explanation(
        Vector<PodExplanation> pods,
        Vector<PodInfo> gated,
        Vector<NotEvaluated> notEvaluated,
        Vector<String> warnings) {}
