package dev.stowage.estimator.internal.machines;

import dev.stowage.snapshot.model.Taint;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells the taints that a node has only for a while from those that a new node keeps. The keys are those that a user adds. */
public record LifeCycleTaints(Set<String> startupKeys, Set<String> statusKeys) {
    public static final LifeCycleTaints KNOWN = new LifeCycleTaints(Set.of(), Set.of());

    private static final Set<String> STARTUP = Set.of(
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/network-unavailable",
            "node.cloudprovider.kubernetes.io/uninitialized",
            "node.cluster.x-k8s.io/uninitialized",
            "karpenter.sh/unregistered",
            "node.gardener.cloud/critical-components-not-ready",
            "node.machine.sapcloud.io/instance-not-ready",
            "node.cilium.io/agent-not-ready",
            "cni.istio.io/not-ready",
            "ebs.csi.aws.com/agent-not-ready",
            "efs.csi.aws.com/agent-not-ready",
            "fsx.csi.aws.com/agent-not-ready",
            "s3.csi.aws.com/agent-not-ready",
            "disk.csi.azure.com/agent-not-ready");
    private static final List<String> STARTUP_PREFIXES = List.of(
            "startup-taint.cluster-autoscaler.kubernetes.io/",
            "ignore-taint.cluster-autoscaler.kubernetes.io/",
            "readiness.k8s.io/");

    private static final Set<String> LEAVING = Set.of(
            "node.kubernetes.io/unreachable",
            "node.kubernetes.io/out-of-service",
            "node.cloudprovider.kubernetes.io/shutdown",
            "ToBeDeletedByClusterAutoscaler",
            "karpenter.sh/disrupted",
            "karpenter.sh/disruption",
            "cloud.google.com/impending-node-termination",
            "NodeWithImpairedVolumes",
            "medik8s.io/remediation",
            "medik8s.io/drain",
            "remediator.aks.microsoft.com/unschedulable",
            "remediator.kubernetes.azure.com/unschedulable");

    private static final String AWS_NOTICE_PREFIX = "aws-node-termination-handler/";

    private static final Set<String> STATUS = Set.of(
            "node.kubernetes.io/unschedulable",
            "node.kubernetes.io/memory-pressure",
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/pid-pressure",
            "DeletionCandidateOfClusterAutoscaler",
            "UpdateInProgress",
            "weave.works/kured-node-reboot",
            "node.cluster.x-k8s.io/outdated-revision",
            "deployment.machine.sapcloud.io/prefer-no-schedule");
    private static final String STATUS_PREFIX = "status-taint.cluster-autoscaler.kubernetes.io/";

    /** What EKS puts on the old nodes of a managed group while it upgrades them. */
    private static final Taint EKS_UPGRADE =
            new Taint("eks.amazonaws.com/nodegroup", "unschedulable", Taint.NO_SCHEDULE);

    public LifeCycleTaints withStartup(Collection<String> keys) {
        return new LifeCycleTaints(union(startupKeys, keys), statusKeys);
    }

    public LifeCycleTaints withStatus(Collection<String> keys) {
        return new LifeCycleTaints(startupKeys, union(statusKeys, keys));
    }

    private static Set<String> union(Set<String> some, Collection<String> more) {
        Set<String> all = new HashSet<>(some);
        all.addAll(more);
        return Set.copyOf(all);
    }

    /** Whether the taint is lifted once the node has started. */
    public boolean isStartup(Taint taint) {
        return STARTUP.contains(taint.key())
                || startupKeys.contains(taint.key())
                || STARTUP_PREFIXES.stream().anyMatch(taint.key()::startsWith);
    }

    /** Whether the taint says that the node is lost, or about to go. */
    public static boolean isLeaving(Taint taint) {
        return LEAVING.contains(taint.key()) || taint.key().startsWith(AWS_NOTICE_PREFIX) || taint.equals(EKS_UPGRADE);
    }

    /** The taints that a new node would have too, once it has started. */
    public List<Taint> lasting(List<Taint> taints) {
        return taints.stream()
                .filter(taint -> !isStartup(taint)
                        && !isLeaving(taint)
                        && !STATUS.contains(taint.key())
                        && !statusKeys.contains(taint.key())
                        && !taint.key().startsWith(STATUS_PREFIX))
                .toList();
    }
}
