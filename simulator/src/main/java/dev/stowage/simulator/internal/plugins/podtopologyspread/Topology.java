package dev.stowage.simulator.internal.plugins.podtopologyspread;

import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.NodeIndex;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.Selector;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The domains that a constraint spreads over: the values of a key on the nodes that count. As an index key, it gives
 * the number of such nodes in each domain.
 *
 * @param allKeys a node counts only if it has all of these
 * @param rules and only if these select it
 * @param honoursTaints and, if this is true, tolerate it
 */
record Topology(String key, List<String> allKeys, NodeRules rules, boolean honoursTaints)
        implements NodeIndex.Key<Topology.Domains> {
    /** Keeps only what the constraint honours of the pod's rules, so that many workloads share one index. */
    static Topology of(SpreadConstraint constraint, List<String> allKeys, NodeRules pod) {
        NodeRules honoured = new NodeRules(
                constraint.honoursNodeAffinity() ? pod.nodeSelector() : Selector.EVERYTHING,
                constraint.honoursNodeAffinity() ? pod.required() : null,
                List.of(),
                constraint.honoursTaints() ? pod.tolerations() : List.of());
        return new Topology(constraint.topologyKey(), allKeys, honoured, constraint.honoursTaints());
    }

    /** The node's domain, or null if the node does not count. */
    @Nullable
    String domainOf(NodeSpec node) {
        for (String required : allKeys) {
            if (!node.labels().has(required)) {
                return null;
            }
        }
        return rules.selects(node) && (!honoursTaints || rules.tolerates(node))
                ? node.labels().get(key)
                : null;
    }

    @Override
    public Domains create() {
        return new Domains(this, new Counts<>());
    }

    record Domains(Topology topology, Counts<String> nodes) implements NodeIndex, SharedIndex {
        @Override
        public Domains copy() {
            return new Domains(topology, nodes.copy());
        }

        @Override
        public void update(NodeSpec node, int sign) {
            String domain = topology.domainOf(node);
            if (domain != null) {
                nodes.add(domain, sign);
            }
        }
    }
}
