package dev.stowage.simulator.internal.plugins.interpodaffinity;

import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.ClusterObjects;
import dev.stowage.snapshot.PodIndex;
import dev.stowage.snapshot.PodScope;
import dev.stowage.snapshot.internal.SharedIndex;
import dev.stowage.snapshot.model.AffinityTerm;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The terms that placed pods carry, and the domains in which they apply. A term is filed under a label that it requires,
 * so an incoming pod looks only at terms that could select it.
 */
final class PlacedTerms implements PodIndex, SharedIndex {
    /** The required anti-affinity terms. */
    static final Key<PlacedTerms> ANTI_AFFINITY =
            keyFor(pod -> pod.shape().podRules().antiAffinity());

    /** A term, and how many pods carry it in each domain. */
    record Reach(AffinityTerm term, Counts<String> domains) {
        boolean covers(NodeInfo node) {
            return domains.of(node.labels().get(term.topologyKey())) > 0;
        }
    }

    /** How much the term at a position in a pod's list counts. */
    interface Weights {
        int of(PodInfo pod, int position);
    }

    private final Function<PodInfo, List<AffinityTerm>> termsOf;
    private final Weights weights;
    private final Map<AffinityTerm, Reach> reaches = new HashMap<>();
    private final Map<String, Map<String, List<Reach>>> byLabel = new HashMap<>();
    private final List<Reach> unfiled = new ArrayList<>();

    private PlacedTerms(Function<PodInfo, List<AffinityTerm>> termsOf, Weights weights) {
        this.termsOf = termsOf;
        this.weights = weights;
    }

    /** A key that equals only itself: keep it in a constant. */
    static Key<PlacedTerms> keyFor(Function<PodInfo, List<AffinityTerm>> termsOf) {
        return keyFor(termsOf, (pod, position) -> 1);
    }

    /** The same, with sums of weights in place of the counts of pods. */
    static Key<PlacedTerms> keyFor(Function<PodInfo, List<AffinityTerm>> termsOf, Weights weights) {
        PodScope scope = PodScope.where(pod -> !termsOf.apply(pod).isEmpty());
        return new Key<>() {
            @Override
            public PlacedTerms create() {
                return new PlacedTerms(termsOf, weights);
            }

            @Override
            public PodScope scope() {
                return scope;
            }
        };
    }

    @Override
    public void update(PodInfo pod, NodeSpec node, int sign) {
        List<AffinityTerm> terms = termsOf.apply(pod);
        for (int i = 0; i < terms.size(); i++) {
            AffinityTerm term = terms.get(i);
            int weight = weights.of(pod, i);
            String domain = node.labels().get(term.topologyKey());
            if (domain != null && weight != 0) {
                reaches.computeIfAbsent(term, unused -> file(new Reach(term, new Counts<>())))
                        .domains()
                        .add(domain, sign * weight);
            }
        }
    }

    @Override
    public PlacedTerms copy() {
        PlacedTerms copy = new PlacedTerms(termsOf, weights);
        reaches.forEach((term, reach) -> {
            if (reach.domains().distinct() > 0) {
                copy.reaches.put(term, copy.file(new Reach(term, reach.domains().copy())));
            }
        });
        return copy;
    }

    /** A term stays filed after its last pod has gone; it then covers no domain. */
    private Reach file(Reach reach) {
        reach.term().selector().requirements().stream()
                .filter(requirement -> requirement.operator() == Requirement.Operator.IN)
                .min(Comparator.comparingInt(this::crowding))
                .ifPresentOrElse(
                        requirement -> Set.copyOf(requirement.values())
                                .forEach(
                                        value -> shelf(requirement.key(), value).add(reach)),
                        () -> unfiled.add(reach));
        return reach;
    }

    private int crowding(Requirement requirement) {
        return requirement.values().stream()
                .mapToInt(value -> shelf(requirement.key(), value).size())
                .sum();
    }

    private List<Reach> shelf(String key, String value) {
        return byLabel.computeIfAbsent(key, unused -> new HashMap<>())
                .computeIfAbsent(value, unused -> new ArrayList<>());
    }

    /** The terms in force that select the pod, in no particular order. */
    List<Reach> selecting(PodInfo pod, ClusterObjects objects) {
        if (reaches.isEmpty()) {
            return List.of();
        }
        List<Reach> found = new ArrayList<>(unfiled);
        byLabel.forEach(
                (key, byValue) -> found.addAll(byValue.getOrDefault(pod.labels().get(key), List.of())));
        if (!found.isEmpty()) {
            Labels namespace = objects.namespaceLabels(pod.namespace());
            found.removeIf(
                    reach -> reach.domains().distinct() == 0 || !reach.term().selects(pod, namespace));
        }
        return found;
    }

    /** The label keys that the terms in force read. */
    Stream<String> selectedKeys() {
        return reaches.values().stream()
                .filter(reach -> reach.domains().distinct() > 0)
                .flatMap(reach -> reach.term().selector().requirements().stream())
                .map(Requirement::key);
    }
}
