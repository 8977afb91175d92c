package dev.stowage.estimator.plan;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeTemplate;
import dev.stowage.estimator.internal.Accelerators;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import dev.stowage.snapshot.model.Resources;
import dev.stowage.snapshot.model.Taint;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lets the members that are still starting stand as what they will be, so that no node is bought twice. */
public final class UpcomingNodes {
    private static final List<String> STARTUP_TAINTS = List.of(
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/network-unavailable",
            "node.cloudprovider.kubernetes.io/uninitialized",
            "node.cluster.x-k8s.io/uninitialized",
            "startup-taint.cluster-autoscaler.kubernetes.io/",
            "ignore-taint.cluster-autoscaler.kubernetes.io/",
            "karpenter.sh/unregistered",
            "readiness.k8s.io/",
            "node.gardener.cloud/critical-components-not-ready");
    private static final List<String> PARTING_TAINTS = List.of(
            "node.kubernetes.io/unreachable",
            "node.kubernetes.io/out-of-service",
            "node.cloudprovider.kubernetes.io/shutdown",
            "ToBeDeletedByClusterAutoscaler",
            "karpenter.sh/disrupt");
    private static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";

    private UpcomingNodes() {}

    /** Changes the snapshot, and returns the names of the nodes that it changed. */
    public static Vector<String> countAsTemplates(
            ClusterSnapshot snapshot, Seq<NodeGroup> groups, Collection<PodInfo> pending) {
        List<PodInfo> pendingDaemons =
                pending.stream().filter(PodInfo::isDaemon).toList();
        SortedSet<String> upcoming = new TreeSet<>();
        for (NodeGroup group : groups) {
            for (String member : group.members()) {
                snapshot.getNodeInfo(member).ifPresent(node -> {
                    NodeTemplate template = templateFor(node, group);
                    if (isOnItsWay(node, template) && upcoming.add(member)) {
                        complete(node, template, snapshot);
                        addMissingDaemons(node.name(), template, pendingDaemons, snapshot);
                    }
                });
            }
        }
        return Vector.ofAll(upcoming);
    }

    private static NodeTemplate templateFor(NodeInfo node, NodeGroup group) {
        Optional<String> zone = Optional.ofNullable(node.labels().get(Labels.ZONE));
        return group.templates()
                .find(template -> template.zone().equals(zone))
                .getOrElse(group.templates().head());
    }

    private static boolean isOnItsWay(NodeInfo node, NodeTemplate template) {
        NodeSpec spec = node.spec();
        if (spec.unschedulable()
                || spec.taints().stream()
                        .anyMatch(taint -> PARTING_TAINTS.stream().anyMatch(taint.key()::startsWith))) {
            return false;
        }
        if (!spec.ready()) {
            // One that has run a workload is not starting but failing.
            return !node.pods()
                    .exists(pod ->
                            !pod.isDaemon() && !pod.isMirror() && pod.state().phase() == PodState.Phase.RUNNING);
        }
        return spec.taints().stream()
                        .anyMatch(taint ->
                                isStartup(taint) && !template.spec().taints().contains(taint))
                || (isSameMachine(spec, template.spec()) && lacksDevices(node, template));
    }

    private static boolean isStartup(Taint taint) {
        return taint.key().endsWith("/agent-not-ready")
                || STARTUP_TAINTS.stream().anyMatch(taint.key()::startsWith);
    }

    /** A pool may mix machines, and one of another type will never have the template's devices. */
    private static boolean isSameMachine(NodeSpec node, NodeSpec template) {
        String type = node.labels().get(INSTANCE_TYPE);
        if (type != null && template.labels().has(INSTANCE_TYPE)) {
            return type.equals(template.labels().get(INSTANCE_TYPE));
        }
        long cpu = node.allocatable().milliCpu();
        return cpu == 0 || Math.abs(cpu - template.allocatable().milliCpu()) <= cpu / 10;
    }

    private static boolean lacksDevices(NodeInfo node, NodeTemplate template) {
        Resources promised = template.spec().allocatable();
        return IntStream.range(0, promised.size())
                        .anyMatch(i -> promised.amountAt(i) > 0
                                && node.spec().allocatable().amountAt(promised, i) == 0
                                && Accelerators.isOne(promised.nameAt(i)))
                || template.slices().stream().anyMatch(slice -> lacksDriver(node, slice));
    }

    private static boolean lacksDriver(NodeInfo node, SliceInfo slice) {
        return node.slices().stream().noneMatch(own -> own.driver().equals(slice.driver()));
    }

    private static void complete(NodeInfo node, NodeTemplate template, ClusterSnapshot snapshot) {
        NodeSpec own = node.spec();
        NodeInfo fresh = template.emptyNode(own.name());
        boolean sameMachine = isSameMachine(own, template.spec());
        Map<String, String> labels = new HashMap<>(fresh.labels().toMap());
        labels.putAll(own.labels().toMap());
        snapshot.updateNode(new NodeSpec(
                own.name(),
                sameMachine ? Labels.of(labels) : own.labels(),
                own.annotations(),
                Stream.concat(
                                fresh.spec().taints().stream(),
                                own.taints().stream().filter(taint -> !isStartup(taint)))
                        .distinct()
                        .toList(),
                false,
                true,
                sameMachine ? fresh.spec().allocatable() : own.allocatable(),
                own.capacity(),
                own.features().isEmpty() ? fresh.spec().features() : own.features(),
                own.images(),
                own.csiDrivers().isEmpty() ? fresh.spec().csiDrivers() : own.csiDrivers(),
                own.createdAt(),
                own.kubeletVersion(),
                own.planned()));
        fresh.slices().stream()
                .filter(slice -> sameMachine && lacksDriver(node, slice))
                .forEach(snapshot::putSlice);
    }

    private static void addMissingDaemons(
            String name, NodeTemplate template, List<PodInfo> pendingDaemons, ClusterSnapshot snapshot) {
        NodeInfo node = snapshot.nodeInfo(name);
        Seq<PodInfo> known = node.pods()
                .prependAll(pendingDaemons.stream()
                        .filter(pod -> pod.shape().nodeRules().selects(node.spec()))
                        .toList());
        for (PodInfo daemon : template.daemons()) {
            boolean isKnown = known.exists(pod -> pod.namespace().equals(daemon.namespace())
                    && (daemon.isDaemon()
                            ? pod.workload().equals(daemon.workload())
                            : pod.isMirror() && pod.name().startsWith(daemon.name())));
            if (!isKnown) {
                snapshot.forceAddPod(daemon.replacement(daemon.name() + "-" + name), name);
            }
        }
    }
}
