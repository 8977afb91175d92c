package dev.stowage.snapshot.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a pod asks of its node's labels and taints. {@code required} is null when it has no required node affinity. */
public record NodeRules(
        Selector nodeSelector,
        @Nullable NodeSelector required,
        List<Preference> preferred,
        List<Toleration> tolerations) {
    public static final NodeRules NONE = new NodeRules(Selector.EVERYTHING, null, List.of(), List.of());

    /** A term of preferred node affinity. */
    public record Preference(int weight, NodeSelector.Term term) {}

    /** These rules with more tolerations. */
    public NodeRules tolerating(List<Toleration> more) {
        return new NodeRules(
                nodeSelector,
                required,
                preferred,
                Stream.concat(tolerations.stream(), more.stream()).distinct().toList());
    }

    /** These rules with another required node affinity, or none. */
    public NodeRules requiring(@Nullable NodeSelector affinity) {
        return new NodeRules(nodeSelector, affinity, preferred, tolerations);
    }

    /** Whether the node selector and the required node affinity both accept the node. */
    public boolean selects(NodeSpec node) {
        return nodeSelector.matches(node.labels())
                && (required == null || required.matches(node.name(), node.labels()));
    }

    /** Whether none of the node's taints keeps the pod away. */
    public boolean tolerates(NodeSpec node) {
        for (int i = 0; i < node.taints().size(); i++) {
            if (node.taints().get(i).repels(tolerations)) {
                return false;
            }
        }
        return true;
    }
}
