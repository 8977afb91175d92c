package dev.stowage.snapshot.internal.convert;

import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeSelector;
import dev.stowage.snapshot.model.Requirement;
import dev.stowage.snapshot.model.Requirement.Operator;
import dev.stowage.snapshot.model.Selector;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts and validates label and node selectors. */
public final class Selectors {
    private Selectors() {}

    /** A missing selector matches nothing, and an empty one everything. */
    public static Selector labelSelector(String field, @Nullable LabelSelector selector) {
        if (selector == null) {
            return Selector.NOTHING;
        }
        List<Requirement> expressions =
                Fields.each(field + ".matchExpressions", selector.getMatchExpressions(), expression -> {
                    String operator =
                            Fields.oneOf("operator", expression.getOperator(), "In", "NotIn", "Exists", "DoesNotExist");
                    return requirement(expression.getKey(), operator, expression.getValues());
                });
        Selector labels = Selector.of(Metadata.labels(selector.getMatchLabels()));
        return expressions.isEmpty() ? labels : labels.and(Selector.of(expressions));
    }

    public static NodeSelector nodeSelector(String field, io.fabric8.kubernetes.api.model.NodeSelector selector) {
        return new NodeSelector(
                Fields.each(field + ".nodeSelectorTerms", selector.getNodeSelectorTerms(), Selectors::term));
    }

    public static NodeSelector.Term term(NodeSelectorTerm term) {
        return new NodeSelector.Term(
                Selector.of(Fields.each("matchExpressions", term.getMatchExpressions(), Selectors::labelRequirement)),
                Fields.each("matchFields", term.getMatchFields(), Selectors::fieldRequirement));
    }

    private static Requirement labelRequirement(NodeSelectorRequirement expression) {
        String operator =
                Fields.oneOf("operator", expression.getOperator(), "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt");
        return requirement(expression.getKey(), operator, expression.getValues());
    }

    private static Requirement fieldRequirement(NodeSelectorRequirement expression) {
        return requirement(
                Fields.oneOf("key", expression.getKey(), NodeSelector.NAME_FIELD),
                Fields.oneOf("operator", expression.getOperator(), "In", "NotIn"),
                expression.getValues());
    }

    private static Requirement requirement(@Nullable String key, String operatorName, @Nullable List<String> listed) {
        Operator operator = switch (operatorName) {
            case "In" -> Operator.IN;
            case "NotIn" -> Operator.NOT_IN;
            case "Exists" -> Operator.EXISTS;
            case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
            case "Gt" -> Operator.GT;
            default -> Operator.LT;
        };
        List<String> values = Fields.list(listed);
        String expected = switch (operator) {
            case IN, NOT_IN -> values.isEmpty() ? "at least one value" : "";
            case EXISTS, DOES_NOT_EXIST -> values.isEmpty() ? "" : "no values";
            case GT, LT -> values.size() == 1 ? "" : "exactly one value";
        };
        if (!expected.isEmpty()) {
            throw new InputException("the operator " + operatorName + " takes " + expected).inField("values");
        }
        return new Requirement(Fields.required("key", key), operator, values);
    }
}
