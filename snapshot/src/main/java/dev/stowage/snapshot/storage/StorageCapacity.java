package dev.stowage.snapshot.storage;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import java.util.List;

/** A CSIStorageCapacity: the room for new volumes of a class that the selected nodes have. */
public record StorageCapacity(ObjectKey key, String storageClass, Selector nodes, StorageSpace space) {
    /** How drivers end the topology key whose value is a node's id. */
    private static final List<String> NODE_KEYS = List.of("/node", "/nodename", "/nodeid", "/hostname");

    /** Whether this is the node's own disk, rather than a pool that it shares with others. */
    public boolean isLocalTo(NodeSpec node) {
        return nodes.matches(node.labels()) && nodes.requirements().stream().anyMatch(rule -> names(rule, node));
    }

    /** Whether a requirement that the node meets singles it out. */
    private static boolean names(Requirement rule, NodeSpec node) {
        if (rule.operator() != Requirement.Operator.IN || rule.values().size() != 1) {
            return false;
        }
        String value = rule.values().get(0);
        return value.equals(node.name())
                || value.equals(node.labels().get(Labels.HOSTNAME))
                || NODE_KEYS.stream().anyMatch(rule.key()::endsWith);
    }
}
