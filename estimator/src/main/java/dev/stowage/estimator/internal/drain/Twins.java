package dev.stowage.estimator.internal.drain;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodShape;

/** Replicas that can take each other's places: a node takes either all of them or none. */
public final class Twins {
    private record Kind(String namespace, Labels labels, PodShape shape) {}

    private Twins() {}

    /** Equal for twins. A pod with a volume or a claim has none, and nor has one without labels. */
    public static Object kindOf(PodInfo pod) {
        return pod.volumes().isEmpty()
                        && pod.claims().isEmpty()
                        && !pod.labels().isEmpty()
                ? new Kind(pod.namespace(), pod.labels(), pod.shape())
                : pod.key();
    }
}
