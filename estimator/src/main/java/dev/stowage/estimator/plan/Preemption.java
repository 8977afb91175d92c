package dev.stowage.estimator.plan;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** A pod that the scheduler makes room for on a node, by evicting pods of lower priority. */
public record Preemption(PodInfo pod, String node, Vector<PodInfo> victims) {}
