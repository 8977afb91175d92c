package dev.stowage.estimator.groups;

import dev.stowage.estimator.internal.karpenter.NodeClaims;
import dev.stowage.estimator.internal.karpenter.NodePoolSpec;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.estimator.internal.machines.NodeLabels;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.Declaration;
import dev.stowage.snapshot.internal.convert.Fields;
import dev.stowage.snapshot.internal.convert.StrictFields;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.Vector;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Works out a cluster's node groups. Used once.
 *
 * <p>NodeGroup objects choose their members first, then Cluster API's groups and NodePools. The nodes that are left form groups by their pool labels.
 */
final class GroupDiscovery {
    /** The label of a template from the autoscaler's debugging snapshot. Those are all the groups that it scales. */
    private static final String SNAPSHOT_TEMPLATE = "stowage.dev/template";

    private final Cluster cluster;
    private final PoolLabels poolLabels;
    private final MachineMaker machines;
    private final LifeCycleTaints taints;
    private final DaemonSets daemonSets;
    private final SortedMap<String, List<NodeInfo>> pools;
    private final List<NodeSpec> launched;

    private final SortedMap<String, NodeGroup> groups = new TreeMap<>();
    private final SortedMap<String, ClusterApiGroups.Found> clusterApi = new TreeMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    GroupDiscovery(Cluster cluster, PoolLabels poolLabels, MachineMaker machines, LifeCycleTaints taints) {
        this.cluster = cluster;
        this.poolLabels = poolLabels;
        this.machines = machines;
        this.taints = taints;
        daemonSets = new DaemonSets(cluster);
        pools = poolLabels.pools(cluster.state().nodes());
        launched = NodeClaims.launchedIn(cluster);
    }

    NodeGroups find() {
        new ClusterApiGroups(cluster, warnings::add).find().forEach(found -> clusterApi.put(found.name(), found));
        cluster.declarations("NodeGroup").forEach(this::addNodeGroup);
        clusterApi.values().forEach(this::addMachineGroup);
        cluster.declarations("NodePool").forEach(pool -> addNodePool(NodePoolSpec.of(pool)));
        if (groups.values().stream().noneMatch(group -> group.offerings().head().label(SNAPSHOT_TEMPLATE) != null)) {
            pools.forEach(this::addDerived);
        }
        if (groups.isEmpty() && cluster.declarations("NodePool").isEmpty()) {
            machines.statedCloud()
                    .ifPresent(cloud -> OpenPools.of(cloud, machines).forEach(this::addNodePool));
        }
        if (groups.isEmpty() && warnings.isEmpty()) {
            warnings.add("there are no node groups: no node has a pool label that Stowage knows. Name the label with"
                    + " --group-label, add a NodeGroup object, or size a new cluster with --cloud");
        }
        if (!cluster.declarations("NodeOverlay").isEmpty()) {
            warnings.add(
                    "NodeOverlays are not applied, as in Karpenter by default; give other prices with --catalogue");
        }
        NodeGroups found = new NodeGroups(Vector.ofAll(groups.values()), machines);
        warnings.addAll(found.priceNotes(cluster.state().nodes()));
        return found.with(found.all(), Vector.ofAll(warnings));
    }

    private void addNodeGroup(Declaration declaration) {
        declaration.convert(object -> {
            Object spec = StrictFields.of(object.getAdditionalProperties(), "spec")
                    .get("spec", value -> value)
                    .orElse(Map.of());
            Optional<ClusterApiGroups.Found> found = Optional.ofNullable(clusterApi.get(declaration.name()));
            return Fields.in(
                    "spec",
                    () -> addDeclared(
                            declaration.name(),
                            found.<Object>map(group -> group.specUnder(spec)).orElse(spec),
                            found.map(ClusterApiGroups.Found::members)));
        });
    }

    private void addMachineGroup(ClusterApiGroups.Found found) {
        List<NodeInfo> members = found.members().stream()
                .filter(node -> !taken.contains(node.name()))
                .toList();
        if (!groups.containsKey(found.name())
                && members.isEmpty() == found.members().isEmpty()) {
            found.source().convert(unused -> addDeclared(found.name(), found.spec(), Optional.of(members)));
        }
    }

