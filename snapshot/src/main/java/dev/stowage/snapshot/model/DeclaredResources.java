package dev.stowage.snapshot.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a pod's spec declares, container by container. Admission reads this; scheduling reads only the totals.
 *
 * @param containers the init containers in their order, and the main ones
 * @param podLevel the requests of the pod as a whole, which replace its containers'
 * @param hasDeadline whether it has {@code activeDeadlineSeconds}, by which a quota may select it
 */
public record DeclaredResources(
        List<Container> containers,
        Map<String, Quantity> podLevel,
        Map<String, Quantity> podLimits,
        Map<String, Quantity> overhead,
        String priorityClass,
        boolean hasDeadline) {
    /** One container's share. */
    public record Container(String name, Role role, Map<String, Quantity> requests, Map<String, Quantity> limits) {}

    /** Sidecars are init containers that keep running. */
    public enum Role {
        MAIN,
        SIDECAR,
        INIT
    }

    public Optional<Container> container(String name) {
        return containers.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    public DeclaredResources with(
            List<Container> newContainers, Map<String, Quantity> newPodLevel, Map<String, Quantity> newOverhead) {
        return new DeclaredResources(newContainers, newPodLevel, podLimits, newOverhead, priorityClass, hasDeadline);
    }
}
