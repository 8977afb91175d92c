package dev.stowage.snapshot.model;

import java.util.List;

/**
 * A term of pod affinity or anti-affinity, with {@code matchLabelKeys} merged into its selector. It selects pods in the
 * listed namespaces, which default to the pod's own, and in those that the namespace selector matches.
 */
public record AffinityTerm(Selector selector, List<String> namespaces, Selector namespaceSelector, String topologyKey) {
    /** Whether the term selects the pod, whose namespace has these labels. */
    public boolean selects(PodInfo pod, Labels namespaceLabels) {
        return selector.matches(pod.labels())
                && (namespaces.contains(pod.namespace()) || namespaceSelector.matches(namespaceLabels));
    }
}
