package dev.stowage.estimator.groups;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The labels by which providers and provisioners name a node's pool. */
final class PoolLabels {
    /** The more specific first: a node may have several. */
    private static final List<String> KNOWN = List.of(
            "stowage.dev/node-group",
            "eks.amazonaws.com/nodegroup",
            "alpha.eksctl.io/nodegroup-name",
            "cloud.google.com/gke-nodepool",
            "kubernetes.azure.com/agentpool",
            "agentpool",
            "kops.k8s.io/instancegroup",
            "karpenter.sh/nodepool",
            "karpenter.sh/provisioner-name",
            "worker.gardener.cloud/pool",
            "doks.digitalocean.com/node-pool",
            "lke.linode.com/pool-id",
            "k8s.scaleway.com/pool-name",
            "hcloud/node-group",
            "ibm-cloud.kubernetes.io/worker-pool-name",
            "alibabacloud.com/nodepool-id",
            "vke.vultr.com/node-pool",
            "magnum.openstack.org/nodegroup",
            "node.cluster.x-k8s.io/pool",
            "hypershift.openshift.io/nodePool",
            "nodepool");

    private final List<String> keys;

    private PoolLabels(List<String> keys) {
        this.keys = keys;
    }

    static PoolLabels known() {
        return new PoolLabels(KNOWN);
    }

    static PoolLabels only(String key) {
        return new PoolLabels(List.of(key));
    }

    /** The label that names the node's pool, alone. */
    Labels of(Labels node) {
        return keys.stream()
                .filter(node::has)
                .findFirst()
                .map(key -> node.retain(key::equals))
                .orElse(Labels.NONE);
    }

    /** The label that would put a node in a pool without members, by the key that the other pools have. Karpenter's keys are for its own nodes. */
    Labels naming(String pool, Collection<List<NodeInfo>> others) {
        Set<String> used = others.stream()
                .flatMap(members -> of(members.get(0).labels()).toMap().keySet().stream())
                .filter(key -> !key.startsWith("karpenter.sh/"))
                .collect(Collectors.toSet());
        return used.size() == 1 ? Labels.NONE.with(used.iterator().next(), pool) : Labels.NONE;
    }

    /** The nodes of each pool, by its name. */
    SortedMap<String, List<NodeInfo>> pools(List<NodeInfo> nodes) {
        SortedMap<String, List<NodeInfo>> pools = new TreeMap<>();
        for (NodeInfo node : nodes) {
            for (String key : keys) {
                String pool = node.labels().get(key);
                if (pool != null && !pool.isEmpty()) {
                    pools.computeIfAbsent(pool, unused -> new ArrayList<>()).add(node);
                    break;
                }
            }
        }
        return pools;
    }
}
