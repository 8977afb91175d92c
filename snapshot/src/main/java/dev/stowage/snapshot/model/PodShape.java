package dev.stowage.snapshot.model;

import java.util.List;

/**
 * What the replicas of a workload have in common: the parts of a pod's spec that scheduling reads.
 *
 * @param requests the pod's total, with its overhead and one of {@code pods}
 * @param nonZeroRequests the total that scoring uses, in which a container without a request counts as a small one
 * @param preempts false when the preemption policy is {@code Never}
 * @param localVolumes the names of the volumes whose data is lost when the pod moves
 * @param nodeFeatures the features that the pod's node must declare
 * @param unsupported the scheduling features in the spec that Stowage lacks
 */
public record PodShape(
        Resources requests,
        Resources nonZeroRequests,
        NodeRules nodeRules,
        PodRules podRules,
        List<HostPort> hostPorts,
        int priority,
        boolean preempts,
        String schedulerName,
        List<String> images,
        List<String> localVolumes,
        List<String> nodeFeatures,
        List<String> unsupported,
        DeclaredResources declared) {
    public static final String DEFAULT_SCHEDULER = "default-scheduler";

    /** This shape with the priority and preemption policy of a PriorityClass. */
    public PodShape withPriority(int value, String preemptionPolicy) {
        return new PodShape(
                requests,
                nonZeroRequests,
                nodeRules,
                podRules,
                hostPorts,
                value,
                !preemptionPolicy.equals("Never"),
                schedulerName,
                images,
                localVolumes,
                nodeFeatures,
                unsupported,
                declared);
    }

    public PodShape withPodRules(PodRules rules) {
        return new PodShape(
                requests,
                nonZeroRequests,
                nodeRules,
                rules,
                hostPorts,
                priority,
                preempts,
                schedulerName,
                images,
                localVolumes,
                nodeFeatures,
                unsupported,
                declared);
    }

    public PodShape withNodeRules(NodeRules rules) {
        return new PodShape(
                requests,
                nonZeroRequests,
                rules,
                podRules,
                hostPorts,
                priority,
                preempts,
                schedulerName,
                images,
                localVolumes,
                nodeFeatures,
                unsupported,
                declared);
    }

    /** This shape with other containers, and their totals. */
    public PodShape withResources(DeclaredResources changed, Resources total, Resources nonZero) {
        return new PodShape(
                total,
                nonZero,
                nodeRules,
                podRules,
                hostPorts,
                priority,
                preempts,
                schedulerName,
                images,
                localVolumes,
                nodeFeatures,
                unsupported,
                changed);
    }
}
