package dev.stowage.simulator.internal.plugins.nodeaffinity;

import dev.stowage.simulator.framework.Action;
import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.internal.ClassWideFilter;
import dev.stowage.simulator.internal.Hints;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Requirement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a pod's node selector and its required node affinity. */
public final class NodeAffinity implements BuiltInFilter {
    private static final Verdict MISMATCH = Verdict.rejected("node(s) didn't match Pod's node affinity/selector")
            .lasting()
            .unresolvable();
    private static final Verdict CONFLICT =
            Verdict.rejected("pod affinity terms conflict").lasting().unresolvable();

    private static final Verdict ENFORCED = Verdict.rejected("node(s) didn't match scheduler-enforced node affinity")
            .lasting()
            .unresolvable();

    private record SelectorFilter(NodeRules rules, @Nullable NodeSelector added, Optional<Set<String>> onlyNodes)
            implements ClassWideFilter {
        @Override
        public Verdict filter(NodeInfo node) {
            if (!admits(added, node.spec())) {
                return ENFORCED;
            }
            return rules.selects(node.spec()) ? Verdict.FITS : MISMATCH;
        }

        @Override
        public List<String> details(List<NodeInfo> nodes) {
            if (!admits(added, nodes.get(0).spec())) {
                return List.of("its scheduler's profile adds node affinity for " + added);
            }
            List<String> lines = new ArrayList<>();
            for (Requirement requirement : rules.nodeSelector().requirements()) {
                List<NodeInfo> failing = nodes.stream()
                        .filter(node -> !requirement.accepts(node.labels().get(requirement.key())))
                        .toList();
                if (!failing.isEmpty()) {
                    lines.add("selects " + requirement + "; found " + Phrases.labelValues(failing, requirement.key()));
                }
            }
            NodeSelector required = rules.required();
            if (required != null && nodes.stream().anyMatch(node -> !required.matches(node.name(), node.labels()))) {
                lines.add("has node affinity for " + required);
            }
            return lines;
        }
    }

    private final @Nullable NodeSelector added;

    /** The plugin without arguments. */
    public NodeAffinity() {
        added = null;
    }

    /** The plugin of a profile that keeps all its pods to these nodes. */
    public NodeAffinity(NodeSelector added) {
        this.added = added;
    }

    private static boolean admits(@Nullable NodeSelector added, NodeSpec node) {
        return added == null || added.matches(node.name(), node.labels());
    }

    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        NodeRules rules = pod.shape().nodeRules();
        NodeSelector required = rules.required();
        if (required == null) {
            return rules.nodeSelector().requirements().isEmpty() && added == null
                    ? ClassWideFilter.SKIP_CLASS
                    : new SelectorFilter(rules, added, Optional.empty());
        }
        Optional<Set<String>> named = namedNodes(required);
        if (named.isPresent() && named.get().isEmpty()) {
            return CONFLICT.withDetails("no node can have all the names in " + required);
        }
        return new SelectorFilter(rules, added, named);
    }

    /** The nodes that the terms name, if every term names some. */
    private static Optional<Set<String>> namedNodes(NodeSelector selector) {
        Set<String> named = null;
        for (NodeSelector.Term term : selector.terms()) {
            Set<String> ofTerm = null;
            for (Requirement field : term.fields()) {
                if (field.operator() == Requirement.Operator.IN) {
                    ofTerm = ofTerm == null ? new HashSet<>(field.values()) : ofTerm;
                    ofTerm.retainAll(field.values());
                }
            }
            if (ofTerm == null) {
                return Optional.empty();
            }
            named = named == null ? new HashSet<>() : named;
            named.addAll(ofTerm);
        }
        return Optional.ofNullable(named);
    }

    @Override
    public List<Subscription<?>> events() {
        return List.of(Hints.nodeComesToPass(
                Action.UPDATE_LABEL,
                (pod, node) -> admits(added, node) && pod.shape().nodeRules().selects(node)));
    }
}
