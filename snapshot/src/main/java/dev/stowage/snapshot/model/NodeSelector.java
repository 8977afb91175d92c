package dev.stowage.snapshot.model;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Selects the nodes that match any of its terms. */
public record NodeSelector(List<Term> terms) {
    /** The only field of a node that a selector may name. */
    public static final String NAME_FIELD = "metadata.name";

    /** Conditions on a node's labels and on its name. A term without any matches nothing. */
    public record Term(Selector labels, List<Requirement> fields) {
        public Term {
            fields = List.copyOf(fields);
        }

        public boolean matches(String nodeName, Labels nodeLabels) {
            for (Requirement field : fields) {
                if (!field.accepts(nodeName)) {
                    return false;
                }
            }
            return (!fields.isEmpty() || !labels.requirements().isEmpty()) && labels.matches(nodeLabels);
        }

        @Override
        public String toString() {
            String text = Stream.concat(labels.requirements().stream(), fields.stream())
                    .map(Requirement::toString)
                    .collect(Collectors.joining(","));
            return text.isEmpty() ? "<nothing>" : text;
        }
    }

    public NodeSelector {
        terms = List.copyOf(terms);
    }

    /** Selects one node by its name. */
    public static NodeSelector ofName(String nodeName) {
        return new NodeSelector(
                List.of(new Term(Selector.EVERYTHING, List.of(Requirement.equal(NAME_FIELD, nodeName)))));
    }

    public boolean matches(String nodeName, Labels nodeLabels) {
        for (int i = 0; i < terms.size(); i++) {
            if (terms.get(i).matches(nodeName, nodeLabels)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return terms.isEmpty()
                ? "<nothing>"
                : terms.stream().map(Term::toString).collect(Collectors.joining(" or "));
    }
}
