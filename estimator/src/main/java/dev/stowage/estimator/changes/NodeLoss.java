package dev.stowage.estimator.changes;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.DisruptionBudget;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Map;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A cluster that has lost some nodes at once. Ask any question of {@link #after()}. Immutable.
 *
 * <ul>
 *   <li>A zone is down if a selector names a zone label and leaves no node in it. No node is added there.
 *   <li>The Nodes of such a zone stay registered, as in a real outage, so the zone still counts in every spread. All other
 *       lost Nodes are deleted.
 *   <li>Each pod of a lost node is {@link #recreated()}, {@link #stuck()} or {@link #lost()}. DaemonSet, static and
 *       terminating pods end with their node, and are none of these.
 * </ul>
 */
public final class NodeLoss {
    /**
     * A workload that had pods on the lost nodes.
     *
     * @param before how many of its pods had a node
     * @param surviving how many of those are on other nodes
     * @param budget the first that selects its pods, as it stands after the loss
     */
    public record Affected(WorkloadName workload, int before, int surviving, Optional<DisruptionBudget> budget) {}

    private final Cluster before;
    private final Cluster after;
    private final Vector<String> nodes;
    private final Vector<String> zones;
    private final Vector<String> unreachable;
    private final Vector<PodInfo> pods;
    private final Vector<PodInfo> stuck;
    private final Vector<PodInfo> recreated;

    private NodeLoss(Cluster cluster, List<String> selectors, boolean keepsNodes) {
        ClusterSnapshot snapshot = cluster.snapshot();
        before = cluster;
        nodes = matching(Vector.ofAll(selectors), cluster);
        Set<String> names = nodes.toJavaSet();
        Vector<NodeInfo> gone = nodes.map(snapshot::nodeInfo);
        Vector<NodeInfo> survivors =
                Vector.ofAll(snapshot.listNodeInfos()).filter(node -> !names.contains(node.name()));
        zones = matching(Vector.ofAll(selectors).filter(selector -> selector.contains("/zone")), cluster)
                .map(snapshot::nodeInfo)
                .flatMap(NodeLoss::zoneOf)
                .distinct()
                .sorted()
                .removeAll(survivors.flatMap(NodeLoss::zoneOf));
        Vector<NodeInfo> registered =
                gone.filter(node -> keepsNodes && zoneOf(node).exists(zones::contains));
        unreachable = registered.map(NodeInfo::name);
        pods = gone.flatMap(NodeInfo::pods).filter(NodeLoss::isReplica).sortBy(PodInfo::key);
        stuck = registered
                .flatMap(NodeInfo::pods)
                .filter(pod -> isReplica(pod)
                        && UnreachableNodes.holds(
                                pod, survivors, snapshot.objects().storage()))
                .sortBy(PodInfo::key);
        Set<PodInfo> held = stuck.toJavaSet();
        recreated = pods.filter(pod -> pod.owner() != null && !held.contains(pod));

        nodes.removeAll(unreachable).forEach(snapshot::removeNodeInfo);
        registered.forEach(node -> UnreachableNodes.cutOff(node, held, snapshot));
        List<PodInfo> waiting =
                new ArrayList<>(recreated.map(cluster::replacementOf).asJava());
        for (PodInfo pod : Vector.ofAll(cluster.pendingPods()).appendAll(cluster.gatedPods())) {
            if (names.contains(pod.state().nominatedNode())) {
                snapshot.update(objects -> objects.withoutNomination(pod));
                waiting.add(pod.withState(pod.state().withNominatedNode(null)));
            } else if (!isDaemonFor(gone, pod)) {
                waiting.add(pod);
            }
        }
        after = cluster.withState(snapshot.freeze(), waiting);
    }

    /**
     * Loses the nodes that match any of the selectors, which are in kubectl's syntax.
     *
     * @throws dev.stowage.snapshot.model.InputException for one that is no selector, or matches no node
     */
    public static NodeLoss of(Cluster cluster, List<String> selectors) {
        return new NodeLoss(cluster, selectors, true);
    }

    /** The same, once the Nodes of a zone that is down have been deleted too. */
    public static NodeLoss afterDeletion(Cluster cluster, List<String> selectors) {
        return new NodeLoss(cluster, selectors, false);
    }

    private static Vector<String> matching(Vector<String> selectors, Cluster cluster) {
        return selectors
                .flatMap(selector -> NodeSelection.matching(selector, cluster))
                .distinct()
                .sorted();
    }

    private static Vector<String> zoneOf(NodeInfo node) {
        return Vector.ofAll(Stream.ofNullable(node.labels().get(Labels.ZONE)));
    }

    private static boolean isReplica(PodInfo pod) {
        return !pod.isDaemon() && !pod.isMirror() && !pod.state().terminating();
    }

    private static boolean isDaemonFor(Vector<NodeInfo> nodes, PodInfo pod) {
        NodeSelector required = pod.shape().nodeRules().required();
        return pod.isDaemon()
                && required != null
                && required.terms().stream().allMatch(term -> !term.fields().isEmpty())
                && nodes.exists(node -> required.matches(node.name(), node.labels()));
    }

    public Cluster before() {
        return before;
    }

    public Cluster after() {
        return after;
    }

    /** All the nodes that are lost. */
    public Vector<String> nodes() {
        return nodes;
    }

    /** The lost nodes that are still registered. */
    public Vector<String> unreachable() {
        return unreachable;
    }

    /** The zones that are down. */
    public Vector<String> zones() {
        return zones;
    }

    /** The pods, as they were, that a controller creates again. They are pending in {@link #after()}. */
    public Vector<PodInfo> recreated() {
        return recreated;
    }

    /** The pods that a controller replaces only once their Node is deleted. */
    public Vector<PodInfo> stuck() {
        return stuck;
    }

    /** The pods that nothing creates again. */
    public Vector<PodInfo> lost() {
        return pods.filter(pod -> pod.owner() == null);
    }

    /** By name. A pod without a controller is no workload. */
    public Vector<Affected> workloads() {
        Map<WorkloadName, Vector<PodInfo>> all = Vector.ofAll(before.state().nodes())
                .flatMap(NodeInfo::pods)
                .filter(NodeLoss::isReplica)
                .groupBy(WorkloadName::of);
        return pods.filter(pod -> pod.owner() != null)
                .groupBy(WorkloadName::of)
                .toVector()
                .map(hit -> {
                    int replicas = all.get(hit._1).get().size();
                    return new Affected(
                            hit._1,
                            replicas,
                            replicas - hit._2.size(),
                            after.budgets().stream()
                                    .filter(budget -> budget.selects(hit._2.head()))
                                    .findFirst());
                })
                .sortBy(Affected::workload);
    }

    /** Groups that were found in {@link #before()}, for use with {@link #after()}: their templates are as they were, but none is in a zone that is down. */
    public NodeGroups surviving(NodeGroups groups) {
        return zones.isEmpty() ? groups : groups.outside(zones);
    }
}