    /** Adds the group that a NodeGroup's {@code spec} describes. Unless the members are given, the spec chooses them. */
    private NodeGroup addDeclared(String name, Object spec, Optional<List<NodeInfo>> givenMembers) {
        DeclaredGroup declared = new DeclaredGroup(name, spec, machines, taints);
        List<NodeInfo> members = givenMembers.orElseGet(
                () -> declared.membersAmong(cluster.state().nodes(), pools));
        Labels membership = declared.selector().orElseGet(() -> {
            if (!members.isEmpty()) {
                return poolLabels.of(members.get(0).labels());
            }
            boolean byPoolLabel = givenMembers.isEmpty()
                    && poolLabels.of(declared.statedLabels()).isEmpty();
            return byPoolLabel ? poolLabels.naming(name, pools.values()) : Labels.NONE;
        });
        List<Listing> listings = declared.listings(members, membership, pools.keySet(), warnings::add);
        return add(name, declared.settings(), members, listings);
    }

    private void addNodePool(NodePoolSpec pool) {
        if (groups.containsKey(pool.name())) {
            warnings.add("NodePool " + pool.name() + " is not used, since a NodeGroup has its name");
            return;
        }
        List<NodeInfo> members = cluster.state().nodes().stream()
                .filter(node -> pool.name().equals(node.labels().get(NodeLabels.NODE_POOL)))
                .toList();
        List<Listing> listings = new PoolListings(pool, members, machines, taints, warnings::add).list();
        if (listings.isEmpty()) {
            members.forEach(node -> taken.add(node.name()));
        } else {
            add(pool.name(), GroupSettings.of(pool, listings, taints), members, listings);
        }
    }

    private void addDerived(String name, List<NodeInfo> labelled) {
        List<NodeInfo> members =
                labelled.stream().filter(node -> !taken.contains(node.name())).toList();
        if (members.isEmpty() || groups.containsKey(name)) {
            return;
        }

        boolean isKarpenters =
                members.stream().allMatch(node -> name.equals(node.labels().get(NodeLabels.NODE_POOL)));

        if (isKarpenters) {
            warnings.add("NodePool " + name + " is not in the input, so it offers only the kinds of node that it has"
                    + " now, and its limits are unknown; save nodepools and ec2nodeclasses too");
        }
        add(
                name,
                GroupSettings.derived(isKarpenters, taints),
                members,
                machines.derive(members, taints, isKarpenters).stream()
                        .map(machine -> machines.listing(machine, Labels.NONE))
                        .toList());
    }

    private NodeGroup add(String name, GroupSettings settings, List<NodeInfo> members, List<Listing> listings) {
        ClusterApiGroups.Found found = clusterApi.get(name);
        List<NodeSpec> claims = found != null
                ? found.launched()
                : launched.stream()
                        .filter(node -> name.equals(node.labels().get(NodeLabels.NODE_POOL)))
                        .toList();
        NodeGroup group = new NodeGroup(name, settings, new Members(members, claims), daemonSets, listings);
        members.forEach(node -> taken.add(node.name()));
        groups.put(name, group);
        // Among many types, some are bound to be too small.
        if (group.offerings().forAll(offering -> shortage(offering).isPresent())) {
            warnings.add(shortage(group.offerings().head()).orElseThrow());
        }
        return group;
    }

    private Optional<String> shortage(Offering offering) {
        for (Map.Entry<String, Long> request : offering.daemonRequests().toMap().entrySet()) {
            String resource = request.getKey();
            long allocatable = offering.allocatable().get(resource);
            if (request.getValue() > allocatable
                    && (allocatable > 0 || cluster.state().objects().dra().classFor(resource) == null)) {
                return Optional.of("the DaemonSets of group " + offering.group() + " need "
                        + Resources.format(resource, request.getValue()) + " " + resource + ", and a new node has "
                        + Resources.format(resource, allocatable));
            }
        }
        return Optional.empty();
    }
}
