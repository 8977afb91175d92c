package dev.stowage.simulator.internal.plugins.podtopologyspread;

import dev.stowage.simulator.framework.NodeFilter;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.Counts;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.SpreadConstraint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pod's hard spread constraints against a node. */
record SpreadFilter(List<Limit> limits) implements NodeFilter {
    private static final String REASON = "node(s) didn't match pod topology spread constraints";
    private static final Verdict SKEWED = Verdict.rejected(REASON);
    private static final Verdict UNLABELLED =
            Verdict.rejected(REASON + " (missing required label)").lasting().unresolvable();

    /** A domain that has more than {@code allowed} matching pods cannot take this one. */
    record Limit(SpreadConstraint constraint, Counts<String> domains, Counts<String> pods, int minimum, long allowed) {
        @Nullable
        String domainOf(NodeInfo node) {
            return node.labels().get(constraint.topologyKey());
        }

        boolean refuses(NodeInfo node) {
            return domainOf(node) == null || pods.of(domainOf(node)) > allowed;
        }
    }

    /** Nodes of one zone reopen together. Hosts are too many for that, but those with one count reopen together too. */
    private record Cause(SpreadConstraint constraint, Object domainOrCount) {}

    @Override
    public Verdict filter(NodeInfo node) {
        for (Limit limit : limits) {
            if (limit.refuses(node)) {
                String domain = limit.domainOf(node);
                if (domain == null) {
                    return UNLABELLED;
                }
                return SKEWED.causedBy(new Cause(
                        limit.constraint(),
                        limit.constraint().topologyKey().equals(Labels.HOSTNAME)
                                ? limit.pods().of(domain)
                                : domain));
            }
        }
        return Verdict.FITS;
    }

    @Override
    public List<String> details(List<NodeInfo> nodes) {
        List<String> lines = new ArrayList<>();
        List<NodeInfo> unexplained = new ArrayList<>(nodes);
        for (Limit limit : limits) {
            List<NodeInfo> refused = unexplained.stream().filter(limit::refuses).toList();
            unexplained.removeIf(limit::refuses);
            if (!refused.isEmpty()) {
                lines.add(detail(limit, refused));
            }
        }
        return lines;
    }

    private static String detail(Limit limit, List<NodeInfo> refused) {
        SpreadConstraint constraint = limit.constraint();
        if (limit.domainOf(refused.get(0)) == null) {
            return "spreads over " + constraint.topologyKey() + ", a label that " + Phrases.node(refused.get(0))
                    + " lacks";
        }
        String full = Phrases.some(refused.stream()
                .map(node -> limit.domainOf(node) + " has " + limit.pods().of(limit.domainOf(node))));
        String emptiest = limit.domains().distinct() < constraint.minDomains()
                ? "there are only " + limit.domains().distinct() + " of the " + constraint.minDomains()
                        + " domains that minDomains asks for"
                : "the fewest is " + limit.minimum() + ", in "
                        + Phrases.some(limit.domains().keys().stream()
                                .filter(domain -> limit.pods().of(domain) == limit.minimum()));
        return "spreads " + constraint.selector() + " over " + constraint.topologyKey() + " with maxSkew "
                + constraint.maxSkew() + ": " + full + "; " + emptiest;
    }
}
