package dev.stowage.controller.autoscaler;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** An Event for a pending pod, under the Cluster Autoscaler's reasons. */
record Notice(ObjectKey pod, String reason, String message) {
    private static final String NO_NODE = "NotTriggerScaleUp";

    static Notice of(PodInfo pod, ScaleUp scaleUp) {
        return new Notice(
                pod.key(),
                "TriggeredScaleUp",
                "adding " + Phrases.count(scaleUp.nodes(), "node") + " to group "
                        + scaleUp.group().name());
    }

    /** A DaemonSet's pod is for one node, and never asks for another. */
    static Vector<Notice> of(Unplaced entry) {
        String message = "no node is added: "
                + entry.reasons().appendAll(entry.details()).mkString("; ");
        return entry.pods().filter(pod -> !pod.isDaemon()).map(pod -> new Notice(pod.key(), NO_NODE, message));
    }

    static Notice of(NotEvaluated entry) {
        return new Notice(entry.pod().key(), NO_NODE, "not evaluated: " + entry.reason());
    }
}
