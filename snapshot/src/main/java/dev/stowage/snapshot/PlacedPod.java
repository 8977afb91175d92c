package dev.stowage.snapshot;

import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;

/** An entry of the pod journal. */
record PlacedPod(PodInfo pod, NodeSpec node) {}
