package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.Cloud;
import dev.stowage.estimator.catalogue.InstanceCatalogue;
import dev.stowage.estimator.internal.machines.LifeCycleTaints;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.InputException;
import java.util.Collection;
import java.util.Optional;

/** Finds a cluster's node groups, with options. Get one from {@link NodeGroups#finder}. Immutable: each option gives a new finder. */
public final class GroupFinder {
    static final GroupFinder DEFAULT =
            new GroupFinder(PoolLabels.known(), InstanceCatalogue.builtIn(), Optional.empty(), LifeCycleTaints.KNOWN);

    private final PoolLabels poolLabels;
    private final InstanceCatalogue catalogue;
    private final Optional<Cloud> cloud;
    private final LifeCycleTaints taints;

    private GroupFinder(
            PoolLabels poolLabels, InstanceCatalogue catalogue, Optional<Cloud> cloud, LifeCycleTaints taints) {
        this.poolLabels = poolLabels;
        this.catalogue = catalogue;
        this.cloud = cloud;
        this.taints = taints;
    }

    /** Takes this label to name a node's pool, in place of the well-known ones. */
    public GroupFinder withLabel(String key) {
        return new GroupFinder(PoolLabels.only(key), catalogue, cloud, taints);
    }

    /** The instance types and prices. The default is the built-in table. */
    public GroupFinder withCatalogue(InstanceCatalogue types) {
        return new GroupFinder(poolLabels, types, cloud, taints);
    }

    /** The provider, where the input does not show it. An input without any group gets one that may buy this cloud's types. */
    public GroupFinder withCloud(Cloud provider) {
        return new GroupFinder(poolLabels, catalogue, Optional.of(provider), taints);
    }

    /** More taints that a node has only while it starts. */
    public GroupFinder withStartupTaints(Collection<String> keys) {
        return new GroupFinder(poolLabels, catalogue, cloud, taints.withStartup(keys));
    }

    /** More taints that tell of one node's state, and that a new node does not have. */
    public GroupFinder withStatusTaints(Collection<String> keys) {
        return new GroupFinder(poolLabels, catalogue, cloud, taints.withStatus(keys));
    }

    /**
     * The groups as they are in this cluster.
     *
     * @throws InputException for a NodeGroup, NodePool or EC2NodeClass that is not valid
     */
    public NodeGroups find(Cluster cluster) {
        return new GroupDiscovery(cluster, poolLabels, new MachineMaker(cluster, catalogue, cloud), taints).find();
    }
}
