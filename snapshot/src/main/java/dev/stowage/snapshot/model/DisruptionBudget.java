package dev.stowage.snapshot.model;

/**
 * A PodDisruptionBudget with its status.
 *
 * @param alwaysEvictsUnhealthy whether its {@code unhealthyPodEvictionPolicy} is {@code AlwaysAllow}
 */
public record DisruptionBudget(
        ObjectKey key,
        Selector selector,
        int disruptionsAllowed,
        int currentHealthy,
        int desiredHealthy,
        boolean alwaysEvictsUnhealthy) {
    public boolean selects(PodInfo pod) {
        return pod.namespace().equals(key.namespace()) && selector.matches(pod.labels());
    }
}
