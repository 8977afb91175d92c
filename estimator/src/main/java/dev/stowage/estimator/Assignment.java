package dev.stowage.estimator;

import dev.stowage.snapshot.model.PodInfo;

/** A pod and the node that it goes to. */
public record Assignment(PodInfo pod, String node) {}
