package dev.stowage.simulator.explain;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * One pod, judged alone against every node.
 *
 * @param rejected each node under the first plugin that objects to it, in the scheduler's order of plugins
 * @param message the first sentence of the scheduler's FailedScheduling event; empty if the pod fits
 */
public record PodExplanation(PodInfo pod, Vector<String> fits, Vector<Rejection> rejected, Optional<String> message) {}
