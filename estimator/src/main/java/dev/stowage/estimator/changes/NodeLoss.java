package dev.stowage.estimator.changes;

import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.groups.ZoneOutage;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A cluster that has lost some nodes at once, and no longer has their Node objects. Immutable.
 *
 * @param zones the zones that the selector names and in which no node is left; they are taken to be down
 * @param recreated the pods, as they were, that a controller creates again; they are pending in {@code after}
 * @param lost the pods that nothing creates again. DaemonSet and static pods end with their node, and are in neither list
 */
public record NodeLoss(
        Cluster before,
        Cluster after,
        Vector<String> nodes,
        Vector<String> zones,
        Vector<PodInfo> recreated,
        Vector<PodInfo> lost) {

    /**
     * Loses the nodes that match any of the selectors, which are in kubectl's syntax.
     *
     * @throws InputException for one that is no selector, or matches no node
     */
    public static NodeLoss of(Cluster cluster, List<String> selectors) {
        Vector<String> names = Vector.ofAll(selectors)
                .flatMap(selector -> NodeSelection.matching(selector, cluster))
                .distinct()
                .sorted();
        ClusterSnapshot snapshot = cluster.snapshot();
        Vector<NodeInfo> gone = names.map(snapshot::removeNodeInfo);
        Vector<PodInfo> pods = gone.flatMap(NodeInfo::pods)
                .filter(pod ->
                        !pod.isDaemon() && !pod.isMirror() && !pod.state().terminating())
                .sortBy(PodInfo::key);
        Vector<PodInfo> recreated = pods.filter(pod -> pod.owner() != null);
        List<PodInfo> waiting =
                recreated.map(pod -> pod.replacement(pod.name())).toJavaList();
        Set<String> nameSet = names.toJavaSet();
        for (PodInfo pod : Vector.ofAll(cluster.pendingPods()).appendAll(cluster.gatedPods())) {
            if (nameSet.contains(pod.state().nominatedNode())) {
                snapshot.update(objects -> objects.withoutNomination(pod));
                waiting.add(pod.withState(pod.state().withNominatedNode(null)));
            } else if (!isDaemonFor(gone, pod)) {
                waiting.add(pod);
            }
        }
        Vector<String> zones = zonesOf(Vector.ofAll(selectors)
                        .filter(selector -> selector.contains("/zone"))
                        .flatMap(selector -> NodeSelection.matching(selector, cluster))
                        .map(name -> gone.get(names.search(name))))
                .removeAll(zonesOf(Vector.ofAll(snapshot.listNodeInfos())));
        Cluster after = cluster.withState(snapshot.freeze(), waiting)
                .withWarnings(zones.map(
                                zone -> "zone " + zone
                                        + " is taken to be down: no node is added there, and with its nodes deleted it no longer counts in any spread")
                        .toJavaList());
        return new NodeLoss(cluster, after, names, zones, recreated, pods.filter(pod -> pod.owner() == null));
    }

    private static boolean isDaemonFor(Vector<NodeInfo> nodes, PodInfo pod) {
        NodeSelector required = pod.shape().nodeRules().required();
        return pod.isDaemon()
                && required != null
                && required.terms().stream().allMatch(term -> !term.fields().isEmpty())
                && nodes.exists(node -> required.matches(node.name(), node.labels()));
    }

    private static Vector<String> zonesOf(Vector<NodeInfo> nodes) {
        return nodes.flatMap(node ->
                        Stream.ofNullable(node.labels().get(Labels.ZONE)).toList())
                .distinct()
                .sorted();
    }

    /** Groups that were found in {@link #before}, for use with {@link #after}: their templates are as they were, but none is in a zone that is down. */
    public NodeGroups surviving(NodeGroups groups) {
        return zones.isEmpty() ? groups : ZoneOutage.in(zones, groups, before);
    }
}
