package dev.stowage.simulator.internal.plugins.interpodaffinity;

import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.plugins.interpodaffinity.SelectedPods.ByDomain;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One pod's affinities against a node.
 *
 * @param firstOfItsKind nothing matches the affinity terms yet but the pod itself, which may then start the group anywhere
 */
record AffinityFilter(
        List<ByDomain> sought,
        boolean firstOfItsKind,
        List<ByDomain> avoided,
        List<PlacedTerms.Reach> repelling,
        SnapshotView cluster)
        implements NodeFilter {
    private static final Verdict NO_PARTNER =
            Verdict.rejected("node(s) didn't match pod affinity rules").unresolvable();
    private static final Verdict AVOIDS =
            Verdict.rejected("node(s) didn't match pod anti-affinity rules").lasting();
    private static final Verdict AVOIDED = Verdict.rejected("node(s) didn't satisfy existing pods anti-affinity rules")
            .lasting();

    /** Nodes of one zone reopen together. No host reopens until the number of hosts with a partner changes. */
    private record Cause(SelectedPods partners, Object domainOrHosts) {}

    @Override
    public Verdict filter(NodeInfo node) {
        for (ByDomain partners : sought) {
            if (lacksPartner(partners, node)) {
                String domain = partners.domainOf(node);
                if (domain == null) {
                    return NO_PARTNER.lasting();
                }
                return NO_PARTNER.causedBy(new Cause(
                        partners.key(),
                        partners.key().topologyKey().equals(Labels.HOSTNAME)
                                ? partners.pods().distinct()
                                : domain));
            }
        }
        for (ByDomain others : avoided) {
            if (others.hasPodsNear(node)) {
                return AVOIDS;
            }
        }
        for (PlacedTerms.Reach reach : repelling) {
            if (reach.covers(node)) {
                return AVOIDED;
            }
        }
        return Verdict.FITS;
    }

    private boolean lacksPartner(ByDomain partners, NodeInfo node) {
        return partners.domainOf(node) == null || !(firstOfItsKind || partners.hasPodsNear(node));
    }

    @Override
    public List<String> details(List<NodeInfo> nodes) {
        List<String> lines = sought.stream()
                .filter(partners -> nodes.stream().anyMatch(node -> lacksPartner(partners, node)))
                .map(AffinityFilter::partnerDetail)
                .toList();
        if (lines.isEmpty()) {
            lines = avoided.stream()
                    .filter(others -> nodes.stream().anyMatch(others::hasPodsNear))
                    .map(others -> "must not share a " + others.key().topologyKey() + " with " + others.key() + ": "
                            + podsNear(nodes, others.key().topologyKey(), others.key()::selects))
                    .toList();
        }
        if (lines.isEmpty()) {
            lines = repelling.stream()
                    .filter(reach -> nodes.stream().anyMatch(reach::covers))
                    .map(PlacedTerms.Reach::term)
                    .map(term -> "pods with " + term.selector() + " are kept out of the " + term.topologyKey() + " of "
                            + podsNear(
                                    nodes,
                                    term.topologyKey(),
                                    other -> other.shape()
                                            .podRules()
                                            .antiAffinity()
                                            .contains(term)))
                    .sorted()
                    .toList();
        }
        return lines;
    }

    private static String partnerDetail(ByDomain partners) {
        String found = partners.pods().distinct() == 0
                ? "no node with that label has one"
                : "such pods are in " + Phrases.some(partners.pods().keys().stream());
        return "must share a " + partners.key().topologyKey() + " with a pod that has " + partners.key() + "; " + found;
    }

    private String podsNear(List<NodeInfo> nodes, String topologyKey, Predicate<PodInfo> test) {
        Set<String> domains = nodes.stream()
                .map(node -> node.labels().get(topologyKey))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return Phrases.some(cluster.listNodeInfos().stream()
                .filter(node -> domains.contains(node.labels().get(topologyKey)))
                .flatMap(node -> node.pods().toJavaStream())
                .filter(test)
                .map(Phrases::pod));
    }
}
