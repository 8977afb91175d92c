package dev.stowage.estimator.drain;

import io.vavr.collection.Vector;

/** What a {@link Drainer} was configured with. */
record DrainPolicy(Vector<Drainer.Evictable> allowed, int minReplicas, int priorityCutoff, double threshold) {
    boolean protects(Drainer.Evictable pods) {
        return !allowed.contains(pods);
    }
}
