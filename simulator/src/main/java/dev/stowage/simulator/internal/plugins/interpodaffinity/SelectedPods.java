package dev.stowage.simulator.internal.plugins.interpodaffinity;

import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Behaviour;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Selector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The index key for the pods that all of some terms select, counted by one topology key. Namespace selectors are
 * resolved to names first, so the index does not depend on namespaces' labels, which may change.
 */
record SelectedPods(List<Clause> clauses, String topologyKey) implements PodIndex.Key<SelectedPods.ByDomain> {
    /** A term without its topology key. {@code namespaces} is null for all. */
    record Clause(Selector selector, @Nullable Set<String> namespaces) {
        static Clause of(AffinityTerm term, SnapshotView cluster) {
            Selector byLabels = term.namespaceSelector();
            if (byLabels.equals(Selector.EVERYTHING)
                    || (cluster.objects().version().has(Behaviour.NEGATED_NAMESPACE_SELECTORS_MATCH_ALL)
                            && byLabels.matches(Labels.NONE))) {
                return new Clause(term.selector(), null);
            } else if (byLabels.equals(Selector.NOTHING)) {
                return new Clause(term.selector(), Set.copyOf(term.namespaces()));
            }
            Set<String> names = new HashSet<>(term.namespaces());
            cluster.index(new Occupied()).pods().keys().stream()
                    .filter(name -> byLabels.matches(cluster.objects().namespaceLabels(name)))
                    .forEach(names::add);
            return new Clause(term.selector(), names);
        }

        boolean selects(PodInfo pod) {
            return selector.matches(pod.labels()) && (namespaces == null || namespaces.contains(pod.namespace()));
        }
    }

    /** The namespaces that have a placed pod, whether or not the input lists them. */
    private record Occupied() implements PodIndex.Key<ByNamespace> {
        @Override
        public ByNamespace create() {
            return new ByNamespace(new Counts<>());
        }
    }

    private record ByNamespace(Counts<String> pods) implements PodIndex, SharedIndex {
        @Override
        public ByNamespace copy() {
            return new ByNamespace(pods.copy());
        }

        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            pods.add(pod.namespace(), sign);
        }
    }

    record ByDomain(SelectedPods key, Counts<String> pods) implements PodIndex, SharedIndex {
        @Override
        public ByDomain copy() {
            return new ByDomain(key, pods.copy());
        }

        @Override
        public void update(PodInfo pod, NodeSpec node, int sign) {
            String domain = key.selects(pod) ? node.labels().get(key.topologyKey()) : null;
            if (domain != null) {
                pods.add(domain, sign);
            }
        }

        @Nullable
        String domainOf(NodeInfo node) {
            return node.labels().get(key.topologyKey());
        }

        boolean hasPodsNear(NodeInfo node) {
            return pods.of(domainOf(node)) > 0;
        }
    }

    boolean selects(PodInfo pod) {
        for (Clause clause : clauses) {
            if (!clause.selects(pod)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public ByDomain create() {
        return new ByDomain(this, new Counts<>());
    }

    @Override
    public PodScope scope() {
        return PodScope.selectedBy(clauses.get(0).selector());
    }

    @Override
    public String toString() {
        return clauses.stream()
                .map(clause -> clause.selector().toString())
                .distinct()
                .collect(Collectors.joining(" and "));
    }
}
