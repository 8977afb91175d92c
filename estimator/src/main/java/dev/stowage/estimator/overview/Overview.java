package dev.stowage.estimator.overview;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;

/**
 * What a cluster has, costs and leaves idle. Immutable.
 *
 * <pre>{@code
 * Overview overview = Overview.of(cluster);
 * overview.total().costPerHour().ifPresent(System.out::println);
 * }</pre>
 *
 * <p>Use is measured by requests, since they are what a node is bought for.
 */
public final class Overview {
    private final Cluster cluster;
    private final NodeGroups groups;
    private final Vector<NodeOverview> nodes;

    private Overview(Cluster cluster, NodeGroups groups, Vector<NodeOverview> nodes) {
        this.cluster = cluster;
        this.groups = groups;
        this.nodes = nodes;
    }

    public static Overview of(Cluster cluster) {
        return of(cluster, NodeGroups.of(cluster));
    }

    public static Overview of(Cluster cluster, NodeGroups groups) {
        ClusterSnapshot snapshot = cluster.snapshot();
        return new Overview(
                cluster,
                groups,
                Vector.ofAll(snapshot.listNodeInfos())
                        .sortBy(NodeInfo::name)
                        .map(node -> new NodeOverview(
                                node, groups, snapshot.objects().dra())));
    }

    /** Without the nodes that are in none of the groups. */
    public Overview ofGroupsAlone() {
        return new Overview(cluster, groups, nodes.filter(node -> node.group().isPresent()));
    }

    /** All nodes together. */
    public NodeTotals total() {
        return new NodeTotals(Optional.empty(), nodes);
    }

    /** Each group by name, empty ones too, and then the nodes that are in none, if there are any. */
    public Vector<NodeTotals> groups() {
        var members = nodes.groupBy(NodeOverview::group);
        return groups.all()
                .map(NodeGroup::name)
                .map(name -> new NodeTotals(Optional.of(name), members.getOrElse(Optional.of(name), Vector.empty())))
                .appendAll(members.get(Optional.empty()).map(rest -> new NodeTotals(Optional.empty(), rest)));
    }

    /** The namespaces that have pods on nodes, the dearest first. With the idle part, their costs add up to the nodes'. */
    public Vector<NamespaceUse> namespaces() {
        return Vector.ofAll(nodes.flatMap(NodeOverview::namespaces)
                        .groupBy(NamespaceUse::namespace)
                        .values()
                        .map(parts -> parts.reduce(NamespaceUse::plus)))
                .sorted(Comparator.comparing(
                                (NamespaceUse use) -> use.costPerHour().orElse(BigDecimal.ZERO))
                        .thenComparingLong(use -> use.requested().milliCpu())
                        .reversed()
                        .thenComparing(NamespaceUse::namespace));
    }

    /** By kind. A MIG profile is a kind of its own, and never counts as whole cards. */
    public Vector<GpuUse> gpus() {
        return Vector.ofAll(nodes.flatMap(NodeOverview::gpus)
                        .groupBy(GpuUse::kind)
                        .values()
                        .map(parts -> parts.reduce(GpuUse::plus)))
                .sortBy(GpuUse::kind);
    }

    /** The pods on nodes that request neither CPU nor memory, so that what they use counts as idle here. */
    public Vector<PodInfo> podsWithoutRequests() {
        return nodes.flatMap(node -> node.info().pods())
                .filter(pod -> pod.held().milliCpu() == 0 && pod.held().memory() == 0)
                .sortBy(PodInfo::key);
    }

    /** How many pods wait for a node, those behind a scheduling gate aside. */
    public int pendingPods() {
        return cluster.pendingPods().size();
    }

    public int gatedPods() {
        return cluster.gatedPods().size();
    }

    public Vector<String> warnings() {
        Vector<String> warnings = Vector.ofAll(cluster.warnings()).appendAll(groups.warnings());
        Vector<NodeOverview> unpriced = total().unpriced();
        return unpriced.isEmpty()
                ? warnings
                : warnings.append(
                        "the costs leave out " + Phrases.count(unpriced.size(), "node") + " without a known price: "
                                + Phrases.some(unpriced.toJavaStream().map(NodeOverview::name)));
    }
}
