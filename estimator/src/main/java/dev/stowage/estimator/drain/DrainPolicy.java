package dev.stowage.estimator.drain;

import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** What a {@link Drainer} was configured with. */
record DrainPolicy(
        Vector<Drainer.Evictable> allowed,
        int minReplicas,
        int priorityCutoff,
        double threshold,
        Vector<PodInfo> disrupted) {
    boolean protects(Drainer.Evictable pods) {
        return !allowed.contains(pods);
    }
}
