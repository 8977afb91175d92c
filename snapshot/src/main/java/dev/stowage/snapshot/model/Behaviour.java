package dev.stowage.snapshot.model;

import org.jspecify.annotations.Nullable;

/** A way in which versions of Kubernetes differ, with their default feature gates. See {@link KubernetesVersion#has}. */
public enum Behaviour {
    /** A pod's own {@code spec.resources} replace its containers' sums. */
    POD_LEVEL_RESOURCES("1.34.0"),
    /** A sidecar's host ports are taken on the node. */
    SIDECAR_HOST_PORTS("1.34.0"),
    /** A fault: an incoming pod's namespace selector matches every namespace if it matches one without labels. */
    NEGATED_NAMESPACE_SELECTORS_MATCH_ALL("1.34.0", "1.37.0"),
    /** TaintToleration's reason does not name the taint. */
    UNNAMED_TAINTS("1.34.2"),
    /** NodeResourcesBalancedAllocation scores the change in a node's balance, rather than the balance after the pod. */
    BALANCE_SCORED_BY_CHANGE("1.36.0"),
    /** ImageLocality counts the images of image volumes. */
    IMAGE_VOLUME_LOCALITY("1.36.0"),
    /** The NodeDeclaredFeatures plugin runs. */
    NODE_DECLARED_FEATURES("1.36.0"),
    /** Devices can have taints. */
    DEVICE_TAINTS("1.36.0"),
    /** Devices can draw on their pool's shared counters. */
    PARTITIONABLE_DEVICES("1.36.0"),
    /** Several claims can share a device's capacity. */
    CONSUMABLE_CAPACITY("1.36.0"),
    /** A DeviceClass can back an extended resource. */
    DEVICE_EXTENDED_RESOURCES("1.36.0"),
    /** A partition that the allocator passes over gives its counters back. */
    COUNTERS_GIVEN_BACK("1.36.3"),
    /** {@code distinctAttribute} compares all picked devices, rather than the latest of each request. */
    DISTINCT_AMONG_ALL_DEVICES("1.37.0"),
    /** DeviceTaintRules taint devices. */
    DEVICE_TAINT_RULES("1.37.0"),
    /** A CSIDriver's {@code preventPodSchedulingIfMissing} holds. */
    REQUIRED_CSI_DRIVERS("1.37.0"),
    /** VolumeBinding prefers the nodes with the most room for a pod's new volumes. */
    STORAGE_CAPACITY_SCORING("1.37.0"),
    /** A StatefulSet's rolling update follows its {@code maxUnavailable}, rather than replace one pod at a time. */
    STATEFUL_SET_MAX_UNAVAILABLE("1.37.0"),
    /** A pod that is being resized holds the largest of its sums, rather than the sum of each container's largest. */
    RESIZE_BY_LARGEST_SUM("1.37.0");

    /** The first version with this behaviour. */
    final String since;

    /** The first later version without it. */
    final @Nullable String until;

    Behaviour(String since) {
        this(since, null);
    }

    Behaviour(String since, @Nullable String until) {
        this.since = since;
        this.until = until;
    }
}
