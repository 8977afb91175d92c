package dev.stowage.estimator.groups;

import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Derives a group's templates from what most of its members look like. */
final class TypicalMember {
    private static final List<String> LIFE_CYCLE_TAINTS = List.of(
            "node.kubernetes.io/",
            "node.cloudprovider.kubernetes.io/",
            "node.cluster.x-k8s.io/uninitialized",
            "ToBeDeletedByClusterAutoscaler",
            "DeletionCandidateOfClusterAutoscaler",
            "ignore-taint.cluster-autoscaler.kubernetes.io/",
            "startup-taint.cluster-autoscaler.kubernetes.io/",
            "status-taint.cluster-autoscaler.kubernetes.io/",
            "karpenter.sh/disrupt",
            "karpenter.sh/unregistered",
            "cloud.google.com/impending-node-termination",
            "aws-node-termination-handler/",
            "readiness.k8s.io/",
            "node.gardener.cloud/critical-components-not-ready");

    private final List<NodeInfo> members;

    /** The members of the most common size. */
    private final List<NodeInfo> typical;

    /** There must be at least one member. */
    TypicalMember(List<NodeInfo> members) {
        this.members = members;
        List<NodeInfo> sameCpu = mostCommon(
                preferring(members, node -> node.spec().ready()),
                node -> node.spec().allocatable().milliCpu());
        // A node shows its GPUs some time after it is ready, so one without any is not typical of those with.
        List<NodeInfo> equipped = preferring(
                preferring(sameCpu, node -> !extended(node).isEmpty()),
                node -> !node.slices().isEmpty());
        // Nodes of one instance type differ by a few KiB of memory, so the exact amount is the last thing compared.
        List<NodeInfo> sameSize = mostCommon(
                equipped,
                node -> List.of(
                        extended(node), Math.round(node.spec().allocatable().memory() / 0x1p30)));
        typical = mostCommon(sameSize, node -> SliceInfo.layout(node.slices()));
    }

    static boolean isLifeCycle(Taint taint) {
        return taint.key().endsWith("/agent-not-ready")
                || LIFE_CYCLE_TAINTS.stream().anyMatch(taint.key()::startsWith);
    }

    /** One for each zone of the members. */
    List<Blueprint> blueprints() {
        NodeInfo model = mostCommon(typical, node -> node.spec().allocatable()).get(0);
        List<Taint> taints = model.spec().taints().stream()
                .filter(taint -> !isLifeCycle(taint)
                        && members.stream()
                                .allMatch(node -> node.spec().taints().contains(taint)))
                .toList();
        Map<String, NodeCsiDriver> drivers = mostCommon(
                        preferring(typical, node -> !node.spec().csiDrivers().isEmpty()),
                        node -> node.spec().csiDrivers())
                .get(0)
                .spec()
                .csiDrivers();
        List<PodInfo> residents =
                mostCommon(
                                typical,
                                node -> residents(node).stream()
                                        .map(PodInfo::name)
                                        .toList())
                        .stream()
                        .limit(1)
                        .flatMap(node -> residents(node).stream())
                        .toList();
        Counts<String> keys = new Counts<>();
        members.forEach(node -> node.labels().toMap().keySet().forEach(key -> keys.add(key, 1)));
        Set<String> usual = keys.keys().stream()
                .filter(key -> 2 * keys.of(key) > members.size())
                .collect(Collectors.toSet());
        Map<String, List<NodeInfo>> zones = preferring(
                        members, node -> node.labels().has(Labels.ZONE))
                .stream()
                .collect(Collectors.groupingBy(
                        node -> Fields.text(node.labels().get(Labels.ZONE)), TreeMap::new, Collectors.toList()));
        return zones.values().stream()
                .map(inZone -> new Blueprint(
                        model.spec()
                                .plannedCopy(Blueprint.NAME, labels(inZone, usual, model))
                                .withTaints(taints)
                                .withCsiDrivers(drivers),
                        model.slices(),
                        residents))
                .toList();
    }

    /** For each key that most members have, its most common value in the zone. A label that names the node will name the new one. */
    private Labels labels(List<NodeInfo> inZone, Set<String> keys, NodeInfo model) {
        Set<NodeInfo> ofTypicalSize = new HashSet<>(typical);
        List<NodeInfo> sample = preferring(inZone, ofTypicalSize::contains);
        Map<String, String> labels = new HashMap<>();
        for (String key : keys) {
            List<NodeInfo> holders =
                    key.endsWith("/instance-type") && model.labels().has(key)
                            ? List.of(model)
                            : preferring(sample, node -> node.labels().has(key));
            NodeInfo holder = mostCommon(
                            holders, node -> Fields.text(node.labels().get(key)))
                    .get(0);
            String value = holder.labels().get(key);
            if (value != null) {
                labels.put(
                        key,
                        value.equals(holder.name()) && !key.equals(Labels.ZONE) && !isSharedWithOthers(key, value)
                                ? Blueprint.NAME
                                : value);
            }
        }
        labels.put(Labels.HOSTNAME, Blueprint.NAME);
        return Labels.of(labels);
    }

    private boolean isSharedWithOthers(String key, String value) {
        return members.stream()
                        .filter(node -> value.equals(node.labels().get(key)))
                        .limit(2)
                        .count()
                > 1;
    }

    /** The node's static and DaemonSet pods, each named as its copies' names should start, and pinned to no node. */
    private static List<PodInfo> residents(NodeInfo node) {
        return node.pods()
                .filter(pod ->
                        (pod.isMirror() || pod.isDaemon()) && !pod.state().terminating())
                .map(pod -> pod.replacement(
                                pod.isDaemon()
                                        ? pod.workload().name()
                                        : pod.name().replace("-" + node.name(), ""))
                        .withShape(pod.shape()
                                .withNodeRules(pod.shape().nodeRules().requiring(null))))
                .distinctBy(PodInfo::key)
                .sortBy(PodInfo::key)
                .toJavaList();
    }

    private static SortedMap<String, Long> extended(NodeInfo node) {
        SortedMap<String, Long> resources = node.spec().allocatable().toMap();
        resources.keySet().removeIf(name -> !name.contains("/"));
        return resources;
    }

    /** The nodes that pass the test, or all if none does. */
    private static List<NodeInfo> preferring(List<NodeInfo> nodes, Predicate<NodeInfo> test) {
        List<NodeInfo> passing = nodes.stream().filter(test).toList();
        return passing.isEmpty() ? nodes : passing;
    }

    /** The largest set of nodes that agree on a trait. A tie goes to the smaller nodes, which is the cautious guess. */
    private static List<NodeInfo> mostCommon(List<NodeInfo> nodes, Function<NodeInfo, Object> trait) {
        return nodes.stream()
                .collect(Collectors.groupingBy(trait, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .min(Comparator.<List<NodeInfo>>comparingInt(same -> -same.size())
                        .thenComparingLong(
                                same -> same.get(0).spec().allocatable().milliCpu())
                        .thenComparingLong(
                                same -> same.get(0).spec().allocatable().memory()))
                .orElseThrow();
    }
}
