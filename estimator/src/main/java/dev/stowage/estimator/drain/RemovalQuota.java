package dev.stowage.estimator.drain;

import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.drain.BudgetBalance;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.snapshot.model.NodeInfo;
import io.vavr.collection.HashMap;
import io.vavr.collection.Map;
import io.vavr.collection.Vector;

/** What the nodes that go together use up: the disruption budgets, and each group's members above its minimum. Immutable. */
record RemovalQuota(EvictionRules rules, NodeGroups groups, BudgetBalance budgets, Map<String, Integer> sizes) {
    static RemovalQuota before(Draining draining, NodeGroups groups) {
        Map<String, Integer> sizes = HashMap.empty();
        for (NodeInfo node : draining.nodes()) {
            for (NodeGroup group : groups.groupOf(node.spec()).stream().toList()) {
                sizes = sizes.put(group.name(), 1, Integer::sum);
            }
        }
        return new RemovalQuota(draining.rules(), groups, draining.rules().budgets(), sizes);
    }

    /** Why the node cannot go as well. */
    Vector<Obstacle> against(NodeInfo node) {
        return Vector.ofAll(groups.groupOf(node.spec()).stream())
                .filter(group -> sizes.getOrElse(group.name(), 0) <= group.minSize())
                .map(group -> Obstacle.of(
                                Obstacle.Reason.NODE_GROUP_MIN_SIZE_REACHED,
                                "group " + group.name() + " has a minSize of " + group.minSize())
                        .liftedBy("lower the group's minSize"))
                .appendAll(rules.blockersOn(node, budgets));
    }

    RemovalQuota after(NodeInfo node) {
        return new RemovalQuota(
                rules,
                groups,
                budgets.afterEvicting(EvictionRules.evictedFrom(node)),
                groups.groupOf(node.spec())
                        .map(group -> sizes.put(group.name(), -1, Integer::sum))
                        .orElse(sizes));
    }
}
