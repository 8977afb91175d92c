package dev.stowage.estimator.changes;

import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.internal.Suggestions;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Selector;
import io.vavr.collection.Vector;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks nodes as a command line names them. A choice that picks nothing is an error, since it is most likely a slip. */
public final class NodeSelection {
    private static final String KEY = "([\\w./-]+)";
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^()]*\\))");
    private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*" + KEY);
    private static final Pattern COMPARISON = Pattern.compile(KEY + "\\s*(==|!=|=|<|>)\\s*([\\w.-]*)");
    private static final Pattern SET = Pattern.compile(KEY + "\\s+(in|notin)\\s*\\(([\\w.,\\s-]*)\\)");

    private NodeSelection() {}

    /**
     * The names of the nodes that a selector in kubectl's syntax matches, such as {@code pool=apps,zone in (a,b),!spot}.
     *
     * @throws InputException if it is no selector, or matches no node
     */
    public static Vector<String> matching(String selector, Cluster cluster) {
        Selector parsed = Selector.of(Stream.of(COMMA_OUTSIDE_BRACKETS.split(selector, -1))
                .map(term -> requirement(term.strip()))
                .toList());
        List<NodeInfo> nodes = cluster.state().nodes();
        Vector<String> names = Vector.ofAll(nodes)
                .filter(node -> parsed.matches(node.labels()))
                .map(NodeInfo::name)
                .sorted();
        if (names.isEmpty()) {
            throw new InputException("no node matches \"" + selector + "\""
                    + parsed.requirements().stream()
                            .filter(term -> nodes.stream()
                                    .noneMatch(
                                            node -> term.accepts(node.labels().get(term.key()))))
                            .findFirst()
                            .map(term -> hint(term, nodes))
                            .orElse(""));
        }
        return names;
    }

    /**
     * Checks that the cluster has a node of each name.
     *
     * @throws InputException with the nearest name, if not
     */
    public static void requireKnown(Collection<String> names, Cluster cluster) {
        Set<String> known = cluster.state().nodes().stream().map(NodeInfo::name).collect(Collectors.toSet());
        for (String name : names) {
            if (!known.contains(name)) {
                throw new InputException("there is no node \"" + name + "\"" + Suggestions.didYouMean(name, known));
            }
        }
    }

    private static Requirement requirement(String term) {
        Matcher presence = PRESENCE.matcher(term);
        if (presence.matches()) {
            return new Requirement(
                    presence.group(2),
                    presence.group(1).isEmpty() ? Requirement.Operator.EXISTS : Requirement.Operator.DOES_NOT_EXIST,
                    List.of());
        }
        Matcher parts = Stream.of(COMPARISON, SET)
                .map(form -> form.matcher(term))
                .filter(Matcher::matches)
                .findFirst()
                .orElseThrow(
                        () -> new InputException(
                                "\"" + term
                                        + "\" is not a label selector; write KEY=VALUE, KEY!=VALUE, KEY in (A,B), KEY notin (A,B), KEY or !KEY"));
        Requirement.Operator operator = switch (parts.group(2)) {
            case "!=", "notin" -> Requirement.Operator.NOT_IN;
            case "<" -> Requirement.Operator.LT;
            case ">" -> Requirement.Operator.GT;
            default -> Requirement.Operator.IN;
        };
        return new Requirement(
                parts.group(1),
                operator,
                Stream.of(parts.group(3).split(",", -1)).map(String::strip).toList());
    }

    private static String hint(Requirement term, List<NodeInfo> nodes) {
        List<String> values = nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.labels().get(term.key())))
                .distinct()
                .toList();
        if (!values.isEmpty()) {
            String nearest = term.operator() == Requirement.Operator.IN
                    ? Suggestions.didYouMean(term.values().get(0), values)
                    : "";
            return nearest.isEmpty()
                    ? "; the values of " + term.key() + " are " + Phrases.some(values.stream())
                    : nearest;
        }
        if (nodes.stream().anyMatch(node -> node.name().equals(term.key()))) {
            return "; for the node of that name, write " + Labels.HOSTNAME + "=" + term.key();
        }
        List<String> keys = nodes.stream()
                .flatMap(node -> node.labels().toMap().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        return keys.stream()
                .filter(key -> key.endsWith("/" + term.key()))
                .max(Comparator.naturalOrder())
                .map(key -> "; did you mean \"" + key + "\"?")
                .orElseGet(() -> Suggestions.didYouMean(term.key(), keys));
    }
}
