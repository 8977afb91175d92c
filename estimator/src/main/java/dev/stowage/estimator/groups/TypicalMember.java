package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Taint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Derives a group's templates from its members.
 *
 * <ul>
 *   <li>A template is one real machine. Its labels, size and devices all come from members of one kind.
 *   <li>It has the taints that all members share, less those of a node's life cycle.
 * </ul>
 */
final class TypicalMember {
    private final List<NodeInfo> members;
    private final Cluster cluster;
    private final List<Taint> taints;
    private final SortedMap<String, List<NodeInfo>> zones;

    /** There must be at least one member. */
    TypicalMember(List<NodeInfo> members, LifeCycleTaints lifeCycle, Cluster cluster) {
        this.members = members;
        this.cluster = cluster;
        taints = lifeCycle.lasting(members.get(0).spec().taints()).stream()
                .filter(taint ->
                        members.stream().allMatch(node -> node.spec().taints().contains(taint)))
                .toList();
        zones = preferring(members, node -> node.labels().has(Labels.ZONE)).stream()
                .collect(Collectors.groupingBy(TypicalMember::zoneOf, TreeMap::new, Collectors.toList()));
    }

    /** The most common kind of member, in each zone of the members. */
    List<Blueprint> blueprints() {
        return inEachZone(mostCommon(preferring(members, node -> node.spec().ready()), TypicalMember::kindOf));
    }

    /** Each kind of member, in each zone of the members. */
    List<Blueprint> everyKind() {
        List<NodeInfo> sized =
                preferring(members, node -> node.spec().allocatable().milliCpu() > 0);
        return partition(sized, node -> List.of(kindOf(node), NodeLabels.capacityType(node.labels()::get))).stream()
                .flatMap(kind -> inEachZone(preferring(kind, node -> node.spec().ready())).stream())
                .toList();
    }

    /** Nodes of one instance type differ by a few KiB of memory, and in whether they have shown their devices yet. */
    private static Object kindOf(NodeInfo node) {
        return List.of(
                NodeLabels.instanceType(node.labels()::get)
                        .orElse(Long.toString(
                                Math.round(node.spec().allocatable().memory() / 0x1p30))),
                node.spec().allocatable().milliCpu(),
                Fields.text(node.labels().get(NodeLabels.ARCH)),
                Fields.text(node.labels().get(NodeLabels.OS)));
    }

    private List<Blueprint> inEachZone(List<NodeInfo> kind) {
        // A node shows its GPUs some time after it is ready, so one without any is not typical of those with.
        List<NodeInfo> equipped = preferring(
                preferring(kind, node -> !extended(node).isEmpty()),
                node -> !node.slices().isEmpty());
        List<NodeInfo> typical = mostCommon(
                mostCommon(
                        mostCommon(
                                equipped,
                                node -> List.of(
                                        extended(node),
                                        Math.round(node.spec().allocatable().memory() / 0x1p30))),
                        node -> SliceInfo.layout(node.slices())),
                node -> NodeLabels.capacityType(node.labels()::get));
        NodeInfo model = mostCommon(typical, node -> node.spec().allocatable()).get(0);
        NodeInfo withDrivers = mostCommon(
                        preferring(typical, node -> !node.spec().csiDrivers().isEmpty()),
                        node -> node.spec().csiDrivers())
                .get(0);
        NodeSpec spec = model.spec()
                .withTaints(taints)
                .withCsiDrivers(cluster.state().objects().storage().driversOfNewNodeLike(withDrivers.spec()));
        List<PodInfo> residents = residents(mostCommon(
                        typical,
                        node -> residents(node).stream().map(PodInfo::name).toList())
                .get(0));
        Map<String, Integer> holders = new HashMap<>();
        typical.forEach(node -> node.labels().toMap().keySet().forEach(key -> holders.merge(key, 1, Integer::sum)));
        Predicate<String> isUsual = key -> 2 * holders.getOrDefault(key, 0) > typical.size() || key.equals(Labels.ZONE);
        List<Blueprint> blueprints = new ArrayList<>();
        zones.forEach((zone, neighbours) -> {
            NodeInfo labelled = mostCommon(
                            preferring(typical, node -> zoneOf(node).equals(zone)), node -> labelsOf(node, isUsual))
                    .get(0);
            Labels labels = labelsOf(labelled, isUsual);
            blueprints.add(new Blueprint(
                    spec.plannedCopy(
                            Blueprint.NAME, zoneOf(labelled).equals(zone) ? labels : moved(labels, neighbours.get(0))),
                    model.slices(),
                    residents,
                    Optional.empty()));
        });
        return blueprints;
    }

    /** A label that names the node will name the new one. */
    private Labels labelsOf(NodeInfo node, Predicate<String> isUsual) {
        Map<String, String> labels = node.labels().retain(isUsual).toMap();
        labels.put(Labels.HOSTNAME, Blueprint.NAME);
        labels.replaceAll(
                (key, value) -> value.equals(node.name()) && !key.equals(Labels.ZONE) && !isSharedWithOthers(key, value)
                        ? Blueprint.NAME
                        : value);
        return Labels.of(labels);
    }

    /** A machine's labels in the zone of another node. */
    private static Labels moved(Labels machine, NodeInfo neighbour) {
        String from = machine.get(Labels.ZONE);
        String to = zoneOf(neighbour);
        Map<String, String> labels = machine.toMap();
        labels.keySet().removeIf(TypicalMember::namesPlace);
        labels.replaceAll((key, value) ->
                value.equals(from) && to.equals(neighbour.labels().get(key)) ? to : value);
        labels.putAll(neighbour.labels().retain(TypicalMember::namesPlace).toMap());
        return Labels.of(labels);
    }

    private static boolean namesPlace(String key) {
        return key.contains("zone") || key.contains("subnet") || key.endsWith("region");
    }

    private boolean isSharedWithOthers(String key, String value) {
        // Comparing with the first two members tells a shared value from a name, without a pass over all for each.
        return members.size() > 1
                && value.equals(members.get(0).labels().get(key))
                && value.equals(members.get(1).labels().get(key));
    }

    private static String zoneOf(NodeInfo node) {
        return Fields.text(node.labels().get(Labels.ZONE));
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

    private static Collection<List<NodeInfo>> partition(List<NodeInfo> nodes, Function<NodeInfo, Object> trait) {
        return nodes.stream()
                .collect(Collectors.groupingBy(trait, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** The largest set of nodes that agree on a trait. A tie goes to the smaller nodes, which is the cautious guess. */
    private static List<NodeInfo> mostCommon(List<NodeInfo> nodes, Function<NodeInfo, Object> trait) {
        return partition(nodes, trait).stream()
                .min(Comparator.<List<NodeInfo>>comparingInt(same -> -same.size())
                        .thenComparingLong(
                                same -> same.get(0).spec().allocatable().milliCpu())
                        .thenComparingLong(
                                same -> same.get(0).spec().allocatable().memory()))
                .orElseThrow();
    }
}
